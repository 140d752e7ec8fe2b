"""The tense predictor, on the tenses that experiments.measures.translation has projected."""

from collections import Counter
from dataclasses import replace

from experiments.data import WORK
from experiments.results import publish
from factorize.formats.lines import read_lines
from factorize.formats.printing import Table
from factorize.labelling.classifier.model import AspectModel
from factorize.tenses.predictor import TenseSettings, balanced, score_tenses, tense_examples

TENSES = WORK / "translation" / "run" / "tenses"
SETTINGS = TenseSettings("fr")
BALANCES = (0, 0.25, 0.5, 1)


def main() -> None:
    if not (TENSES / "tune").is_dir():
        raise SystemExit("First run: python -m experiments.measures.translation")
    model = AspectModel.load(TENSES / "predictor" / "model")
    learnt = Counter(model.training["verbs"])
    ((commonest, _),) = learnt.most_common(1)
    tuning = tense_examples(read_lines(TENSES / "tune" / "text"), SETTINGS)
    verbs, right = [each.verb for each in tuning], [each.label for each in tuning]

    predicted = {f"Trivial: always `{commonest}`": [commonest] * len(verbs)}
    for balance in BALANCES:
        further = replace(SETTINGS, balance=balance - model.training["balance"])
        predictions = balanced(model, learnt, further).predict(verbs)
        predicted[f"`--tense-balance {balance}`"] = [each.label for each in predictions]
    scores = {
        name: score_tenses(each, right, commonest, SETTINGS) for name, each in predicted.items()
    }
    rows = [[name, f"{s.aspect_score:.1f}", f"{s.accuracy:.1f}"] for name, s in scores.items()]
    header = [
        f"Learnt from {learnt.total():,} verbs",
        "Aspect score",
        f"Right of {len(right):,}, %",
    ]
    publish("tense", "predictor", Table("", header, rows))


if __name__ == "__main__":
    main()
