"""Measure the shipped classifier on verbs that it never saw, for docs/results/boundedness.md."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from experiments.data import DATA
from experiments.measures import projection
from experiments.recipes.boundedness.labelled import masc_verbs, model_labelled
from experiments.recipes.boundedness.tenses import verbs_with_tense
from experiments.results import publish
from factorize.analysis.scores import are_right, score
from factorize.annotation.projection import LABEL_OF_ANY_TENSE, LABEL_OF_TENSE
from factorize.annotation.records import Annotation, Example, examples_of
from factorize.classifier.cross_validation import be_have_rule
from factorize.classifier.model import SHIPPED_MODEL, AspectModel
from factorize.corpus.lines import read_lines
from factorize.labels import BOUNDED, UNBOUNDED, Prediction
from factorize.statistics import cohen_kappa, mcnemar
from factorize.tables.numbers import p_text
from factorize.tables.printing import Table
from factorize.tagging import load_tagger
from factorize.workflows.labelling.labeller import label

PAGE = "boundedness"
CASES = DATA.parent / "cases" / "simple-past.tsv"
THRESHOLDS = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95)


@dataclass(frozen=True)
class Judged:
    examples: list[Example]
    predictions: list[Prediction]

    @property
    def gold(self) -> list[str]:
        return [example.label for example in self.examples]

    @property
    def by_model(self) -> list[str]:
        return [prediction.label for prediction in self.predictions]

    @property
    def by_rule(self) -> list[str]:
        return [be_have_rule(example.verb.group.lemma) for example in self.examples]


def judge(annotations: Sequence[Annotation]) -> Judged:
    """Every annotated verb counts, those that the finder misses too."""
    examples = examples_of(annotations, load_tagger())
    return Judged(examples, AspectModel.load(SHIPPED_MODEL).predict([e.verb for e in examples]))


@cache
def test_sets() -> dict[str, Judged]:
    return {
        "UN, model-labelled": judge(model_labelled("un-dev")),
        "MASC, annotated by people": judge(masc_verbs()),
    }


def _p_value(gold: list[str], first: list[str], second: list[str]) -> str:
    return p_text(mcnemar(are_right(gold, first), are_right(gold, second)).p_value)


def _accuracy(gold: list[str], predicted: list[str]) -> str:
    scores = score(gold, predicted)
    low, high = scores.interval
    return f"{100 * scores.accuracy:.1f} [{100 * low:.1f}, {100 * high:.1f}]"


def accuracy_table() -> Table:
    rows = []
    for name, judged in test_sets().items():
        gold, rule = judged.gold, judged.by_rule
        systems = {"Always BOUNDED": [BOUNDED] * len(gold), "*be*/*have* rule": rule}
        for system, labels in (systems | {"Shipped model": judged.by_model}).items():
            rows.append(
                (
                    f"{name} ({len(gold):,})" if system == "Always BOUNDED" else "",
                    system,
                    _accuracy(gold, labels),
                    f"{score(gold, labels).classes[UNBOUNDED].f1:.3f}",
                    str(are_right(gold, labels).count(False)),
                    "" if system in systems else _p_value(gold, labels, rule),
                )
            )
    header = (
        "Verbs",
        "Classifier",
        "Accuracy, %",
        "F1 of UNBOUNDED",
        "Errors",
        "p against the rule",
    )
    return Table("Boundedness", header, rows)


def confidence_table() -> Table:
    rows = [[f"{threshold}"] for threshold in THRESHOLDS]
    for judged in test_sets().values():
        right = np.array(are_right(judged.gold, judged.by_model))
        chances = np.array([prediction.probability for prediction in judged.predictions])
        for row, threshold in zip(rows, THRESHOLDS, strict=True):
            kept = chances >= threshold
            row += [f"{100 * each.mean():.1f}" for each in (kept, chances[kept], right[kept])]
    kinds = ("kept, %", "mean probability, %", "right, %")
    return Table(
        "", ["--min-confidence", *(f"{s}: {k}" for s in ("UN", "MASC") for k in kinds)], rows
    )


def french_table() -> Table:
    rows = []
    for name, text in (("UN", "held-out-un"), ("Europarl", "held-out-europarl")):
        for tenses, labels in (("past", LABEL_OF_TENSE), ("past and présent", LABEL_OF_ANY_TENSE)):
            judged = judge([verb for verb in verbs_with_tense(text) if verb.label in labels])
            gold = [labels[tense] for tense in judged.gold]
            systems = ([BOUNDED] * len(gold), judged.by_rule, judged.by_model)
            accuracies = (_accuracy(gold, system) for system in systems)
            p_value = _p_value(gold, judged.by_model, judged.by_rule)
            rows.append((name, tenses, f"{len(gold):,}", *accuracies, p_value))
    header = ("Text", "French tenses", "Verbs", "Always BOUNDED", "Rule", "Shipped model", "p")
    return Table("Agreement with the French tense", header, rows)


def consistency() -> str:
    first, second = (
        {(each.document.split()[1], each.positions): each.label for each in model_labelled(name)}
        for name in ("un-dev-pass1", "un-dev-pass2")
    )
    shared = sorted(first.keys() & second.keys())
    labels = [first[verb] for verb in shared], [second[verb] for verb in shared]
    return (
        f"The two passes mark {len(first)} and {len(second)} groups, {len(shared)} of them alike. "
        f"On those, {sum(are_right(*labels))} labels agree: κ = {cohen_kappa(*labels):.2f}."
    )


def cases() -> str:
    counts: Counter[str] = Counter()
    for sentence, _, wanted in [line.split("\t") for line in read_lines(CASES)][1:]:
        for verb in next(label([sentence], tokenized=True)).verbs if wanted else ():
            counts.update(
                all=1, model=verb.label == wanted, rule=be_have_rule(verb.lemma) == wanted
            )
    return (
        f"Of {counts['all']} labelled verbs in the test cases, the model gets {counts['model']} "
        f"and the rule {counts['rule']}."
    )


def main() -> None:
    publish(PAGE, "accuracy", accuracy_table())
    publish(PAGE, "confidence", confidence_table())
    publish(PAGE, "consistency", consistency())
    if CASES.exists():
        publish(PAGE, "cases", cases())
    publish(PAGE, "french", french_table())
    publish(PAGE, "projection", projection.accuracy_table())


if __name__ == "__main__":
    main()
