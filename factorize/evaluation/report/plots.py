"""The plots of a comparison, for the report and for papers."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from factorize.evaluation import verb_outcomes
from factorize.evaluation.measuring import Measurements
from factorize.evaluation.report.charts import (
    COLOURS,
    DASHED,
    INK,
    LIGHT_GREY,
    Estimate,
    Plot,
    draw_intervals,
    draw_stacked_bars,
    legend_above,
    new_axes,
    new_figure,
    report_style,
    saved_plot,
    shortened,
)
from factorize.evaluation.report.tables import heading, in_order, long_title, mark_of
from factorize.evaluation.report.verdict import judgement, percent
from factorize.evaluation.resampling import SmallSamples
from factorize.evaluation.texts import in_prose
from factorize.formats.printing import signed

_MAX_BARS = 200
# The broken verbs come first, so that their bars begin at one line and can be compared.
_OUTCOME_COLOURS = {
    verb_outcomes.ENGLISH: "#7d2f08",
    verb_outcomes.NO_TENSE: COLOURS["worse"],
    verb_outcomes.MISSING: "#f2b48c",
    verb_outcomes.OTHER_TENSE: "#c9dff2",
    verb_outcomes.OTHER_ASPECT: "#7fb2dd",
    verb_outcomes.SAME: COLOURS["better"],
}

Drawing = tuple[str, str, Axes]  # its name, its caption, and itself


def draw_plots(results: Measurements, file_format: str, *, for_papers: bool = False) -> list[Plot]:
    """Draw the report's plots, the summary first. Papers also get each measure alone."""
    with report_style():
        panels = _summary_measures(results)
        drawings = chain([_summary(results, panels)], _verb_outcomes(results), _drawings(results))
        if for_papers:
            alone = dict.fromkeys([*panels, *results.texts.segment_scores, "bleu", "tense"])
            measures = [name for name in alone if name in results.measures]
            drawings = chain(drawings, _each_measure(results, measures), _histograms(results))
        return [saved_plot(*drawing, file_format) for drawing in drawings]


def _summary_measures(results: Measurements) -> list[str]:
    return [name for name in ("aspect", results.ranking.measure) if name in results.measures]


def _summary(results: Measurements, measures: Sequence[str]) -> Drawing:
    """Draw a panel for each measure, side by side."""
    figure = new_figure(len(results.texts.systems))
    panels = figure.subplots(
        1, len(measures), sharey=True, squeeze=False, gridspec_kw={"wspace": 0.12}
    )[0]
    for name, axes in zip(measures, panels, strict=True):
        _scores(results, name, axes)
    return "summary", f"Scores, with {percent(results.resampling.level)} intervals.", panels[0]


def _each_measure(results: Measurements, measures: Sequence[str]) -> Iterator[Drawing]:
    for name in measures:
        level = percent(results.resampling.level)
        caption = f"{long_title(results.scales[name])}, with {level} intervals."
        file_name = f"scores-{name}" if name in results.texts.segment_scores else name
        yield file_name, caption, _scores(results, name, new_axes(len(results.texts.systems)))


def _verb_outcomes(results: Measurements) -> Iterator[Drawing]:
    if not (results.tense and results.verb_outcomes):
        return
    rows = {}
    for name in in_order(results):
        counts = results.verb_outcomes.counts(name)
        rows[heading(name)] = [counts[kind] for kind in _OUTCOME_COLOURS]
    colours = {verb_outcomes.TITLES[kind]: colour for kind, colour in _OUTCOME_COLOURS.items()}
    axes = new_axes(len(rows) + 1)  # the legend takes the room of a row
    draw_stacked_bars(rows, colours, "Verbs", axes)
    caption = (
        "What became of the verbs that can be compared with the reference. Orange ones are broken "
        "or were not found. Blue ones have a tense, which may be right even where it differs."
    )
    yield "verbs", caption, axes


def _drawings(results: Measurements) -> Iterator[Drawing]:
    texts = results.texts
    for name in (*texts.segment_scores, "bleu") if texts.baseline else ():
        yield _changes(results, name)

    for number, (name, samples) in enumerate(results.small_samples.items(), 1):
        caption = (
            f"Samples of {samples.size:,} sentences: the share that each side wins by sentence "
            "BLEU, as in Figure 8 of Loáiciga & Grisot."
        )
        suffix = f"-{number}" if texts.comparisons > 1 else ""
        yield f"sentence-wins{suffix}", caption, _wins(samples, name, texts.baseline or "")


