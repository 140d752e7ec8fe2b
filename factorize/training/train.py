"""From annotated files to a model's folder."""

import os
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from factorize import __version__
from factorize.errors import FactorizeError, reporting_to_python
from factorize.labelling.annotations.records import Example
from factorize.labelling.classifier.cross_validation import (
    Fold,
    HeldOutScores,
    fold_units,
    held_out_scores,
    make_folds,
    pick,
    scaled,
)
from factorize.labelling.classifier.features import DEFAULT_FEATURES, Features
from factorize.labelling.classifier.model import (
    DEFAULT_ALIAS,
    MODEL_FILES,
    SHIPPED_FOLDER,
    SHIPPED_NAMES,
    AspectModel,
)
from factorize.labelling.classifier.training import FitSettings, adapt, check_labels, fit_rows
from factorize.labels import BOUNDED, UNBOUNDED
from factorize.statistics import McNemar, mcnemar
from factorize.training.assessment import Progress, Rows, feature_rows, no_progress
from factorize.training.data import CorpusLabels, DataSettings, load_examples
from factorize.training.scores import are_right

PathName = str | os.PathLike[str]

FOLDS = 5
# Values of C, the inverse of the penalty. With too little data to choose, the first serves.
PENALTIES = (0.3, 0.1, 1.0, 3.0)
FEWEST_TO_TUNE = 50
RARE_LABEL = 5
# A model keeps this many hashes of its training sentences, to know when it is tested on them.
REMEMBERED_SENTENCES = 1000
_TASKS: dict[tuple[str, ...], str] = {
    (BOUNDED, UNBOUNDED): "boundedness",
    ("ATELIC", "TELIC"): "telicity",
    ("ATELIC", "STATIVE", "TELIC"): "telicity",
}


@dataclass(frozen=True)
class Tuning:
    c: float = PENALTIES[0]
    probability_scale: float = 1.0
    cross_validated_accuracy: float | None = None


@dataclass(frozen=True)
class Fit:
    model: AspectModel
    tuning: Tuning
    held_out_labels: list[str] | None  # each verb's, from the fold that did not learn from it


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


@dataclass(frozen=True)
class Trained:
    model: AspectModel
    result: TrainingResult
    warnings: list[str]


def train(
    data: PathName | Iterable[PathName],
    *,
    output: PathName,
    start_from: PathName | None = None,
    features: str | Iterable[str] = (),
    label_column: str | Iterable[str] = (),
    corpus_labels: CorpusLabels = "boundedness",
    tagger: str = "builtin",
    tagger_model: str | None = None,
) -> TrainingResult:
    """Train a classifier on annotated files, as `factorize train` does, and save it in `output`."""
    paths = [Path(each) for each in _one_or_more(data, "data")]
    with reporting_to_python() as warn:
        if not paths:
            raise FactorizeError("`data` is empty. Name a file of annotated verbs.")
        label_columns = tuple(_one_or_more(label_column, "label_column"))
        trained = train_model(
            paths,
            Path(output),
            DataSettings(label_columns, corpus_labels, tagger, tagger_model),
            _one_or_more(features, "features"),
            None if start_from is None else Path(start_from),
        )
        for message in trained.warnings:
            warn(message)
    return trained.result


def _one_or_more(value: PathName | Iterable[PathName], keyword: str) -> list[str]:
    values = [value] if isinstance(value, str | os.PathLike) else value
    is_table = hasattr(values, "keys")  # a dictionary or a DataFrame would give its keys
    names = [] if is_table else list(values)
    if is_table or not all(isinstance(name, str | os.PathLike) for name in names):
        raise TypeError(f"`{keyword}` takes a name or a list of names. Save a table as CSV first.")
    return [os.fspath(name) for name in names]


