"""`sheet score --report`: one page that can be sent on, in the frame of `compare`'s."""

from collections.abc import Sequence
from dataclasses import replace

from factorize.evaluation.marking import Piece
from factorize.evaluation.report import charts
from factorize.evaluation.report.frame import ShownSentence, render_page
from factorize.evaluation.texts import BASELINE, SYSTEM
from factorize.formats.printing import SIGNIFICANCE_LEVEL
from factorize.sheets import summary
from factorize.sheets.adjudication import disputes_remark
from factorize.sheets.errors.page import error_page
from factorize.sheets.errors.scoring import ErrorScores
from factorize.sheets.judgements import Evaluation, answers_to
from factorize.sheets.key import ErrorKey, PaperKey
from factorize.sheets.layout import BETTER, IMPROVED, REFERENCE, TRANSLATION, WORSENED
from factorize.sheets.page import ROWS_PER_TABLE, Page, answers_text, example_of, listings_of
from factorize.sheets.scoring import OUTCOMES, PaperScores, Tally
from factorize.sheets.tables import agreement_table

_PAPER_METHOD = (
    "Evaluators judged the label of one Simple Past verb in each row, and which of two "
    "translations renders it better, without knowing who wrote which. The verbs were drawn evenly "
    "by label. A verb's answer is the mean of its evaluators', unless an adjudicator gave one. "
    "The verdict comes from a two-sided sign test over verbs."
)


def render_report(
    scores: PaperScores | ErrorScores, evaluation: Evaluation, warnings: Sequence[str]
) -> str:
    key = evaluation.key
    if isinstance(key, ErrorKey):
        assert isinstance(scores, ErrorScores)
        page = error_page(scores, key, evaluation)
    else:
        assert isinstance(scores, PaperScores)
        page = _paper_page(scores, key, evaluation)
    return render_page(
        "factorize.sheets",
        "report.html",
        title=page.title,
        page=page,
        warnings=warnings,
        disputes=disputes_remark(evaluation)
        or "No verb was judged twice, so agreement could not be measured.",
        long_tables=[
            (replace(each, rows=each.rows[:ROWS_PER_TABLE]), len(each.rows))
            for each in page.long_tables
            if each.rows
        ],
        files=key.files,
        forced=key.forced,
    )


def _paper_page(scores: PaperScores, key: PaperKey, evaluation: Evaluation) -> Page:
    outcomes = {n: answers_to(BETTER, each) for n, each in enumerate(evaluation.settled, 1)}
    gains = {
        n: answers.count(IMPROVED) - answers.count(WORSENED) for n, answers in outcomes.items()
    }
    examples = {n: _paper_example(n, key, evaluation, each) for n, each in outcomes.items()}
    groups = [
        ("Verbs that the system translates better", "better", [n for n in gains if gains[n] > 0]),
        ("Verbs that the system translates worse", "worse", [n for n in gains if gains[n] < 0]),
    ]
    return Page(
        title="The system against the baseline, judged blind",
        verdict=[summary.verdict(scores)],
        is_decided=scores.overall.p_value < SIGNIFICANCE_LEVEL,
        plot=_outcomes_plot(scores.overall) if any(outcomes.values()) else None,
        main_tables=[summary.translation_table(scores)],
        other_tables=[
            summary.classification_table(scores),
            summary.rates_table(scores.overall),
            summary.evaluators_table(scores),
            agreement_table(scores.agreement, "Verbs"),
        ],
        listings=listings_of(evaluation, examples, groups),
        method=_PAPER_METHOD,
    )


def _outcomes_plot(tally: Tally) -> charts.Plot:
    groups = {
        "All verbs": tally.translation,
        "Label right": tally.translation_by_label["correct"],
        "Label wrong": tally.translation_by_label["incorrect"],
    }
    bars = {name: [each.improved, each.unchanged, each.worsened] for name, each in groups.items()}
    colours = charts.COLOURS["better"], charts.LIGHT_GREY, charts.COLOURS["worse"]
    with charts.report_style():
        axes = charts.new_axes(len(bars))
        charts.draw_stacked_bars(bars, dict(zip(OUTCOMES, colours, strict=True)), "Verbs", axes)
        return charts.saved_plot("outcomes", "The system's verbs against the baseline's.", axes)


def _paper_example(
    number: int, key: PaperKey, evaluation: Evaluation, outcomes: Sequence[str]
) -> ShownSentence:
    item = key.items[number - 1]
    letters = {BASELINE: "A", SYSTEM: "B"} if item.a == BASELINE else {BASELINE: "B", SYSTEM: "A"}
    headings = {f"{name} ({letter})": TRANSLATION[letter] for name, letter in letters.items()}
    rows = {
        name: [Piece(item.translations[heading])]
        for name, heading in (headings | {"reference": REFERENCE}).items()
        if heading in item.translations  # a key of version 1 may lack it
    }
    return example_of(evaluation, number, rows, answers_text(outcomes))
