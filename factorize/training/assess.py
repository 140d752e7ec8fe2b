"""From annotated files to figures: of trained models, and of features by cross-validation."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.formats.files import refuse_overwriting, safe_outputs
from factorize.labelling.annotations.records import Example
from factorize.labelling.classifier.features import COLUMN_PREFIX, DEFAULT_FEATURES, Features
from factorize.labelling.classifier.model import SHIPPED_MODEL, AspectModel
from factorize.labelling.classifier.training import FitSettings
from factorize.training.ablation import ablation_plot
from factorize.training.assessment import (
    Assessment,
    ModelScores,
    Progress,
    Rows,
    assess,
    feature_rows,
    no_progress,
    score_models,
)
from factorize.training.data import DataSettings, load_examples
from factorize.training.train import fit_and_tune, seen_in_training

ORACLE = "oracle"
PLOT_SUFFIXES = (".png", ".svg", ".pdf")
LOWEST_C, HIGHEST_C = 0.0001, 10_000


def assess_files(
    paths: Sequence[Path],
    names: Sequence[Path],
    settings: DataSettings,
    progress: Progress = no_progress,
) -> tuple[ModelScores, list[str]]:
    """Score the named models on the files' verbs, and give the figures and any warnings.

    Without `names`, the default model is scored.
    """
    folders = {str(name): name for name in names} or {SHIPPED_MODEL.name: SHIPPED_MODEL}
    models = {name: AspectModel.load(folder) for name, folder in folders.items()}
    if len(models) < len(names):
        raise FactorizeError("a model is given twice. Name each one once.")
    needed = Features([name for model in models.values() for name in model.features.names])
    data = load_examples(paths, needed, settings)
    examples, warnings = data.examples, data.warnings
    for name, model in models.items():
        warnings += _foreign_labels(examples, model, name)
        warnings += seen_in_training(examples, model, name)
    rows: dict[tuple[str, ...], Rows] = {}  # shared by the models that read the same features
    predicted = {}
    for name, model in models.items():
        if model.features.names not in rows:
            rows[model.features.names] = feature_rows(examples, model.features, progress)
        predicted[name] = [model.decide(row).label for row in rows[model.features.names]]
    return score_models(examples, predicted), warnings


def _foreign_labels(examples: Sequence[Example], model: AspectModel, name: str) -> Iterator[str]:
    """Warn of annotated labels that the model cannot give, and refuse data that has no others."""
    foreign = [each.label for each in examples if each.label not in model.labels]
    listed = ", ".join(sorted(set(foreign))[:5])
    if len(foreign) == len(examples):
        raise FactorizeError(
            f"{name} has the labels {', '.join(model.labels)}, and the data has {listed}. "
            "Name another --model, or choose the labels with --label-column or --corpus-labels."
        )
    if foreign:
        yield f"{name} never gives {listed}. Verbs that it therefore gets wrong: {len(foreign):,}."


@dataclass(frozen=True)
class Trial:
    features: tuple[str, ...] = ()  # none means the default
    against: tuple[str, ...] = ()
    folds: int = 10
    c: float | None = None  # None: chosen inside each fold, as `train` chooses it
    ablate: bool = False
    plot: Path | None = None

    def __post_init__(self) -> None:
        if self.c is not None and not LOWEST_C <= self.c <= HIGHEST_C:
            raise FactorizeError(f"--c takes a number from {LOWEST_C} to {HIGHEST_C}. Try 1.")
        if self.plot and self.plot.suffix.lower() not in PLOT_SUFFIXES:
            raise FactorizeError(f"{self.plot}: a plot's name ends in .png, .svg or .pdf.")


def cross_validate_files(
    paths: Sequence[Path], settings: DataSettings, trial: Trial, progress: Progress = no_progress
) -> tuple[Assessment, list[str]]:
    """Cross-validate on the files' verbs, and give the figures and any warnings."""
    refuse_overwriting([trial.plot], paths)
    names = trial.features or DEFAULT_FEATURES
    with ExitStack() as outputs:
        # Opened first, so that a plot that cannot be written is known before the slow part.
        images = outputs.enter_context(safe_outputs(trial.plot)) if trial.plot else []
        named = Features([name for name in (*names, *trial.against) if name != ORACLE])
        data = load_examples(paths, named, settings)
        assessment = assess(
            data.examples,
            FitSettings(_with_oracle(names, data.examples), trial.c or 1.0),
            fold_count=trial.folds,
            against=_with_oracle(trial.against, data.examples),
            with_ablation=trial.ablate or trial.plot is not None,
            choose_c=None if trial.c else _c_of_train,
            progress=progress,
        )
        if trial.plot:
            images[0].write(ablation_plot(assessment.ablation, trial.plot.suffix.lower()[1:]))
    return assessment, [*data.warnings, *_fold_warnings(assessment, data.examples, trial.folds)]


def _c_of_train(examples: Sequence[Example], rows: Rows, features: Features) -> float:
    return fit_and_tune(examples, rows, features, None).tuning.c


def _with_oracle(names: Sequence[str], examples: Sequence[Example]) -> tuple[str, ...]:
    if ORACLE not in names:
        return tuple(names)
    cells = (
        (name, cell, each.document) for each in examples for name, cell in each.columns.items()
    )
    filled = sorted({name for name, cell, document in cells if cell not in ("", document)})
    if not filled:
        raise FactorizeError(
            f"the features called {ORACLE} are a table's further columns, and this data has none."
        )
    others = [name for name in names if name != ORACLE]
    return tuple(dict.fromkeys([*others, *(COLUMN_PREFIX + name for name in filled)]))


def _fold_warnings(result: Assessment, examples: Sequence[Example], asked: int) -> Iterator[str]:
    if result.folds < asked:
        yield f"there are only {result.folds} {result.folds_by}s, and so as many folds."
    if result.folds_by == "sentence":
        yield (
            "the folds are by sentence, which flatters the model if sentences share a document. "
            "In a table, name each row's document in a column headed `document`."
        )
    elif unnamed := sum(not each.document for each in examples):
        yield (
            f"verbs that name no document: {unnamed:,}. Each of their sentences counts as one, "
            "which flatters the model. Fill in the `document` of every row."
        )
    documents = defaultdict(list)
    for each in examples:
        documents[tuple(each.verb.sentence.words), each.verb.group.head].append(each.document)
    if repeated := sum(len(names) for names in documents.values() if len(set(names)) > 1):
        yield (
            f"verbs whose sentence recurs in another document: {repeated:,}. "
            "The model may have met them in training."
        )
