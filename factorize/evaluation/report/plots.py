"""The plots of a comparison, for the report and for papers."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from factorize.evaluation.comparison import Comparison, Subset
from factorize.evaluation.report.verdict import outcome, percent
from factorize.evaluation.resampling import SmallSamples
from factorize.tables.numbers import signed

# Blue and orange stay apart for colour-blind readers.
_COLOURS = {"higher": "#1f6fb2", "lower": "#c8571b", "unclear": "#6b7480"}
_TIE_COLOUR = "#d5d9df"
_DASHED: dict[str, Any] = {"color": "#1c2430", "linewidth": 0.8, "linestyle": (0, (3, 3))}
_MOST_BARS = 200
_STYLE: Any = {
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#8a929c",
    "text.parse_math": False,  # a label may hold a dollar sign
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "svg.hashsalt": "factorize",  # the same comparison gives the same bytes
}
_NO_DATE = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}}


@dataclass(frozen=True)
class Plot:
    name: str
    caption: str
    image: bytes


def draw_plots(comparison: Comparison, file_format: str) -> list[Plot]:
    plots = []
    with matplotlib.rc_context(_STYLE):
        for name, caption, axes in _drawings(comparison):
            image = io.BytesIO()
            figure = axes.figure.figure  # a subfigure's `figure`, like its own, is the root
            figure.savefig(image, format=file_format, dpi=200, metadata=_NO_DATE.get(file_format))
            plots.append(Plot(name, caption, image.getvalue()))
    return plots


def _drawings(comparison: Comparison) -> Iterator[tuple[str, str, Axes]]:
    level, subsets = comparison.resampling.level, comparison.subsets
    if len(subsets) > 1:
        caption = f"The change in BLEU by subset, with {percent(level)} intervals."
        yield "subsets", caption, _intervals(list(subsets.values()), level)
    for name in ("all", "simple_past"):
        if name in subsets and subsets[name].sentences:
            caption = (
                f"The change in {comparison.resampling.samples:,} paired resamples. "
                f"The {percent(level)} interval is shaded."
            )
            yield f"bootstrap-{name.replace('_', '-')}", caption, _histogram(subsets[name], level)
    if samples := comparison.small_samples:
        caption = (
            f"Samples of {samples.size:,} sentences: the share that each side wins by sentence "
            "BLEU, as in Figure 8 of Loáiciga & Grisot."
        )
        yield "sentence-wins", caption, _wins(samples)


def _axes(height: float = 2.5) -> Axes:
    return Figure(figsize=(4.8, height), layout="constrained").add_subplot()


def _mark_no_change(axes: Axes) -> None:
    axes.axvline(0, **_DASHED)
    axes.set_xlabel("BLEU, system minus baseline")


def _intervals(subsets: list[Subset], level: float) -> Axes:
    axes = _axes(max(2.5, 0.35 * len(subsets)))
    for row, subset in enumerate(subsets):
        if bleu := subset.metrics.get("bleu"):
            colour = _COLOURS[outcome(bleu, level)]
            axes.plot(bleu.interval, [row, row], color=colour, linewidth=2)
            axes.plot(bleu.delta, row, "o", color=colour)
            axes.text(bleu.delta, row - 0.2, signed(bleu.delta), ha="center", size=8.5)
    titles = [subset.title + ("" if subset.sentences else " (empty)") for subset in subsets]
    axes.set_yticks(range(len(subsets)), titles)
    axes.set_ylim(len(subsets) - 0.5, -0.7)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    _mark_no_change(axes)
    return axes


def _histogram(subset: Subset, level: float) -> Axes:
    axes, bleu = _axes(), subset.metrics["bleu"]
    colour = _COLOURS[outcome(bleu, level)]
    axes.axvspan(*bleu.interval, color=colour, alpha=0.12, linewidth=0)
    # Resamples of one sentence differ by rounding alone, which is too narrow a range to divide.
    axes.hist(bleu.deltas.round(6), bins=30, color=colour, rwidth=0.88)
    axes.set_ylabel("Resamples")
    axes.set_title(subset.title, size=10, loc="left")
    _mark_no_change(axes)
    return axes


def _wins(samples: SmallSamples) -> Axes:
    axes = _axes()
    bottom = np.zeros(min(len(samples.wins), _MOST_BARS))
    for shares, label, colour in [
        (samples.wins, "System wins", _COLOURS["higher"]),
        (samples.ties, "Tie", _TIE_COLOUR),
        (samples.losses, "Baseline wins", _COLOURS["lower"]),
    ]:
        top = bottom + 100 * np.array(shares[:_MOST_BARS])
        edges = np.arange(len(top) + 1) + 0.5
        axes.stairs(
            top,
            edges,
            baseline=bottom,
            fill=True,
            color=colour,
            alpha=0.75,
            label=label,
            linewidth=0,
        )
        bottom = top
    axes.axhline(50, **_DASHED)
    axes.set(xlabel="Sample", ylabel="Sentences (%)", xlim=(0.5, len(bottom) + 0.5), ylim=(0, 100))
    axes.legend(ncols=3, frameon=False, loc="lower center", bbox_to_anchor=(0.5, 1), fontsize=9)
    return axes
