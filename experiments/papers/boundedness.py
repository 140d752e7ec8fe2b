"""Loáiciga & Grisot's experiments and their section 3, on the data that can be had."""

from collections.abc import Sequence

from experiments.data import ROOT
from experiments.papers.boundedness_data import (
    FRENCH_TENSE,
    HABITUALITY,
    europarl_examples,
    masc_examples,
)
from experiments.papers.corpora import masc
from experiments.results import publish
from factorize.formats.files import safe_outputs
from factorize.formats.printing import Table, markdown, p_text, print_table
from factorize.labelling.annotations.records import Example
from factorize.labelling.classifier.features import COLUMN_PREFIX
from factorize.labelling.classifier.training import FitSettings
from factorize.labels import BOUNDED, UNBOUNDED
from factorize.tenses.french import FRENCH
from factorize.training import tables
from factorize.training.ablation import ablation_plot
from factorize.training.agreement import pair_agreements, tense_analysis
from factorize.training.assessment import Assessment, assess
from factorize.training.scores import Scores
from factorize.training.standoff import TELIC

AUTOMATIC = ("loaiciga-grisot-1",)
PUBLISHED = [
    ["Paper, 435 verbs", "Experiment 1", "88.6", "", "89.4", "87.6", "7.28 (p < 0.001)"],
    ["", "Experiment 2", "82.2", "", "84.0", "79.4", ""],
    ["", "Random", "54.0", "", "56.7", "47.8", "−57.05 (p < 0.001)"],
]
HEADER = ["Data", "System", "Accuracy", "95%", "F1 BOUNDED", "F1 UNBOUNDED", "t against Exp. 2"]


def experiments(examples: Sequence[Example], oracle: str) -> Assessment:
    """Experiment 2 is the model, and Experiment 1 its rival."""
    with_oracle = (*AUTOMATIC, COLUMN_PREFIX + oracle)
    return assess(examples, FitSettings(AUTOMATIC), against=with_oracle, with_ablation=True)


def result_rows(data: str, assessment: Assessment) -> list[list[str]]:
    def row(name: str, scores: Scores, test: str = "") -> list[str]:
        f1 = [tables.percent(scores.classes[label].f1) for label in (BOUNDED, UNBOUNDED)]
        return ["", name, tables.percent(scores.accuracy), tables.interval(scores), *f1, test]

    def rival_row(name: str, key: str) -> list[str]:
        rival = assessment.baselines[key]
        p = p_text(rival.t_test.p_value)
        t = f"{-(rival.t_test.t or 0):.2f}".replace("-", "−")
        return row(name, rival.scores, f"{t} (p {p if p.startswith('<') else f'= {p}'})")

    rows = [
        rival_row("Experiment 1", "against"),
        row("Experiment 2", assessment.model),
        rival_row("*be*/*have* rule", "be/have"),
        rival_row("Majority", "majority"),
        rival_row("Random", "random"),
    ]
    rows[0][0] = f"{data}, {assessment.verbs:,} verbs"
    return rows


def confusion_table(assessments: dict[str, Assessment]) -> Table:
    rows = [
        [name, label, *map(str, counts.values())]
        for name, assessment in assessments.items()
        for label, counts in assessment.model.confusion.items()
    ]
    return Table("", ["Data", "Label", f"Predicted {BOUNDED}", f"Predicted {UNBOUNDED}"], rows)


def masc_kappa() -> Table:
    """On verbs of all tenses: the list of Simple Past verbs holds only those that were agreed."""
    votes = [
        {name: BOUNDED if vote == TELIC else UNBOUNDED for name, vote in verb.votes.items()}
        for verb in masc()
    ]
    # The fourth annotator saw only verbs on which the others disagreed.
    return tables.kappa_table([p for p in pair_agreements(votes) if "4" not in p.annotators])


def main() -> None:
    europarl = europarl_examples()
    on_masc = experiments(masc_examples(), HABITUALITY)
    assessments = {"MASC": on_masc, "Europarl, model-labelled": experiments(europarl, FRENCH_TENSE)}
    rows = [row for name, each in assessments.items() for row in result_rows(name, each)]
    publish("papers", "experiments", Table("", HEADER, PUBLISHED + rows))
    publish("papers", "confusion", confusion_table(assessments))
    print_table(tables.ablation_table(on_masc))
    with safe_outputs(ROOT / "docs/results/ablation.png") as (image,):
        image.write(ablation_plot(on_masc.ablation, "png"))
    publish("papers", "kappa", masc_kappa())
    analysis = tense_analysis(
        [(e.label, e.columns[FRENCH_TENSE]) for e in europarl if e.columns], FRENCH
    )
    publish("papers", "tense", "\n".join(map(markdown, tables.tense_tables(analysis))))


if __name__ == "__main__":
    main()
