"""The look of every report's plots, and the kinds of chart that they share."""

import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

INK, LIGHT_GREY = "#1c2430", "#d5d9df"
# Blue and orange stay apart for colour-blind readers.
COLOURS = {"better": "#1f6fb2", "worse": "#c8571b", "unclear": "#6b7480"}
DASHED: dict[str, Any] = {"color": INK, "linewidth": 0.8, "linestyle": (0, (3, 3))}
_ABOVE_THE_DOT: dict[str, Any] = {
    "textcoords": "offset points",
    "ha": "center",
    "size": 8.5,
    # The box hides a dashed line behind the text.
    "bbox": {"facecolor": "white", "alpha": 0.7, "linewidth": 0, "pad": 0},
}
_MAX_LABELLED_ROWS = 10
_NARROWEST_LABELLED_BAR = 0.05  # of the longest row
_LONGEST_NAME = 24
_STYLE: Any = {
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#8a929c",
    "text.parse_math": False,  # a name may hold a dollar sign
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "svg.hashsalt": "factorize",  # the same figures give the same bytes
}
_NO_DATE = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}}


@dataclass(frozen=True)
class Plot:
    name: str
    caption: str
    image: bytes


@dataclass(frozen=True)
class Estimate:
    name: str
    value: float
    interval: tuple[float, float]
    text: str
    colour: str


@contextmanager
def report_style() -> Iterator[None]:
    """Draw and save plots inside this block."""
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # from a name in another script
        yield


def saved_plot(name: str, caption: str, axes: Axes, file_format: str = "svg") -> Plot:
    image = io.BytesIO()
    figure = axes.figure.figure  # a subfigure's `figure`, like its own, is the root
    figure.savefig(image, format=file_format, dpi=200, metadata=_NO_DATE.get(file_format))
    return Plot(name, caption, image.getvalue())


def new_figure(rows: int) -> Figure:
    # Beside each dot there is room for its score, until the rows are many.
    height = 0.9 + 0.36 * rows if rows <= _MAX_LABELLED_ROWS else 1.1 + 0.21 * rows
    return Figure(figsize=(4.8, max(2.2, height)), layout="constrained")


def new_axes(rows: int = 0) -> Axes:
    return new_figure(rows).add_subplot()


def shortened(name: str) -> str:
    """Shorten a long name in its middle, since systems tend to differ at either end."""
    half = _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[:half]}…{name[1 - half :]}"


def draw_intervals(estimates: Sequence[Estimate], axis_title: str, axes: Axes) -> None:
    for row, each in enumerate(estimates):
        axes.plot(each.interval, [row, row], color=each.colour, linewidth=2)
        axes.plot(each.value, row, "o", color=each.colour, markersize=5)
        if len(estimates) <= _MAX_LABELLED_ROWS:
            axes.annotate(each.text, (each.value, row), (0, 6), **_ABOVE_THE_DOT)
    _name_rows([each.name for each in estimates], axis_title, axes)
    axes.margins(x=0.12)


def draw_stacked_bars(
    rows: Mapping[str, Sequence[float]], colours: Mapping[str, str], axis_title: str, axes: Axes
) -> None:
    """Draw a bar for each row. Its parts follow `colours`, which maps their names to colours."""
    widths = np.array(list(rows.values()), dtype=float)
    starts = widths.cumsum(axis=1) - widths
    narrowest = _NARROWEST_LABELLED_BAR * widths.sum(axis=1).max()
    for part, (name, colour) in enumerate(colours.items()):
        bars = axes.barh(
            range(len(rows)), widths[:, part], 0.7, starts[:, part], color=colour, label=name
        )
        labels = [f"{width:.0f}" if width > narrowest else "" for width in widths[:, part]]
        ink = "white" if np.mean(to_rgb(colour)) < 0.55 else INK
        axes.bar_label(bars, labels, label_type="center", size=8.5, color=ink)
    _name_rows(list(rows), axis_title, axes)
    legend_above(axes)


def _name_rows(names: Sequence[str], axis_title: str, axes: Axes) -> None:
    axes.set_yticks(range(len(names)), [shortened(name) for name in names])
    axes.set(ylim=(len(names) - 0.5, -0.7), xlabel=axis_title)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)


def legend_above(axes: Axes) -> None:
    spacing: dict[str, Any] = {
        "columnspacing": 0.8,
        "handlelength": 1.2,
        "handletextpad": 0.4,
        "borderpad": 0,
    }
    axes.legend(
        ncols=3, frameon=False, loc="lower right", bbox_to_anchor=(1, 1), fontsize=8.5, **spacing
    )
