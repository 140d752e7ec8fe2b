"""From annotated files to a model's folder."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path

from factorize import __version__
from factorize.annotation.records import Example
from factorize.classifier.calibration import held_out_scores, scaled
from factorize.classifier.cross_validation import Fold, fold_units, make_folds, pick
from factorize.classifier.features import DEFAULT_FEATURES, Features
from factorize.classifier.model import MODEL_FILES, SHIPPED_MODEL, AspectModel
from factorize.classifier.training import FitSettings, adapt, check_labels, fit_rows
from factorize.errors import FactorizeError
from factorize.labels import BOUNDED, UNBOUNDED
from factorize.workflows.training.data import DataSettings, load_examples

FOLDS = 5
# Values of C, the inverse of the penalty. With too little data to choose, the first serves.
PENALTIES = (0.3, 0.1, 1.0, 3.0)
FEWEST_TO_TUNE = 50
RARE_LABEL = 5
_TASKS: dict[tuple[str, ...], str] = {
    (BOUNDED, UNBOUNDED): "boundedness",
    ("ATELIC", "TELIC"): "telicity",
}


@dataclass(frozen=True)
class Tuning:
    c: float = PENALTIES[0]
    probability_scale: float = 1.0
    cross_validated_accuracy: float | None = None


@dataclass(frozen=True)
class Trained:
    model: AspectModel
    verbs: dict[str, int]
    tuning: Tuning
    warnings: list[str]

    @property
    def majority_share(self) -> float:
        return max(self.verbs.values()) / sum(self.verbs.values())


def train_model(
    paths: Sequence[Path],
    folder: Path,
    data_settings: DataSettings,
    feature_names: Sequence[str] = (),
    start_from: Path | None = None,
) -> Trained:
    _check_folder(folder)
    base = AspectModel.load(start_from) if start_from else None
    inherited = base.features.names if base else ()
    features = Features([*inherited, *feature_names] or DEFAULT_FEATURES)
    data = load_examples(paths, features, data_settings)
    verbs = Counter(sorted(example.label for example in data.examples))
    if base and (unknown := sorted(verbs.keys() - base.labels)):
        raise FactorizeError(
            f"{start_from} has the labels {', '.join(base.labels)}, and the data has {unknown[0]}. "
            "Correct that label, or train without --start-from."
        )
    if not base:
        check_labels(set(verbs))
    model, tuning = fit_tuned(data.examples, features, base)
    training = {
        "factorize_version": __version__,
        "sources": [{"name": source.name, "verbs": source.verbs} for source in data.sources],
        "verbs": verbs,
        "tagger": data_settings.tagger,
        "started_from": base and base.fingerprint,
        **asdict(tuning),
    }
    task = _TASKS.get(model.labels) or "+".join(data_settings.label_columns) or "custom"
    model = replace(model, features=features, task=task, training=training)
    model.save(folder)
    rare = [
        f"the label {label} has only {count} of the {verbs.total():,} verbs. Is it misspelt?"
        for label, count in verbs.items()
        if count < RARE_LABEL and verbs.total() >= FEWEST_TO_TUNE
    ]
    return Trained(model, dict(verbs), tuning, data.warnings + rare)


def _check_folder(folder: Path) -> None:
    if folder.resolve() == SHIPPED_MODEL.resolve() or folder in (Path("builtin"), Path("-")):
        raise FactorizeError(f"{folder}: this name is reserved. Choose another folder.")
    if folder.exists() and not folder.is_dir():
        raise FactorizeError(f"{folder}: this is a file, and a model is a folder. Name another.")
    present = [name for name in MODEL_FILES if (folder / name).exists()]
    if present and len(present) < len(MODEL_FILES):
        raise FactorizeError(
            f"{folder}: holds a {present[0]} that belongs to no model, and would lose it. "
            "Name another folder."
        )


def fit_tuned(
    examples: Sequence[Example], features: Features, base: AspectModel | None
) -> tuple[AspectModel, Tuning]:
    """Cross-validation chooses the penalty, then the confidence."""
    rows = [features.of(example.verb, example.columns) for example in examples]
    labels = [example.label for example in examples]

    def fit_on(c: float, indices: Sequence[int]) -> AspectModel:
        if base:
            return adapt(base, pick(rows, indices), pick(labels, indices), c)
        return fit_rows(pick(rows, indices), pick(labels, indices), FitSettings(features.names, c))

    folds = _usable_folds(examples)
    tuning = _tune(rows, labels, folds, fit_on) if folds else Tuning()
    return scaled(fit_on(tuning.c, range(len(rows))), tuning.probability_scale), tuning


def _usable_folds(examples: Sequence[Example]) -> list[Fold]:
    units = fold_units(examples)[1]
    if len(examples) < FEWEST_TO_TUNE or len(set(units)) < 2:
        return []
    folds = make_folds(units, FOLDS)
    are_mixed = all(len({examples[i].label for i in fold.training}) > 1 for fold in folds)
    return folds if are_mixed else []


def _tune(
    rows: Sequence[Sequence[str]],
    labels: Sequence[str],
    folds: Sequence[Fold],
    fit_on: Callable[[float, Sequence[int]], AspectModel],
) -> Tuning:
    trials = {c: held_out_scores(rows, labels, folds, partial(fit_on, c)) for c in PENALTIES}
    c = min(trials, key=lambda c: trials[c].loss(trials[c].best_scale()))
    return Tuning(c, trials[c].best_scale(), round(trials[c].accuracy, 4))
