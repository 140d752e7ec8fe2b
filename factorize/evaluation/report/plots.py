"""The plots of a comparison, for the report and for papers."""

import io
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from factorize.evaluation.measuring import Measurements
from factorize.evaluation.report.tables import heading, mark_of, title_of
from factorize.evaluation.report.verdict import digits_of, in_prose, percent
from factorize.evaluation.resampling import Difference, SmallSamples
from factorize.evaluation.tense_accuracy import TenseAccuracy, TranslatedVerb, tense_of
from factorize.formats.printing import signed

_INK, _TIE_COLOUR = "#1c2430", "#d5d9df"
# Blue and orange stay apart for colour-blind readers.
_COLOURS = {"higher": "#1f6fb2", "lower": "#c8571b", "unclear": "#6b7480"}
_DASHED: dict[str, Any] = {"color": _INK, "linewidth": 0.8, "linestyle": (0, (3, 3))}
_ABOVE_THE_DOT: dict[str, Any] = {
    "textcoords": "offset points",
    "ha": "center",
    "size": 8.5,
    "bbox": {"facecolor": "white", "linewidth": 0, "pad": 0},  # hides a dashed line behind it
}
_MOST_BARS = 200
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
    value: float
    interval: tuple[float, float]
    text: str
    colour: str


def draw_plots(found: Measurements, file_format: str, *, histograms: bool = False) -> list[Plot]:
    """Draw the plots. `histograms` adds those of the resamples, which the report leaves out."""
    plots = []
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # from a name in another script
        for name, caption, axes in [*_drawings(found), *(_histograms(found) if histograms else ())]:
            image = io.BytesIO()
            figure = axes.figure.figure  # a subfigure's `figure`, like its own, is the root
            figure.savefig(image, format=file_format, dpi=200, metadata=_NO_DATE.get(file_format))
            plots.append(Plot(name, caption, image.getvalue()))
    return plots


def _drawings(found: Measurements) -> Iterator[Drawing]:
    texts, intervals = found.texts, f"with {percent(found.resampling.level)} intervals"
    if found.tense and found.tense.overall.scored:
        caption = f"Verbs in the reference's tense, {intervals}."
        yield "tense", caption, _tense_scores(found, found.tense)
        key = ", ".join(
            f"{short} {name}" for name, short in found.tense.language.abbreviations.items()
        )
        caption = f"Accuracy (%) by the reference's tense, with the number of verbs: {key}."
        yield "tense-by-reference", caption, _by_reference_tense(found.tense)

    yield "bleu", f"BLEU, {intervals}.", _scores(found, "bleu")
    if texts.comparisons == 1:
        (name,) = texts.candidates
        by_subset = {
            subset.title: subset.metrics["bleu"].differences[name]
            for subset in found.subsets.values()
            if subset.sentences
        }
        yield "subsets", f"The change in BLEU by subset, {intervals}.", _changes(found, by_subset)
    elif texts.comparisons:
        by_system = found.measures["bleu"].differences
        caption = f"The change in BLEU, {intervals} corrected for {texts.comparisons} comparisons."
        yield "changes", caption, _changes(found, by_system)

    for number, (name, samples) in enumerate(found.small_samples.items(), 1):
        caption = (
            f"Samples of {samples.size:,} sentences: the share that each side wins by sentence "
            "BLEU, as in Figure 8 of Loáiciga & Grisot."
        )
        suffix = f"-{number}" if texts.comparisons > 1 else ""
        yield f"sentence-wins{suffix}", caption, _wins(samples, name, texts.baseline or "")


def _axes(rows: int = 0) -> Axes:
    return Figure(figsize=(4.8, max(2.5, 0.7 + 0.36 * rows)), layout="constrained").add_subplot()


def _short(name: str) -> str:
    """Shorten a long name in its middle, since systems tend to differ at either end."""
    half = _LONGEST_NAME // 2
    return heading(name) if len(name) <= _LONGEST_NAME else f"{name[:half]}…{name[1 - half :]}"


def _intervals(estimates: Mapping[str, _Estimate], axis_title: str) -> Axes:
    axes = _axes(len(estimates))
    for row, each in enumerate(estimates.values()):
        axes.plot(each.interval, [row, row], color=each.colour, linewidth=2)
        axes.plot(each.value, row, "o", color=each.colour)
        axes.annotate(each.text, (each.value, row), (0, 6), **_ABOVE_THE_DOT)
    axes.set_yticks(range(len(estimates)), list(map(_short, estimates)))
    axes.set(ylim=(len(estimates) - 0.5, -0.7), xlabel=axis_title)
    axes.margins(x=0.08)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    return axes


