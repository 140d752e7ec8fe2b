"""Telicity on MASC, beside Friedrich & Gateva's Table 2."""

from collections.abc import Mapping, Sequence

from experiments.papers.corpora import intercorp_study, masc
from experiments.papers.f1_test import randomised_f1_test
from experiments.papers.telicity_best import OUR_BEST, our_predictions
from experiments.papers.telicity_features import telicity_examples
from experiments.papers.telicity_table_2 import table_2_predictions
from experiments.results import publish
from factorize.formats.printing import Table, p_text, print_table
from factorize.labelling.classifier.cross_validation import make_folds
from factorize.statistics import mcnemar
from factorize.training.scores import are_right, score
from factorize.training.standoff import ATELIC, TELIC
from factorize.training.tables import interval, percent

Predictions = Mapping[str, Sequence[str]]

# Accuracy, macro F1, F1 of telic and F1 of atelic.
PUBLISHED = {
    "majority class": (82.0, 45.0, 90.1, 0.0),
    "SMK2000": (83.0, 63.9, 90.4, 26.8),
    "SMK2000 + IC": (78.6, 65.6, 86.8, 44.2),
    "SMK2000 + ICs": (81.8, 58.2, 89.9, 12.4),
    "verb type": (83.8, 66.7, 91.0, 24.9),
    "verb type + IC": (82.4, 73.5, 89.0, 57.1),
    "verb type + ICs": (85.1, 72.2, 91.2, 51.9),
    "full model": (86.7, 74.5, 92.2, 53.7),
    "full model + IC": (82.3, 76.4, 88.6, 61.4),
    "full model + ICs": (86.2, 76.2, 91.6, 60.6),
}
COMPARISONS = [
    ("full model", "SMK2000"),
    ("full model", "verb type"),
    ("full model + ICs", "full model"),
    ("full model + ICs", "SMK2000 + ICs"),
    ("full model + ICs", "verb type + ICs"),
    ("full model", "full model − tense"),
    (OUR_BEST, "full model"),
    (OUR_BEST, "full model + IC"),
]


def scores_table(gold: Sequence[str], predictions: Predictions) -> Table:
    rows = []
    for name, predicted in predictions.items():
        scores = score(gold, predicted)
        ours = (scores.accuracy, scores.macro_f1, *(scores.classes[c].f1 for c in (TELIC, ATELIC)))
        theirs = [f" ({figure})" for figure in PUBLISHED.get(name, ())] or [""] * len(ours)
        accuracy, *f1 = (percent(a) + b for a, b in zip(ours, theirs, strict=True))
        rows.append([name, accuracy, interval(scores), *f1])
    return Table("", ["System", "Accuracy", "95%", "Macro F1", "F1 telic", "F1 atelic"], rows)


def significance_table(gold: Sequence[str], predictions: Predictions) -> Table:
    rows = []
    for names in COMPARISONS:
        first, second = (predictions[name] for name in names)
        accuracy = mcnemar(are_right(gold, first), are_right(gold, second))
        f1 = []
        for label in (TELIC, ATELIC):
            truth, one, other = ([x == label for x in each] for each in (gold, first, second))
            f1.append(randomised_f1_test(truth, one, other))
        only = f"{accuracy.only_first_right} : {accuracy.only_second_right}"
        rows.append([*names, only, *map(p_text, (accuracy.p_value, *f1))])
    header = ["System", "Against", "Alone right", "p, accuracy", "p, F1 telic", "p, F1 atelic"]
    return Table("", header, rows)


def main() -> None:
    examples = telicity_examples(masc())
    gold = [example.label for example in examples]
    folds = make_folds([example.document for example in examples], 10)
    theirs = table_2_predictions(examples, folds)
    ours = our_predictions(examples, telicity_examples(intercorp_study()), folds)
    publish("papers", "table-2", scores_table(gold, theirs))
    publish("papers", "our-telicity", scores_table(gold, ours))
    print_table(significance_table(gold, theirs | ours))


if __name__ == "__main__":
    main()