def _scores(results: Measurements, name: str, axes: Axes) -> Axes:
    measure, scale, estimates = results.measures[name], results.scales[name], []
    for system in in_order(results):
        score, difference = measure.scores[system], measure.differences.get(system)
        text = f"{score.score:.{scale.digits}f}{mark_of(difference)}"
        colour = COLOURS[judgement(scale, difference)] if difference and name != "tense" else INK
        estimates.append(Estimate(heading(system), score.score, score.interval, text, colour))
    draw_intervals(estimates, long_title(scale), axes)

    if name == results.ranking.measure and len(estimates) > 2:
        for rows_above in list(accumulate(map(len, results.ranking.groups)))[:-1]:
            axes.axhline(rows_above - 0.55, color=LIGHT_GREY, linewidth=0.8)
    if name == "tense" and results.tense:
        overall = results.tense.overall
        axes.axvline(
            overall.commonest_share or 0, label=f"Always {overall.commonest_tense}", **DASHED
        )
        legend_above(axes)
    if name == "aspect" and results.tense and results.aspect:
        axes.axvline(results.aspect.constant, label="Always one aspect", **DASHED)
        legend_above(axes)
    return axes


def _change_title(results: Measurements, measure: str) -> str:
    baseline = shortened(in_prose(results.texts.baseline or ""))
    return f"{results.scales[measure].title}, change from {baseline}"


def _changes(results: Measurements, measure: str) -> Drawing:
    """Draw the change in each subset for a pair, and else that of each system."""
    scale, by_system = results.scales[measure], results.measures[measure].differences
    if len(by_system) == 1:
        name, unit = "subsets", "subset"
        differences = [
            (subset.title, subset.metrics[measure].differences[results.texts.candidates[0]])
            for subset in results.subsets.values()
            if measure in subset.metrics
        ]
    else:
        name, unit = "changes", "system"
        differences = [
            (heading(each), by_system[each]) for each in in_order(results) if each in by_system
        ]
    estimates = [
        Estimate(
            title,
            d.delta,
            d.interval,
            signed(d.delta, scale.digits) + mark_of(d),
            COLOURS[judgement(scale, d)],
        )
        for title, d in differences
    ]
    axes = new_axes(len(estimates))
    draw_intervals(estimates, _change_title(results, measure), axes)
    axes.axvline(0, **DASHED)
    caption = (
        f"The change in {scale.title} by {unit}. The intervals allow for making several tests."
    )
    return name if measure == "bleu" else f"{name}-{measure}", caption, axes


def _histograms(results: Measurements) -> Iterator[Drawing]:
    for name in ("all", "simple_past") if results.texts.comparisons == 1 else ():
        if (subset := results.subsets.get(name)) and subset.sentences:
            (bleu,) = subset.metrics["bleu"].differences.values()
            axes, colour = new_axes(), COLOURS[judgement(results.scales["bleu"], bleu)]
            axes.axvspan(*bleu.interval, color=colour, alpha=0.12, linewidth=0)
            # Resamples of one sentence differ by rounding alone: too narrow a range to divide.
            axes.hist(bleu.deltas.round(6), bins=30, color=colour, rwidth=0.88)
            axes.axvline(0, **DASHED)
            axes.set(xlabel=_change_title(results, "bleu"), ylabel="Resamples")
            axes.set_title(subset.title, size=10, loc="left")
            yield f"bootstrap-{name.replace('_', '-')}", "The change in each resample.", axes


def _wins(samples: SmallSamples, system: str, baseline: str) -> Axes:
    axes = new_axes()
    bottom = np.zeros(min(len(samples.wins), _MAX_BARS))
    edges = np.arange(len(bottom) + 1) + 0.5
    for shares, label, colour in [
        (samples.wins, f"{shortened(heading(system))} wins", COLOURS["better"]),
        (samples.ties, "Tie", LIGHT_GREY),
        (samples.losses, f"{shortened(heading(baseline))} wins", COLOURS["worse"]),
    ]:
        top = bottom + 100 * np.array(shares[:_MAX_BARS])
        style: dict[str, Any] = {"color": colour, "alpha": 0.75, "linewidth": 0}
        axes.stairs(top, edges, baseline=bottom, fill=True, label=label, **style)
        bottom = top
    axes.axhline(50, **DASHED)
    axes.set(xlabel="Sample", ylabel="Sentences (%)", xlim=(edges[0], edges[-1]), ylim=(0, 100))
    legend_above(axes)
    return axes