def _scores(found: Measurements, name: str) -> Axes:
    measure, estimates = found.measures[name], {}
    for system, score in measure.scores.items():
        difference = measure.differences.get(system)
        text = f"{score.score:.{digits_of(name)}f}{mark_of(difference)}"
        colour = _COLOURS[difference.outcome] if difference else _INK
        estimates[system] = _Estimate(score.score, score.interval, text, colour)
    return _intervals(estimates, title_of(name))


def _tense_scores(found: Measurements, tense: TenseAccuracy) -> Axes:
    axes, overall = _scores(found, "tense"), tense.overall
    label = f"Always {overall.commonest_tense}: {overall.commonest_share:.1f}"
    axes.axvline(overall.commonest_share or 0, label=label, **_DASHED)
    _legend_above(axes)
    return axes


def _legend_above(axes: Axes) -> None:
    axes.legend(ncols=3, frameon=False, loc="lower center", bbox_to_anchor=(0.5, 1), fontsize=9)


def _by_reference_tense(tense: TenseAccuracy) -> Axes:
    groups: dict[str, list[TranslatedVerb]] = defaultdict(list)
    for verb in tense.overall.scored:
        groups[tense_of(verb.reference)].append(verb)
    tenses = [name for name in tense.language.tenses if name in groups]
    systems = list(tense.shown_runs)
    shares = np.array(
        [
            [fmean(tense.is_right(verb, system) for verb in groups[name]) for name in tenses]
            for system in systems
        ]
    )
    axes = _axes(len(systems))
    axes.pcolormesh(shares, cmap="Blues", vmin=0, vmax=1.15, edgecolors="white", linewidth=2)
    for (row, column), share in np.ndenumerate(shares):
        colour = "white" if share > 0.65 else _INK
        text = f"{100 * share:.0f}"
        axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", color=colour)
    abbreviations = tense.language.abbreviations
    titles = [f"{abbreviations.get(name, name)}\n{len(groups[name]):,}" for name in tenses]
    axes.set_xticks(np.arange(len(tenses)) + 0.5, titles, size=9)
    axes.set_yticks(np.arange(len(systems)) + 0.5, list(map(_short, systems)))
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return axes


def _change_title(found: Measurements) -> str:
    return f"BLEU, change from {_short(in_prose(found.texts.baseline or ''))}"


def _changes(found: Measurements, differences: Mapping[str, Difference]) -> Axes:
    estimates = {
        title: _Estimate(d.delta, d.interval, signed(d.delta) + mark_of(d), _COLOURS[d.outcome])
        for title, d in differences.items()
    }
    axes = _intervals(estimates, _change_title(found))
    axes.axvline(0, **_DASHED)
    return axes


def _histograms(found: Measurements) -> Iterator[Drawing]:
    for name in ("all", "simple_past") if found.texts.comparisons == 1 else ():
        if (subset := found.subsets.get(name)) and subset.sentences:
            (bleu,) = subset.metrics["bleu"].differences.values()
            axes, colour = _axes(), _COLOURS[bleu.outcome]
            axes.axvspan(*bleu.interval, color=colour, alpha=0.12, linewidth=0)
            # Resamples of one sentence differ by rounding alone: too narrow a range to divide.
            axes.hist(bleu.deltas.round(6), bins=30, color=colour, rwidth=0.88)
            axes.axvline(0, **_DASHED)
            axes.set(xlabel=_change_title(found), ylabel="Resamples")
            axes.set_title(subset.title, size=10, loc="left")
            yield f"bootstrap-{name.replace('_', '-')}", "The change in each resample.", axes


def _wins(samples: SmallSamples, system: str, baseline: str) -> Axes:
    axes = _axes()
    bottom = np.zeros(min(len(samples.wins), _MOST_BARS))
    edges = np.arange(len(bottom) + 1) + 0.5
    for shares, label, colour in [
        (samples.wins, f"{_short(system)} wins", _COLOURS["higher"]),
        (samples.ties, "Tie", _TIE_COLOUR),
        (samples.losses, f"{_short(baseline)} wins", _COLOURS["lower"]),
    ]:
        top = bottom + 100 * np.array(shares[:_MOST_BARS])
        style: dict[str, Any] = {"color": colour, "alpha": 0.75, "linewidth": 0}
        axes.stairs(top, edges, baseline=bottom, fill=True, label=label, **style)
        bottom = top
    axes.axhline(50, **_DASHED)
    axes.set(xlabel="Sample", ylabel="Sentences (%)", xlim=(edges[0], edges[-1]), ylim=(0, 100))
    _legend_above(axes)
    return axes
