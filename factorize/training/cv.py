"""`cv`: from annotated files to the figures of a cross-validation."""

from collections.abc import Sequence

from factorize.errors import FactorizeError
from factorize.forcing import refuse_unless_forced
from factorize.formats.files import refuse_overwriting, safe_outputs
from factorize.jobs.progress import Progress, no_progress
from factorize.labelling.annotations.records import Example
from factorize.labelling.classifier.features import COLUMN_PREFIX, DEFAULT_FEATURES, Features
from factorize.labelling.classifier.training import FitSettings
from factorize.options import Warn
from factorize.training.ablation import ablation_plot
from factorize.training.assessment import Assessment, assess
from factorize.training.data import load_examples
from factorize.training.settings import CvSettings

ORACLE = "oracle"


def cross_validate_files(
    settings: CvSettings, warn: Warn, progress: Progress = no_progress
) -> Assessment:
    plot = settings.plot
    refuse_overwriting([plot], settings.data)
    names = settings.features or DEFAULT_FEATURES
    # The plot is opened first, so that a fault there is known before the slow part.
    with safe_outputs(*([plot] if plot else [])) as images:
        named = Features([name for name in (*names, *settings.against) if name != ORACLE])
        examples, by_source = load_examples(settings, named, warn)
        refuse_unless_forced(map(_unnamed_documents, by_source.values()), settings.force, warn)
        examples = _in_one_document_each(examples, warn)
        assessment = assess(
            examples,
            FitSettings(_with_oracle(names, examples), settings.c or 1.0),
            fold_count=settings.folds,
            against=_with_oracle(settings.against, examples),
            with_ablation=settings.ablate or plot is not None,
            tune=settings.c is None,
            progress=progress,
        )
        if plot:
            images[0].write(ablation_plot(assessment.ablation, plot.suffix.lower()[1:]))
    return assessment


def _unnamed_documents(examples: Sequence[Example]) -> str | None:
    unnamed = [example for example in examples if not example.document]
    if len(unnamed) in (0, len(examples)):
        return None
    return (
        f"{unnamed[0].place}: {len(unnamed):,} verbs name no document, though others "
        "do. A document could then be in both training and test. Fill in each row's `document`."
    )


def _in_one_document_each(examples: Sequence[Example], warn: Warn) -> list[Example]:
    """Leave out the sentences that an earlier document has, as training would have met them."""
    first_document: dict[tuple[str, ...], str] = {}
    kept = []
    for example in examples:
        sentence = tuple(example.verb.sentence.words)
        if first_document.setdefault(sentence, example.document) == example.document:
            kept.append(example)
    if repeated := len(examples) - len(kept):
        warn(f"verbs left out, as an earlier document has their sentence: {repeated:,}.")
    return kept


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
