"""Feature ablation: cross-validation without each kind of feature in turn, and its box plot.

The plot follows Loáiciga & Grisot's Figures 6 and 7.
"""

import io
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from factorize.labelling.classifier.cross_validation import Fold, cross_validate, pick
from factorize.labelling.classifier.features import BIAS, Row, vector_of
from factorize.labelling.classifier.training import FitSettings
from factorize.statistics import McNemar, mcnemar
from factorize.training.scores import Scores, are_right, score

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ENCODER = "encoder"  # the kind of an encoder's whole vector
F1Changes = dict[str, list[float]]  # for each label, in each fold that has verbs of that label


@dataclass(frozen=True)
class Ablation:
    scores: Scores
    mcnemar: McNemar  # all features first
    f1_changes: F1Changes


def kind_of(feature: str) -> str:
    """Give a feature's kind: `adverb` for `adverb=until`."""
    return feature.partition("=")[0]


def without(rows: Sequence[Sequence[str]], kind: str) -> list[list[str]]:
    """Take one kind of feature out of every row."""
    return [
        Row(
            (name for name in row if kind_of(name) != kind),
            None if kind == ENCODER else vector_of(row),
        )
        for row in rows
    ]


def ablate(
    rows: Sequence[Sequence[str]],
    labels: Sequence[str],
    folds: Sequence[Fold],
    settings: FitSettings,
    with_all: Sequence[str],
) -> dict[str, Ablation]:
    """Leave out each kind of feature in turn. The one whose loss costs most comes first."""
    kinds = {kind_of(name) for row in rows for name in row} - {BIAS}
    if vector_of(rows[0]) is not None:
        kinds.add(ENCODER)
    ablations = {}
    for kind in sorted(kinds):
        predicted = cross_validate(without(rows, kind), labels, folds, settings)
        ablations[kind] = Ablation(
            score(labels, predicted),
            mcnemar(are_right(labels, with_all), are_right(labels, predicted)),
            _f1_changes(labels, with_all, predicted, folds),
        )
    return dict(sorted(ablations.items(), key=lambda item: item[1].scores.accuracy))


def _f1_changes(
    labels: Sequence[str], before: Sequence[str], after: Sequence[str], folds: Sequence[Fold]
) -> F1Changes:
    changes: F1Changes = {label: [] for label in sorted(set(labels))}
    for fold in folds:
        gold = pick(labels, fold.test)
        old, new = (score(gold, pick(each, fold.test)).classes for each in (before, after))
        for label in set(gold):
            changes[label].append(new[label].f1 - old[label].f1)
    return changes


PANELS_IN_A_ROW = 4
_UNDATED = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


def ablation_plot(ablations: Mapping[str, Ablation], image_format: str) -> bytes:
    from matplotlib import rc_context  # slow to import

    # Names come from users' tables, so `$` must not start a formula.
    with rc_context({"text.parse_math": False, "svg.hashsalt": "factorize", "font.size": 10}):
        image = io.BytesIO()
        _draw(ablations).savefig(
            image, format=image_format, dpi=130, metadata=_UNDATED[image_format]
        )
    return image.getvalue()


def _draw(ablations: Mapping[str, Ablation]) -> "Figure":
    from matplotlib.figure import Figure

    kinds = list(ablations)
    labels = list(ablations[kinds[0]].f1_changes)
    columns, rows = min(len(labels), PANELS_IN_A_ROW), math.ceil(len(labels) / PANELS_IN_A_ROW)
    size = (2 + 3.4 * columns, 0.9 + rows * (0.6 + 0.32 * len(kinds)))
    figure = Figure(figsize=size, layout="constrained")
    panels = figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False).ravel()
    for panel, label in zip(panels, labels, strict=False):
        panel.axvline(0, color="0.6", linewidth=0.8, zorder=0)
        panel.boxplot(
            [[100 * change for change in ablations[kind].f1_changes[label]] for kind in kinds],
            orientation="horizontal",
            manage_ticks=False,
            widths=0.6,
            patch_artist=True,
            showmeans=True,
            meanline=True,
            boxprops={"facecolor": "#cfe0f2"},
            medianprops={"visible": False},
            meanprops={"color": "#123f6d", "linewidth": 2.5, "linestyle": "-"},
            flierprops={"markersize": 3},
        )
        panel.set_title(label)
        panel.spines[["top", "right"]].set_visible(False)
    for panel in panels[len(labels) :]:
        panel.remove()
    panels[0].set_yticks(range(1, len(kinds) + 1), [kind[:40] for kind in kinds])
    panels[0].set_ylim(len(kinds) + 0.6, 0.4)
    figure.supylabel("Feature left out", fontsize=10)
    figure.supxlabel(
        "Change in F1 over the folds, in points. Thick line: mean. Left of 0: the feature helps.",
        fontsize=10,
    )
    return figure
