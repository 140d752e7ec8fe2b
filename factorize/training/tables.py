"""The figures of `cv`, `assess` and `agreement`, as tables."""

from collections.abc import Mapping, Sequence

from factorize.formats.printing import NO_VALUE, SIGNIFICANCE_LEVEL, Table, p_phrase, p_text, signed
from factorize.labels import BOUNDED, UNBOUNDED
from factorize.statistics import McNemar
from factorize.tenses import TargetLanguage, target_language
from factorize.training.agreement import ChiSquare, PairAgreement, TenseAnalysis
from factorize.training.assessment import Assessment, ModelScores, PairedTest, Rival
from factorize.training.scores import Scores

_RIVAL_NAMES = {
    "against": "Model of --against",
    "random": "Random",
    "majority": "Majority label",
    "be/have": "be/have rule",
}


def percent(share: float) -> str:
    return f"{100 * share:.1f}"


def interval(scores: Scores) -> str:
    return "–".join(map(percent, scores.interval))


def assessment_tables(assessment: Assessment) -> list[Table]:
    classes = assessment.model.classes
    per_class = [
        [label, f"{each.verbs:,}", *map(percent, (each.precision, each.recall, each.f1))]
        for label, each in classes.items()
    ]
    return [
        systems_table(assessment),
        Table("The model, by label", ["Label", "Verbs", "Precision", "Recall", "F1"], per_class),
        _counts_table(
            "Confusion: predicted labels across", "Annotated", assessment.model.confusion
        ),
        *([ablation_table(assessment)] if assessment.ablation else []),
    ]


def systems_table(assessment: Assessment) -> Table:
    def row(name: str, scores: Scores, tests: Sequence[str]) -> list[str]:
        return [name, percent(scores.accuracy), interval(scores), percent(scores.macro_f1), *tests]

    rows = [row("Model", assessment.model, ["", "", ""])]
    for name, rival in reversed(assessment.baselines.items()):
        rows.append(row(_RIVAL_NAMES[name], rival.scores, _tests(rival)))
    title = f"{assessment.verbs:,} verbs, {assessment.folds} folds by {assessment.folds_by}"
    tests = ["McNemar p", f"t({assessment.verbs - 1})", "p of t"]
    return Table(title, ["System", "Accuracy", "95%", "Macro F1", *tests], rows)


def _tests(rival: Rival) -> list[str]:
    t = NO_VALUE if rival.t_test.t is None else f"{rival.t_test.t:.2f}"
    return [p_text(rival.mcnemar.p_value), t, p_text(rival.t_test.p_value)]


def model_tables(scores: ModelScores) -> list[Table]:
    """Tabulate the scores and the paired tests. Of the baselines, only the best is tested here."""
    baselines = sorted(scores.baselines, key=lambda name: -scores.baselines[name].accuracy)
    systems = [*scores.models.items(), *((_RIVAL_NAMES[n], scores.baselines[n]) for n in baselines)]
    rows = [
        [name, percent(each.accuracy), interval(each), percent(each.macro_f1)]
        for name, each in systems
    ]
    tests = [_test_cells(test, test.against) for test in scores.model_tests]
    tests += [
        _test_cells(test, _RIVAL_NAMES[test.against])
        for test in scores.baseline_tests
        if test.against == baselines[0]
    ]
    return [
        Table(f"{scores.verbs:,} verbs", ["System", "Accuracy", "95%", "Macro F1"], rows),
        Table("Paired tests", ["Model", "Against", "Points", "Won", "Lost", "McNemar p"], tests),
    ]


def _test_cells(test: PairedTest, against: str) -> list[str]:
    won, lost = test.mcnemar.only_first_right, test.mcnemar.only_second_right
    points = signed(100 * test.difference, 1)
    return [test.model, against, points, str(won), str(lost), p_text(test.mcnemar.p_value)]


def paired_verdict(model: str, against: str, test: McNemar) -> str:
    """Say in a sentence whether one model is better than another."""
    won, lost = test.only_first_right, test.only_second_right
    if test.p_value >= SIGNIFICANCE_LEVEL:
        finding = f"These verbs do not show that {model} is better or worse than {against}"
    else:
        finding = f"On these verbs, {model} is {'better' if won > lost else 'worse'} than {against}"
    return f"{finding}: {won} won, {lost} lost ({p_phrase(test.p_value)})."


def ablation_table(assessment: Assessment) -> Table:
    def change(new: float, old: float) -> str:
        return signed(100 * (new - old), 1)

    full = assessment.model
    rows = [
        [
            kind,
            change(each.scores.accuracy, full.accuracy),
            *(change(each.scores.classes[name].f1, old.f1) for name, old in full.classes.items()),
            p_text(each.mcnemar.p_value),
        ]
        for kind, each in assessment.ablation.items()
    ]
    header = ["Left out", "Accuracy", *(f"F1 {label}" for label in full.classes), "McNemar p"]
    return Table("Ablation: change in points", header, rows)


def kappa_table(pairs: Sequence[PairAgreement]) -> Table:
    rows = [
        [
            " and ".join(pair.annotators),
            f"{pair.verbs:,}",
            percent(pair.agreed / pair.verbs),
            NO_VALUE if pair.kappa is None else f"{pair.kappa:.2f}",
        ]
        for pair in pairs
    ]
    return Table("Agreement", ["Annotators", "Verbs", "Same label, %", "Cohen's kappa"], rows)


def tense_tables(analysis: TenseAnalysis) -> list[Table]:
    language = target_language(analysis.language)
    verbs = sum(sum(row.values()) for row in analysis.counts.values())
    rows = [["All", f"{verbs:,}", "", *_chi_square_cells(analysis.chi_square)]]
    if match := analysis.match:
        cells = [f"{match.verbs:,}", percent(match.matching / match.verbs)]
        rows.append([_aspects_compared(language), *cells, *_chi_square_cells(match.chi_square)])
    header = ["Tenses", "Verbs", "Label fits, %", "Chi-square", "df", "p"]
    return [
        _counts_table(f"Label against {language.name} tense", "Label", analysis.counts),
        Table("Test of independence", header, rows),
    ]


def _aspects_compared(language: TargetLanguage) -> str:
    """As in `PC or PS against IMP`."""
    labels: dict[str, list[str]] = {BOUNDED: [], UNBOUNDED: []}
    for tense, boundedness in language.past_boundedness.items():
        labels[boundedness].append(language.abbreviations[tense])
    return " against ".join(map(" or ".join, labels.values()))


def _chi_square_cells(test: ChiSquare | None) -> list[str]:
    if test is None:
        return [NO_VALUE] * 3
    return [f"{test.statistic:.2f}", str(test.degrees_of_freedom), p_text(test.p_value)]


def _counts_table(title: str, corner: str, counts: Mapping[str, Mapping[str, int]]) -> Table:
    rows = [[name, *(f"{count:,}" for count in row.values())] for name, row in counts.items()]
    return Table(title, [corner, *next(iter(counts.values()))], rows)
