"""Annotated verbs from every kind of file that `train` and `cv` take."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from factorize.annotation.readers import TableColumns, read_annotation_table, read_jsonl
from factorize.annotation.records import Annotation, Example, examples_of
from factorize.annotation.standoff import read_standoff_corpus
from factorize.annotation.standoff_files import is_standoff_corpus
from factorize.classifier.features import Features
from factorize.corpus.lines import name_of
from factorize.errors import FactorizeError
from factorize.files import STANDARD_STREAM
from factorize.sheets.reading import is_sheet
from factorize.tables.reading import fold
from factorize.tagging import Tagger, load_tagger
from factorize.workflows.sheets import corrected_verbs

CorpusLabels = Literal["boundedness", "telicity"]


@dataclass(frozen=True)
class DataSettings:
    label_columns: tuple[str, ...] = ()
    corpus_labels: CorpusLabels = "boundedness"  # what to take from a stand-off corpus
    tagger: str = "builtin"
    tagger_model: str | None = None


@dataclass(frozen=True)
class Source:
    name: str
    verbs: int
    unlabelled: int  # left out
    not_simple_past: int  # to the finder; they are used all the same


@dataclass(frozen=True)
class TrainingData:
    examples: list[Example]
    sources: list[Source]

    @property
    def warnings(self) -> list[str]:
        notes = []
        for source in self.sources:
            if source.unlabelled:
                notes.append(
                    f"{source.name}: verbs left out for lack of a label: {source.unlabelled:,}."
                )
            if source.not_simple_past:
                notes.append(
                    f"{source.name}: verbs that are used, though `label` would not find them as "
                    f"Simple Past: {source.not_simple_past:,} of {source.verbs:,}."
                )
        return notes


def load_examples(
    paths: Sequence[Path], features: Features, settings: DataSettings
) -> TrainingData:
    """Read and tag the files, with a parse if the features need one."""
    tagger = load_tagger(settings.tagger, settings.tagger_model, parse=features.needs_parse)
    data = TrainingData([], [])
    for name, is_corpus, read in _sources(paths, settings, tagger):
        listed = list(read)
        annotations = [each for each in listed if each]
        examples = examples_of(annotations, tagger)
        if is_corpus and settings.corpus_labels == "boundedness":
            examples = [example for example in examples if example.is_simple_past]
        if not examples:
            raise FactorizeError(
                f"{name}: holds no labelled verb. Fill in labels, or leave it out."
            )
        _require_columns(name, examples, features.columns)
        missed = sum(not example.is_simple_past for example in examples)
        data.sources.append(Source(name, len(examples), len(listed) - len(annotations), missed))
        data.examples.extend(examples)
    return data


def _sources(
    paths: Sequence[Path], settings: DataSettings, tagger: Tagger
) -> Iterator[tuple[str, bool, Iterable[Annotation | None]]]:
    sheets, seen = [], set()
    for path in paths:
        if path.resolve() in seen:
            raise FactorizeError(f"{path}: this file is given twice. Name each one once.")
        seen.add(path.resolve())
        if is_standoff_corpus(path):
            yield str(path), True, _corpus_annotations(path, settings.corpus_labels)
        elif path == STANDARD_STREAM or {".jsonl", ".json"} & {s.lower() for s in path.suffixes}:
            yield name_of(path), False, read_jsonl(path)
        elif path.is_file() and is_sheet(path):  # a pipe can be read only once
            sheets.append(path)
        else:
            table = read_annotation_table(path, TableColumns(settings.label_columns), tagger)
            yield str(path), False, table
    if sheets:  # together, so that copies of one sheet vote
        verbs = [Annotation(v.tokens, v.indices, v.label) for v in corrected_verbs(sheets)]
        yield ", ".join(map(str, sheets)), False, verbs


def _corpus_annotations(path: Path, labels: CorpusLabels) -> Iterator[Annotation]:
    for verb in read_standoff_corpus(path):
        if label := verb.telicity if labels == "telicity" else verb.boundedness:
            tokens, position = verb.tokens_and_position()
            yield Annotation(tuple(tokens), (position,), label.upper(), verb.document)


def _require_columns(name: str, examples: Sequence[Example], columns: Sequence[str]) -> None:
    present = {heading for example in examples for heading in example.columns}
    for column in columns:
        if fold(column) not in present:
            raise FactorizeError(
                f"{name}: has no column {column!r} to use as a feature. Beside the sentence and "
                f"the label it has: {', '.join(sorted(present)) or 'none'}."
            )
