"""From annotated files to a model's folder."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Any

from factorize import __version__
from factorize.errors import FactorizeError
from factorize.jobs.progress import Progress, no_progress
from factorize.labelling.annotations.records import Example
from factorize.labelling.classifier.cross_validation import pick
from factorize.labelling.classifier.features import DEFAULT_FEATURES, Features
from factorize.labelling.classifier.model import (
    DEFAULT_ALIAS,
    MODEL_FILES,
    SHIPPED_FOLDER,
    SHIPPED_NAMES,
    AspectModel,
)
from factorize.labelling.classifier.training import check_labels
from factorize.labels import BOUNDED, UNBOUNDED
from factorize.options import Warn, option_name, with_keywords_of
from factorize.statistics import McNemar, mcnemar
from factorize.training.data import feature_rows, first_place, load_examples
from factorize.training.overlap import sentence_hashes, unseen_by
from factorize.training.scores import are_right
from factorize.training.settings import TrainSettings
from factorize.training.tuning import fit_and_tune

_TASKS: dict[tuple[str, ...], str] = {
    (BOUNDED, UNBOUNDED): "boundedness",
    ("ATELIC", "TELIC"): "telicity",
    ("ATELIC", "STATIVE", "TELIC"): "telicity",
}


@dataclass(frozen=True)
class TrainingResult:
    """What `train` wrote, and how well it does. Shares run from 0 to 1."""

    output: Path
    verbs: dict[str, int]  # by label
    majority: float  # the share of the commonest label
    cross_validated_accuracy: float | None  # None with too few verbs
    starting_accuracy: float | None  # of the model in `start_from`, on the same verbs
    against_start: McNemar | None  # the cross-validated labels first
    c: float
    probability_scale: float
    needs_parse: bool

    def to_json(self) -> dict[str, Any]:
        """Give the figures as `factorize train --json` prints them."""
        return {name: value for name, value in asdict(self).items() if name != "output"}


@with_keywords_of(TrainSettings)
def train(settings: TrainSettings, warn: Warn) -> TrainingResult:
    """Train a classifier on annotated files, as `factorize train` does, and save it in `output`."""
    return train_model(settings, warn)[1]


def train_model(
    settings: TrainSettings, warn: Warn, progress: Progress = no_progress
) -> tuple[AspectModel, TrainingResult]:
    """Train a model, or adjust the one in `start_from`, and save it."""
    _check_folder(settings.output)
    base = AspectModel.load(settings.start_from) if settings.start_from else None
    inherited = base.features.names if base else ()
    features = Features([*inherited, *settings.features] or DEFAULT_FEATURES)
    examples, by_source = load_examples(settings, features, warn)
    labels = [example.label for example in examples]
    _check_labels(examples, base, settings)
    rows = feature_rows(examples, features, progress)
    fit = fit_and_tune(examples, rows, features, base)

    starting_labels = None
    if base:
        is_alike = base.features.names == features.names
        its_rows = rows if is_alike else feature_rows(examples, base.features, progress)
        starting_labels = [base.decide(row).label for row in its_rows]
    tested = unseen_by([base] if base else [], examples)
    if len(tested) < len(examples):
        warn(
            f"{settings.start_from} was trained on some of these sentences, so the accuracies "
            f"count only the {len(tested):,} verbs that are known to be new to it."
        )
    is_right = _are_right(labels, fit.held_out_labels, tested)
    was_right = _are_right(labels, starting_labels, tested)
    verbs = Counter(sorted(labels))
    tested_verbs = Counter(pick(labels, tested)) or verbs
    result = TrainingResult(
        output=settings.output,
        verbs=dict(verbs),
        majority=max(tested_verbs.values()) / tested_verbs.total(),
        cross_validated_accuracy=round(fmean(is_right), 4) if is_right else None,
        starting_accuracy=round(fmean(was_right), 4) if was_right else None,
        against_start=mcnemar(is_right, was_right) if is_right and was_right else None,
        c=fit.c,
        probability_scale=fit.probability_scale,
        needs_parse=features.needs_parse,
    )

    record = {
        "factorize_version": __version__,
        "sources": [{"name": name, "verbs": len(each)} for name, each in by_source.items()],
        "verbs": verbs,
        "tagger": settings.tagger,
        "started_from": base and base.fingerprint,
        "c": result.c,
        "probability_scale": result.probability_scale,
        "cross_validated_accuracy": result.cross_validated_accuracy,
        "sentence_hashes": sentence_hashes(examples, base),
    }
    task = _TASKS.get(fit.model.labels) or "+".join(settings.label_column) or "custom"
    model = replace(fit.model, features=features, task=task, training=record)
    model.save(settings.output)
    if str(settings.output) in SHIPPED_NAMES:
        warn(f"from this folder, the name {settings.output} means your model, not the shipped one.")
    return model, result


def _are_right(labels: list[str], predicted: list[str] | None, tested: list[int]) -> list[bool]:
    return pick(are_right(labels, predicted), tested) if predicted else []


def _check_labels(
    examples: Sequence[Example], base: AspectModel | None, settings: TrainSettings
) -> None:
    labels = {example.label for example in examples}
    if not base:
        check_labels(labels)
    elif unknown := sorted(labels.difference(base.labels)):
        raise FactorizeError(
            f"{settings.start_from} has the labels {', '.join(base.labels)}, and the data has "
            f"{unknown[0]}{first_place(unknown[0], examples)}. Correct that label, or train "
            f"without {option_name('--start-from')} if it is a new one."
        )


def _check_folder(folder: Path) -> None:
    is_shipped = Path(os.path.realpath(folder)).is_relative_to(SHIPPED_FOLDER.resolve())
    if is_shipped or str(folder) in (DEFAULT_ALIAS, "-"):
        raise FactorizeError(f"{folder}: this name is reserved. Choose another folder.")
    if folder.exists() and not folder.is_dir():
        raise FactorizeError(f"{folder}: this is a file, and a model is a folder. Name another.")
    present = [name for name in MODEL_FILES if (folder / name).exists()]
    if present and len(present) < len(MODEL_FILES):
        raise FactorizeError(
            f"{folder}: holds a {present[0]} that belongs to no model, and would lose it. "
            "Name another folder."
        )