def train_model(
    paths: Sequence[Path],
    folder: Path,
    data_settings: DataSettings,
    feature_names: Sequence[str] = (),
    start_from: Path | None = None,
    progress: Progress = no_progress,
) -> Trained:
    """Train a model, or adjust the one in `start_from`, and save it in `folder`."""
    _check_folder(folder)
    base = AspectModel.load(start_from) if start_from else None
    inherited = base.features.names if base else ()
    features = Features([*inherited, *feature_names] or DEFAULT_FEATURES)
    data = load_examples(paths, features, data_settings)
    examples, warnings = data.examples, data.warnings
    labels = [example.label for example in examples]
    verbs = Counter(sorted(labels))
    if base and (unknown := sorted(verbs.keys() - base.labels)):
        raise FactorizeError(
            f"{start_from} has the labels {', '.join(base.labels)}, and the data has {unknown[0]}"
            f"{_first_place(unknown[0], examples)}. Correct that label, or train without "
            "--start-from if it is a new one."
        )
    if not base:
        check_labels(set(verbs))
    rows = feature_rows(examples, features, progress)
    fit = fit_and_tune(examples, rows, features, base)

    starting_accuracy = against_start = None
    if base:
        is_alike = base.features.names == features.names
        its_rows = rows if is_alike else feature_rows(examples, base.features, progress)
        was_right = are_right(labels, [base.decide(row).label for row in its_rows])
        starting_accuracy = round(fmean(was_right), 4)
        if fit.held_out_labels:
            against_start = mcnemar(are_right(labels, fit.held_out_labels), was_right)
        warnings += seen_in_training(examples, base, str(start_from))

    hashes = {*map(_sentence_hash, examples), *(_remembered(base) if base else ())}
    training = {
        "factorize_version": __version__,
        "sources": [{"name": source.name, "verbs": source.verbs} for source in data.sources],
        "verbs": verbs,
        "tagger": data_settings.tagger,
        "started_from": base and base.fingerprint,
        **asdict(fit.tuning),
        "sentence_hashes": " ".join(sorted(hashes)[:REMEMBERED_SENTENCES]),
    }
    task = _TASKS.get(fit.model.labels) or "+".join(data_settings.label_columns) or "custom"
    model = replace(fit.model, features=features, task=task, training=training)
    model.save(folder)
    result = TrainingResult(
        output=folder,
        verbs=dict(verbs),
        majority=max(verbs.values()) / verbs.total(),
        starting_accuracy=starting_accuracy,
        against_start=against_start,
        needs_parse=model.needs_parse,
        **asdict(fit.tuning),
    )
    return Trained(model, result, [*warnings, *_doubts(examples, folder)])


def _sentence_hash(example: Example) -> str:
    return f"{zlib.crc32(''.join(example.verb.sentence.words).lower().encode()):08x}"


def _remembered(model: AspectModel) -> set[str]:
    return set(str(model.training.get("sentence_hashes", "")).split())


def seen_in_training(examples: Sequence[Example], model: AspectModel, name: str) -> Iterator[str]:
    """Warn if `train` gave the model some of these sentences."""
    remembered = _remembered(model)
    if seen := sum(_sentence_hash(example) in remembered for example in examples):
        yield (
            f"{name} was trained on the sentences of at least {seen:,} of these "
            f"{len(examples):,} verbs, which flatters its score. Keep the two tables apart "
            "with `sheet new --exclude`."
        )


def _first_place(label: str, examples: Sequence[Example]) -> str:
    place = next(example.place for example in examples if example.label == label)
    return f", first at {place}" if place else ""


def _doubts(examples: Sequence[Example], folder: Path) -> Iterator[str]:
    verbs = Counter(sorted(example.label for example in examples))
    for label, count in verbs.items():
        commoner = [other for other in verbs if verbs[other] > count]
        # BOUNDED and UNBOUNDED are 0.88 alike.
        is_like_another = get_close_matches(label, commoner, cutoff=0.9)
        if count < RARE_LABEL and (len(examples) >= FEWEST_TO_TUNE or is_like_another):
            yield (
                f"the label {label} has only {count} of the {len(examples):,} verbs"
                f"{_first_place(label, examples)}. Is it misspelt?"
            )
    if str(folder) in SHIPPED_NAMES:
        yield f"from this folder, the name {folder} now means your model and not the shipped one."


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


def fit_and_tune(
    examples: Sequence[Example], rows: Rows, features: Features, base: AspectModel | None
) -> Fit:
    """Fit a model. Cross-validation chooses its penalty, and a new model's confidence."""
    labels = [example.label for example in examples]

    def fit_on(c: float, indices: Sequence[int]) -> AspectModel:
        if base:
            return adapt(base, pick(rows, indices), pick(labels, indices), c)
        return fit_rows(pick(rows, indices), pick(labels, indices), FitSettings(features.names, c))

    def scale_for(trial: HeldOutScores) -> float:
        # Verbs that were drawn for being doubtful would make the base doubt every verb.
        return 1.0 if base else trial.best_scale()

    tuning, held_out_labels = Tuning(), None
    if folds := _usable_folds(examples):
        trials = {c: held_out_scores(rows, labels, folds, partial(fit_on, c)) for c in PENALTIES}
        losses = {c: trial.loss(scale_for(trial)) for c, trial in trials.items()}
        c = min(losses, key=losses.__getitem__)
        best = trials[c]
        tuning = Tuning(c, scale_for(best), round(best.accuracy, 4))
        held_out_labels = pick(sorted(set(labels)), best.scores.argmax(axis=1).tolist())
    model = scaled(fit_on(tuning.c, range(len(rows))), tuning.probability_scale)
    return Fit(model, tuning, held_out_labels)


def _usable_folds(examples: Sequence[Example]) -> list[Fold]:
    units = fold_units(examples)[1]
    if len(examples) < FEWEST_TO_TUNE or len(set(units)) < 2:
        return []
    folds = make_folds(units, FOLDS)
    are_mixed = all(len({examples[i].label for i in fold.training}) > 1 for fold in folds)
    return folds if are_mixed else []
