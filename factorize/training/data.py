"""Annotated verbs from every kind of file that `train`, `cv` and `assess` take."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import multimode
from typing import Literal, get_args

from factorize.errors import FactorizeError
from factorize.formats.files import STANDARD_STREAM
from factorize.formats.lines import name_of
from factorize.formats.tables import fold
from factorize.labelling.annotations.readers import read_annotation_table, read_jsonl
from factorize.labelling.annotations.records import Annotation, Example, examples_of
from factorize.labelling.classifier.features import Features
from factorize.labelling.tagging import Tagger, load_tagger
from factorize.sheets.filled import read_evaluations
from factorize.sheets.reading import is_sheet
from factorize.sheets.scoring import corrected_verbs
from factorize.sheets.settings import ScoreSettings
from factorize.training.standoff import STATIVE, is_standoff_corpus, read_standoff_corpus

CorpusLabels = Literal["boundedness", "telicity", "lexical-aspect"]


@dataclass(frozen=True)
class DataSettings:
    label_columns: tuple[str, ...] = ()
    corpus_labels: CorpusLabels = "boundedness"  # what to take from a stand-off corpus
    tagger: str = "builtin"
    tagger_model: str | None = None

    def __post_init__(self) -> None:
        if self.corpus_labels not in (choices := get_args(CorpusLabels)):
            raise FactorizeError(f"--corpus-labels takes {' or '.join(choices)}.")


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
    tied: int = 0  # verbs left out, as copies of a table give no label a majority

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
        if self.tied:
            notes.append(f"verbs left out, as the annotators' votes are tied: {self.tied:,}.")
        return notes


def load_examples(
    paths: Sequence[Path], features: Features, settings: DataSettings
) -> TrainingData:
    """Read and tag the files, with a parse if the features need one."""
    features.load()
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
    examples, tied = _one_vote_a_verb(data.examples)
    if not examples:
        raise FactorizeError("the annotators disagree on every verb. Settle their labels first.")
    return TrainingData(examples, data.sources, tied)


def _one_vote_a_verb(examples: Sequence[Example]) -> tuple[list[Example], int]:
    """Join the copies of a verb into one with the majority's label, and count the ties.

    Copies are known by the line number that `sheet new` writes beside a sentence.
    """
    copies: dict[object, list[Example]] = defaultdict(list)
    for number, each in enumerate(examples):
        if line := each.columns.get("line"):
            words = tuple(each.verb.sentence.words)
            copies[line, each.document, words, each.verb.group.head].append(each)
        else:
            copies[number].append(each)
    voted = []
    for same in copies.values():
        commonest = multimode(each.label for each in same)
        if len(commonest) == 1:
            voted.append(replace(same[0], label=commonest[0]))
    return voted, len(copies) - len(voted)


def _sources(
    paths: Sequence[Path], settings: DataSettings, tagger: Tagger
) -> Iterator[tuple[str, bool, Iterable[Annotation | None]]]:
    """Give each source's name, whether it is a stand-off corpus, and its verbs."""
    sheets, seen = [], set()
    for path in paths:
        if os.path.realpath(path) in seen:
            raise FactorizeError(f"{path}: this file is given twice. Name each one once.")
        seen.add(os.path.realpath(path))
        if is_standoff_corpus(path):
            yield str(path), True, _corpus_annotations(path, settings.corpus_labels)
        elif path == STANDARD_STREAM or {".jsonl", ".json"} & {s.lower() for s in path.suffixes}:
            yield name_of(path), False, read_jsonl(path)
        elif path.is_file() and is_sheet(path):  # a pipe can be read only once
            sheets.append(path)
        else:
            table = read_annotation_table(path, settings.label_columns, tagger)
            yield str(path), False, table
    if sheets:  # together, so that copies of one sheet vote
        evaluations = read_evaluations(ScoreSettings(sheets=tuple(sheets)), print)
        verbs = [verb for each in evaluations for verb in corrected_verbs(each)]
        yield ", ".join(map(str, sheets)), False, verbs


def _corpus_annotations(path: Path, labels: CorpusLabels) -> Iterator[Annotation]:
    for verb in read_standoff_corpus(path):
        label = verb.boundedness if labels == "boundedness" else verb.telicity
        if labels == "lexical-aspect" and verb.aspectual_class == STATIVE:
            label = STATIVE
        if label:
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
