"""The report on a sheet of errors."""

from collections.abc import Iterator, Mapping
from typing import Any

from factorize.evaluation.marking import Piece
from factorize.evaluation.report import charts
from factorize.evaluation.report.frame import ShownSentence
from factorize.evaluation.texts import in_prose
from factorize.sheets.errors import summary
from factorize.sheets.errors.rates import JudgedVerb
from factorize.sheets.errors.scoring import ErrorScores, judged_verbs
from factorize.sheets.forms import TEXTS
from factorize.sheets.judgements import Evaluation, answers_to
from factorize.sheets.key import ErrorKey
from factorize.sheets.layout import FAULTS, RIGHT, VERB_IN
from factorize.sheets.page import Page, answers_text, example_of, listings_of, pieces_of
from factorize.sheets.tables import agreement_table

_COLOURS = dict(zip(FAULTS, ("#1f5f99", "#8fbfe3", "#e9a066", "#6b7480"), strict=True))
_LEGEND_ABOVE: dict[str, Any] = {
    "loc": "lower right",
    "bbox_to_anchor": (1, 1),
    "frameon": False,
    "fontsize": 8.5,
    "columnspacing": 1,
    "handlelength": 1.2,
}
_METHOD = (
    "Evaluators judged one Simple Past verb in each translation, without knowing who wrote it. "
    "The human reference was among the translations. Most verbs were drawn from those on which "
    "the systems differ, and the rates weigh them back to the whole test set. A verb's answer is "
    "the mean of its evaluators', unless an adjudicator gave one. Intervals and p-values come from "
    "a score test. With more than two systems, Bonferroni's method makes the test of each pair "
    "stricter, since one of several could succeed by chance. Each p is rounded up, so that no "
    "result looks surer than it is. The intervals do not cover a bias that all the evaluators "
    "share."
)


def error_page(scores: ErrorScores, key: ErrorKey, evaluation: Evaluation) -> Page:
    examples = {n: _example(n, key, evaluation) for n in range(1, len(key.items) + 1)}
    groups = list(_groups(scores, judged_verbs(key, evaluation)))
    return Page(
        title=f"Wrong verbs in {len(key.systems)} systems, judged blind",
        verdict=summary.verdict_lines(scores),
        is_decided=summary.best_system(scores) is not None,
        plot=_plot(scores) if scores.errors else None,
        main_tables=[summary.rates_table(scores), summary.differences_table(scores)],
        other_tables=[
            summary.strata_table(scores),
            summary.evaluators_table(scores),
            agreement_table(scores.agreement, "Translations"),
        ],
        listings=listings_of(evaluation, examples, groups),
        method=_METHOD,
        meanings={fault: TEXTS["errors"]["answers"][fault] for fault in FAULTS},
        doubtful_evaluator_warnings=list(summary.doubtful_evaluator_warnings(scores)),
        long_tables=[summary.disputes_table(scores), summary.comments_table(scores)],
    )


def _plot(scores: ErrorScores) -> charts.Plot:
    bars = {name: list(each.kinds.values()) for name, each in scores.errors.items()}
    with charts.report_style():
        axes = charts.new_axes(len(bars) + 1)
        charts.draw_stacked_bars(bars, _COLOURS, "Wrong verbs, in per cent", axes)
        axes.legend(ncols=len(FAULTS), **_LEGEND_ABOVE)  # in one row, so that it reads in order
        for row, each in enumerate(scores.errors.values()):
            under_the_bar = row + 0.44
            axes.plot(each.interval, [under_the_bar] * 2, "|-", color=charts.INK, linewidth=1, ms=4)
        axes.set(xlim=(0, None), ylim=(len(bars) - 0.3, -0.6))
        caption = (
            "Each system's errors by kind. The line under a bar is the 95% interval of its total."
        )
        return charts.saved_plot("errors", caption, axes)


def _groups(
    scores: ErrorScores, judged: Mapping[int, JudgedVerb]
) -> Iterator[tuple[str, str, list[int]]]:
    """Group the verbs that one system has right and its rival wrong.

    The rival is the baseline. Without one, it is the system with the fewest errors.
    """
    if not scores.errors:
        return
    rival = scores.baseline or min(scores.errors, key=lambda name: scores.errors[name].rate)
    for system in (name for name in scores.errors if name != rival):
        changes = {n: verb.wrong(system) - verb.wrong(rival) for n, verb in judged.items()}
        clearest_first = sorted(changes, key=lambda n: -abs(changes[n]))
        ours, theirs = in_prose(system), in_prose(rival)
        yield (
            f"Better in {ours} than in {theirs}",
            "better",
            [n for n in clearest_first if changes[n] < 0],
        )
        yield (
            f"Worse in {ours} than in {theirs}",
            "worse",
            [n for n in clearest_first if changes[n] > 0],
        )


def _example(number: int, key: ErrorKey, evaluation: Evaluation) -> ShownSentence:
    item, rows = key.items[number - 1], {}
    for letter in dict.fromkeys(item.letters.values()):
        authors = ", ".join(author for author, own in item.letters.items() if own == letter)
        answers = answers_to(VERB_IN[letter], evaluation.settled[number - 1])
        kind = "same" if set(answers) <= {RIGHT} else "differs"
        *pieces, rest = pieces_of(item.translation(letter), kind)
        if pieces:  # the answers follow the verb's last word
            pieces[-1:] = [Piece(pieces[-1].text, kind, answers_text(answers)), rest]
        else:
            pieces = [
                rest,
                Piece(" "),
                *([Piece("", kind, answers_text(answers))] if answers else []),
            ]
        rows[f"{authors} ({letter})"] = pieces
    return example_of(evaluation, number, rows)
