"""`assess`: from annotated files to the figures of trained models."""

from collections.abc import Mapping, Sequence

from factorize.errors import FactorizeError
from factorize.forcing import refuse_unless_forced
from factorize.jobs.progress import Progress, no_progress
from factorize.labelling.annotations.records import Example
from factorize.labelling.classifier.cross_validation import pick
from factorize.labelling.classifier.features import Features
from factorize.labelling.classifier.model import SHIPPED_MODEL, AspectModel
from factorize.options import Warn
from factorize.training.assessment import ModelScores, score_models
from factorize.training.data import feature_rows, load_examples
from factorize.training.overlap import unseen_by
from factorize.training.settings import AssessSettings
from factorize.training.tuning import Rows


def assess_files(
    settings: AssessSettings, warn: Warn, progress: Progress = no_progress
) -> ModelScores:
    folders = {str(name): name for name in settings.model} or {SHIPPED_MODEL.name: SHIPPED_MODEL}
    models = {name: AspectModel.load(folder) for name, folder in folders.items()}
    needed = Features([name for model in models.values() for name in model.features.names])
    examples, _ = load_examples(settings, needed, warn)
    for name, model in models.items():
        _check_labels(examples, model, name, warn)
    examples = _without_training_sentences(examples, models, settings.force, warn)
    rows: dict[tuple[str, ...], Rows] = {}  # shared by the models that read the same features
    predicted = {}
    for name, model in models.items():
        if model.features.names not in rows:
            rows[model.features.names] = feature_rows(examples, model.features, progress)
        predicted[name] = [model.decide(row).label for row in rows[model.features.names]]
    return score_models(examples, predicted)


def _check_labels(examples: Sequence[Example], model: AspectModel, name: str, warn: Warn) -> None:
    """Count the labels that the model cannot give, and refuse data that has mostly those."""
    foreign = [each.label for each in examples if each.label not in model.labels]
    listed = ", ".join(sorted(set(foreign))[:5])
    if 2 * len(foreign) > len(examples):
        raise FactorizeError(
            f"{name} has the labels {', '.join(model.labels)}, and the data has {listed}. "
            "Name another --model, or choose the labels with --label-column or --corpus-labels."
        )
    if foreign:
        warn(f"{name} never gives {listed}. Verbs that it therefore gets wrong: {len(foreign):,}.")


def _without_training_sentences(
    examples: list[Example], models: Mapping[str, AspectModel], force: bool, warn: Warn
) -> list[Example]:
    unseen = unseen_by(list(models.values()), examples)
    if 2 * len(unseen) < len(examples):
        trained = [n for n, m in models.items() if len(unseen_by([m], examples)) < len(examples)]
        fault = (
            f"{' and '.join(trained)} learnt from many of these sentences, which flatters a score. "
            "Test on a table that was drawn apart, with `sheet new --exclude`."
        )
        refuse_unless_forced([fault], force, warn)
        return examples
    if seen := len(examples) - len(unseen):
        warn(f"verbs left out, as a model was trained on their sentences: {seen:,}.")
    return pick(examples, unseen)
