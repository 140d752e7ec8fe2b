"""Reading a test set and its translations, in a form that gives no system away."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sacremoses import MosesDetokenizer

from factorize.errors import FactorizeError
from factorize.evaluation.checks import check_outputs
from factorize.evaluation.references import without_missing_values
from factorize.evaluation.texts import Text
from factorize.evaluation.typography import comparison_form, plain_text
from factorize.forcing import refuse_unless_forced
from factorize.formats.language_identification import other_language
from factorize.formats.languages import base_language
from factorize.formats.lines import name_of
from factorize.formats.sentences import read_parallel
from factorize.formats.table_options import TableReading
from factorize.formats.wmt import Role
from factorize.labelling.factors.moses import looks_factored
from factorize.labelling.labeller import LabelSettings, labeller_for
from factorize.labelling.source_verbs import label_source
from factorize.labels import NULL, LabelledSentence
from factorize.options import Warn
from factorize.preparation.manifest import read_manifest
from factorize.sheets.settings import USUAL_LANGUAGE, ExportSettings
from factorize.tenses.meanings import whole_label_set
from factorize.text.escaping import split_tokens
from factorize.text.preprocessed import looks_lowercased, looks_tokenized

_MOSES_UNKNOWN = "UNK"
_PLAIN_MARKS = str.maketrans(dict.fromkeys("‐‑‒–—―−", "-") | {"…": "..."})


@dataclass(frozen=True)
class Segment:
    """One line of the test set."""

    number: int  # from 1
    labelled: LabelledSentence
    source: str
    reference: str
    outputs: dict[str, str]  # by system


@dataclass(frozen=True)
class SegmentSet:
    segments: list[Segment]
    labels: list[str]  # all that its verbs could have
    language: str  # of the translations
    forced: list[str]  # the faults that --force passed over
    columns: dict[str, list[str]]  # those that were read, of each file that is a table


def read_segments(settings: ExportSettings, warn: Warn) -> SegmentSet:
    tables = TableReading(settings)
    source, *translations = _read_texts(settings, tables, warn)
    language = settings.language or _language_of(translations[0])
    labelling = LabelSettings(settings.tagger, settings.tagger_model, settings.models)
    labelled = label_source(source.lines, source.name, labelling)
    forced = []
    if any(map(looks_factored, source.lines)):
        found = {verb.label for sentence in labelled for verb in sentence.verbs} - {NULL}
        labels = whole_label_set(found, language)
        english = Text(source.name, [" ".join(sentence.tokens) for sentence in labelled])
    else:
        labels, english = sorted(labeller_for(labelling).models[0].labels), source
        if settings.questions == "paper" and not settings.models:
            fault = _prepared_with_other_labels(settings.source, labels)
            forced += refuse_unless_forced([fault], settings.force, warn)

    reference, *outputs = (_without_factors(text, labels) for text in translations)
    reference = without_missing_values(reference)
    shifted: set[int] = set()
    forced += check_outputs(
        [reference],
        outputs,
        source=english,
        force=settings.force,
        warn=warn,
        leave_out=shifted.update,
    )
    references, system_lines = reference.lines, [output.lines for output in outputs]
    if settings.questions == "errors":  # the reference hides among the systems
        references, *system_lines = _written_alike([references, *system_lines], language)
    else:
        system_lines = _written_alike(system_lines, language)
    by_system = (
        dict(zip(settings.systems, row, strict=True)) for row in zip(*system_lines, strict=True)
    )
    rows = zip(labelled, source.lines, references, by_system, strict=True)
    segments = [Segment(index + 1, *row) for index, row in enumerate(rows) if index not in shifted]
    return SegmentSet(segments, labels, language, forced, tables.columns)


def _language_of(reference: Text) -> str:
    return other_language(reference.lines, USUAL_LANGUAGE) or USUAL_LANGUAGE


def _read_texts(settings: ExportSettings, tables: TableReading, warn: Warn) -> list[Text]:
    """Read the source, the reference, and each system's translation."""
    files: list[tuple[Path, Role]] = [
        (settings.source, "source"),
        (settings.reference, "reference"),
    ]
    files += [(path, "translation") for path in settings.systems.values()]
    language = settings.language or USUAL_LANGUAGE
    rows = list(
        read_parallel(files, language=language, field=settings.field, tables=tables, warn=warn)
    )
    return [Text(name_of(path), [row[n] for row in rows]) for n, (path, _) in enumerate(files)]


def _prepared_with_other_labels(source: Path, labels: Sequence[str]) -> str | None:
    """Object if a plain source comes from a prepared folder whose systems read other labels."""
    try:
        manifest = read_manifest(source.parent)
    except FactorizeError:
        return None  # most folders have no manifest
    prepared = sorted(manifest.label_sets[0])
    if source.name not in manifest.files or not prepared or prepared == labels:
        return None
    return (
        f"{name_of(source)}: the sheet would label it {', '.join(labels)}, but its folder was "
        f"prepared with {', '.join(prepared)}. Give the factored file, or name a --model."
    )


def _without_factors(text: Text, labels: Sequence[str]) -> Text:
    """Remove the factors that a decoder leaves on the words that it does not know."""
    known = "|".join(map(re.escape, [NULL, _MOSES_UNKNOWN, *labels]))
    factor = re.compile(rf"(?<=\S)\|(?:{known})(?!\w)")
    return Text(text.name, [factor.sub("", line) for line in text.lines])


def _written_alike(outputs: Sequence[Sequence[str]], language: str) -> list[Sequence[str]]:
    """Give all outputs one tokenisation, case and typography, since each would betray a system."""
    if any(map(looks_tokenized, outputs)):
        detokenize = MosesDetokenizer(base_language(language)).detokenize
        outputs = [[detokenize(split_tokens(line)) for line in lines] for lines in outputs]
    if any(map(looks_lowercased, outputs)):
        outputs = [[line.lower() for line in lines] for lines in outputs]
    rows = map(_with_one_spelling, zip(*outputs, strict=True))
    return list(zip(*rows, strict=True)) or list(outputs)


def _with_one_spelling(translations: Sequence[str]) -> list[str]:
    """Make equal the translations of a sentence that differ only in their typography."""
    spellings: dict[str, str] = {}
    plain = (plain_text(each).translate(_PLAIN_MARKS) for each in translations)
    return [spellings.setdefault(comparison_form(each), each) for each in plain]
