"""The plots of a comparison, for the report and for papers."""

import io
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from factorize.evaluation.measuring import Measurements
from factorize.evaluation.report.tables import heading, in_order, long_title, mark_of
from factorize.evaluation.report.verdict import in_prose, judgement, percent
from factorize.evaluation.resampling import SmallSamples
from factorize.formats.printing import signed

_INK, _TIE_COLOUR = "#1c2430", "#d5d9df"
# Blue and orange stay apart for colour-blind readers.
_COLOURS = {"better": "#1f6fb2", "worse": "#c8571b", "unclear": "#6b7480"}
_DASHED: dict[str, Any] = {"color": _INK, "linewidth": 0.8, "linestyle": (0, (3, 3))}
_ABOVE_THE_DOT: dict[str, Any] = {
    "textcoords": "offset points",
    "ha": "center",
    "size": 8.5,
    "bbox": {
        "facecolor": "white",
        "alpha": 0.7,
        "linewidth": 0,
        "pad": 0,
    },  # hides a dashed line behind it
}
_MOST_BARS = 200
_MOST_LABELLED_ROWS = 10
_BAND_COLOUR = "#dcefe0"
_LONGEST_NAME = 24
_STYLE: Any = {
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#8a929c",
    "text.parse_math": False,  # a name may hold a dollar sign
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "svg.hashsalt": "factorize",  # the same comparison gives the same bytes
}
_NO_DATE = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}}

Drawing = tuple[str, str, Axes]  # its name, its caption, and itself


@dataclass(frozen=True)
class Plot:
    name: str
    caption: str
    image: bytes


@dataclass(frozen=True)
class _Estimate:
    name: str
    value: float
    interval: tuple[float, float]
    text: str
    colour: str


def draw_plots(found: Measurements, file_format: str, *, for_papers: bool = False) -> list[Plot]:
    """Draw the report's plots, the summary first. Papers get each panel of it, and histograms."""
    plots = []
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # from a name in another script
        panels = _summary_measures(found)
        more = chain(_each_measure(found, panels), _histograms(found)) if for_papers else ()
        for name, caption, axes in chain([_summary(found, panels)], _drawings(found, panels), more):
            image = io.BytesIO()
            figure = axes.figure.figure  # a subfigure's `figure`, like its own, is the root
            figure.savefig(image, format=file_format, dpi=200, metadata=_NO_DATE.get(file_format))
            plots.append(Plot(name, caption, image.getvalue()))
    return plots


def _summary_measures(found: Measurements) -> list[str]:
    return [name for name in ("aspect", found.ranking.measure) if name in found.measures]


def _summary(found: Measurements, measures: Sequence[str]) -> Drawing:
    """Draw a panel for each measure, side by side."""
    figure = _figure(len(found.texts.systems))
    panels = figure.subplots(
        1, len(measures), sharey=True, squeeze=False, gridspec_kw={"wspace": 0.12}
    )[0]
    for name, axes in zip(measures, panels, strict=True):
        _scores(found, name, axes)
    return "summary", f"Scores, with {percent(found.resampling.level)} intervals.", panels[0]


def _each_measure(found: Measurements, measures: Sequence[str]) -> Iterator[Drawing]:
    for name in measures:
        caption = (
            f"{long_title(found.scales[name])}, with {percent(found.resampling.level)} intervals."
        )
        file_name = f"scores-{name}" if name in found.texts.outside else name
        yield file_name, caption, _scores(found, name, _axes(len(found.texts.systems)))


def _drawings(found: Measurements, in_summary: Sequence[str]) -> Iterator[Drawing]:
    texts = found.texts
    plotted = [name for name in (*texts.outside, "bleu", "tense") if name in found.measures]
    yield from _each_measure(found, [name for name in plotted if name not in in_summary])
    for name in (*texts.outside, "bleu") if texts.baseline else ():
        yield _changes(found, name)

    for number, (name, samples) in enumerate(found.small_samples.items(), 1):
        caption = (
            f"Samples of {samples.size:,} sentences: the share that each side wins by sentence "
            "BLEU, as in Figure 8 of Loáiciga & Grisot."
        )
        suffix = f"-{number}" if texts.comparisons > 1 else ""
        yield f"sentence-wins{suffix}", caption, _wins(samples, name, texts.baseline or "")


def _figure(rows: int) -> Figure:
    # Beside each dot there is room for its score, until the rows are many.
    height = 0.9 + 0.36 * rows if rows <= _MOST_LABELLED_ROWS else 1.1 + 0.21 * rows
    return Figure(figsize=(4.8, max(2.2, height)), layout="constrained")


def _axes(rows: int = 0) -> Axes:
    return _figure(rows).add_subplot()


def _short(name: str) -> str:
    """Shorten a long name in its middle, since systems tend to differ at either end."""
    half = _LONGEST_NAME // 2
    return heading(name) if len(name) <= _LONGEST_NAME else f"{name[:half]}…{name[1 - half :]}"


def _intervals(estimates: Sequence[_Estimate], axis_title: str, axes: Axes) -> None:
    for row, each in enumerate(estimates):
        axes.plot(each.interval, [row, row], color=each.colour, linewidth=2)
        axes.plot(each.value, row, "o", color=each.colour, markersize=5)
        if len(estimates) <= _MOST_LABELLED_ROWS:
            axes.annotate(each.text, (each.value, row), (0, 6), **_ABOVE_THE_DOT)
    axes.set_yticks(range(len(estimates)), [_short(each.name) for each in estimates])
    axes.set(ylim=(len(estimates) - 0.5, -0.7), xlabel=axis_title)
    axes.margins(x=0.12)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)


def _scores(found: Measurements, name: str, axes: Axes) -> Axes:
    measure, scale, estimates = found.measures[name], found.scales[name], []
    for system in in_order(found):
        score, difference = measure.scores[system], measure.differences.get(system)
        text = f"{score.score:.{scale.digits}f}{mark_of(difference)}"
        colour = _COLOURS[judgement(scale, difference)] if difference else _INK
        estimates.append(_Estimate(system, score.score, score.interval, text, colour))
    _intervals(estimates, long_title(scale), axes)

    if name == found.ranking.measure and len(estimates) > 2:
        for rows_above in list(accumulate(map(len, found.ranking.groups)))[:-1]:
            axes.axhline(rows_above - 0.55, color=_TIE_COLOUR, linewidth=0.8)
    if name == "tense" and found.tense:
        overall = found.tense.overall
        axes.axvline(
            overall.commonest_share or 0, label=f"Always {overall.commonest_tense}", **_DASHED
        )
        _legend_above(axes)
    if name == "aspect" and found.tense and found.aspect:
        axes.axvline(found.aspect.constant, label="A constant", **_DASHED)
        if len(found.texts.references) == 1:  # with more, professionals would score higher
            low, high = found.tense.language.professionals
            axes.axvspan(
                low, high, color=_BAND_COLOUR, linewidth=3, zorder=0, label="Professionals"
            )
        _legend_above(axes)
    return axes


def _legend_above(axes: Axes) -> None:
    spacing: dict[str, Any] = {
        "columnspacing": 0.8,
        "handlelength": 1.2,
        "handletextpad": 0.4,
        "borderpad": 0,
    }
    axes.legend(
        ncols=3, frameon=False, loc="lower center", bbox_to_anchor=(0.5, 1), fontsize=8.5, **spacing
    )


def _change_title(found: Measurements, measure: str) -> str:
    baseline = _short(in_prose(found.texts.baseline or ""))
    return f"{found.scales[measure].title}, change from {baseline}"


def _changes(found: Measurements, measure: str) -> Drawing:
    """Draw the change in each subset for a pair, and else that of each system."""
    scale, of_systems = found.scales[measure], found.measures[measure].differences
    if len(of_systems) == 1:
        name, unit = "subsets", "subset"
        differences = [
            (subset.title, subset.metrics[measure].differences[found.texts.candidates[0]])
            for subset in found.subsets.values()
            if subset.sentences
        ]
    else:
        name, unit = "changes", "system"
        differences = [(each, of_systems[each]) for each in in_order(found) if each in of_systems]
    estimates = [
        _Estimate(
            title,
            d.delta,
            d.interval,
            signed(d.delta, scale.digits) + mark_of(d),
            _COLOURS[judgement(scale, d)],
        )
        for title, d in differences
    ]
    axes = _axes(len(estimates))
    _intervals(estimates, _change_title(found, measure), axes)
    axes.axvline(0, **_DASHED)
    caption = f"The change in {scale.title} by {unit}, with corrected intervals."
    return name if measure == "bleu" else f"{name}-{measure}", caption, axes


def _histograms(found: Measurements) -> Iterator[Drawing]:
    for name in ("all", "simple_past") if found.texts.comparisons == 1 else ():
        if (subset := found.subsets.get(name)) and subset.sentences:
            (bleu,) = subset.metrics["bleu"].differences.values()
            axes, colour = _axes(), _COLOURS[judgement(found.scales["bleu"], bleu)]
            axes.axvspan(*bleu.interval, color=colour, alpha=0.12, linewidth=0)
            # Resamples of one sentence differ by rounding alone: too narrow a range to divide.
            axes.hist(bleu.deltas.round(6), bins=30, color=colour, rwidth=0.88)
            axes.axvline(0, **_DASHED)
            axes.set(xlabel=_change_title(found, "bleu"), ylabel="Resamples")
            axes.set_title(subset.title, size=10, loc="left")
            yield f"bootstrap-{name.replace('_', '-')}", "The change in each resample.", axes


def _wins(samples: SmallSamples, system: str, baseline: str) -> Axes:
    axes = _axes()
    bottom = np.zeros(min(len(samples.wins), _MOST_BARS))
    edges = np.arange(len(bottom) + 1) + 0.5
    for shares, label, colour in [
        (samples.wins, f"{_short(system)} wins", _COLOURS["better"]),
        (samples.ties, "Tie", _TIE_COLOUR),
        (samples.losses, f"{_short(baseline)} wins", _COLOURS["worse"]),
    ]:
        top = bottom + 100 * np.array(shares[:_MOST_BARS])
        style: dict[str, Any] = {"color": colour, "alpha": 0.75, "linewidth": 0}
        axes.stairs(top, edges, baseline=bottom, fill=True, label=label, **style)
        bottom = top
    axes.axhline(50, **_DASHED)
    axes.set(xlabel="Sample", ylabel="Sentences (%)", xlim=(edges[0], edges[-1]), ylim=(0, 100))
    _legend_above(axes)
    return axes
