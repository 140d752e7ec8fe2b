"""Annotated verbs from every kind of file that `train`, `cv` and `assess` take."""

import filecmp
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import combinations
from pathlib import Path
from statistics import multimode

from factorize.errors import FactorizeError
from factorize.forcing import refuse_unless_forced
from factorize.formats.files import STANDARD_STREAM
from factorize.formats.lines import name_of
from factorize.formats.tables import fold
from factorize.jobs.progress import Progress, no_progress
from factorize.labelling.annotations.readers import read_annotation_table, read_jsonl
from factorize.labelling.annotations.records import Annotation, Example, examples_of
from factorize.labelling.classifier.features import Features
from factorize.labelling.tagging import Tagger, load_tagger
from factorize.labels import BOUNDED, UNBOUNDED
from factorize.options import Warn
from factorize.sheets.filled import read_evaluations, refuse_repeated_files
from factorize.sheets.reading import is_sheet
from factorize.sheets.scoring import corrected_verbs
from factorize.sheets.settings import ScoreSettings
from factorize.training.settings import CorpusLabels, DataSettings
from factorize.training.standoff import STATIVE, is_standoff_corpus, read_standoff_corpus

# A label with fewer verbs than this may be a slip.
RARE_LABEL = 5


def load_examples(
    settings: DataSettings, features: Features, warn: Warn
) -> tuple[list[Example], dict[str, list[Example]]]:
    """Read and tag the files, with a parse if the features need one.

    Give the verbs after their annotators' vote, and each file's own.
    """
    refuse_copies(settings.data, settings.force, warn)
    features.load()
    tagger = load_tagger(settings.tagger, settings.tagger_model, parse=features.needs_parse)
    by_source = {}
    for name, is_corpus, read in _sources(settings, tagger, warn):
        listed = list(read)
        examples = examples_of([each for each in listed if each], tagger)
        if is_corpus and settings.corpus_labels == "boundedness":
            examples = [example for example in examples if example.is_simple_past]
        if not examples:
            raise FactorizeError(f"{name}: holds no labelled verb. Fill in some, or leave it out.")
        _require_columns(name, examples, features.columns)
        if unlabelled := listed.count(None):
            warn(f"{name}: verbs left out for lack of a label: {unlabelled:,}.")
        if missed := sum(not example.is_simple_past for example in examples):
            warn(
                f"{name}: verbs that are used, though `label` would not find them as Simple Past: "
                f"{missed:,} of {len(examples):,}."
            )
        by_source[name] = examples
    examples = [example for source_examples in by_source.values() for example in source_examples]
    refuse_unless_forced(_misspelt_labels(examples), settings.force, warn)
    return _one_vote_a_verb(examples, warn), by_source


def feature_rows(
    examples: Sequence[Example], features: Features, progress: Progress = no_progress
) -> list[list[str]]:
    """Extract each example's features. Only an encoder is slow enough to show its progress."""
    verbs, columns = [each.verb for each in examples], [each.columns for each in examples]
    with (progress if features.needs_encoder else no_progress)("Encoding", len(verbs)) as advance:
        return features.rows(verbs, columns, advance)


def refuse_copies(paths: Sequence[Path], force: bool, warn: Warn) -> None:
    """Refuse two files with the same bytes, which would give one annotator two votes."""
    refuse_repeated_files(paths)
    faults = (
        f"{second}: this is a copy of {first}. Give one file for each annotator."
        for first, second in combinations(filter(Path.is_file, paths), 2)
        if filecmp.cmp(first, second, shallow=False)
    )
    refuse_unless_forced(faults, force, warn)


def _misspelt_labels(examples: Sequence[Example]) -> Iterator[str]:
    """Object to a rare label that resembles a commoner one, or strays among the two aspects."""
    verbs = Counter(sorted(example.label for example in examples))
    common = {label for label, count in verbs.items() if count >= RARE_LABEL}
    for label in sorted(verbs.keys() - common):
        commoner = [other for other in verbs if verbs[other] > verbs[label]]
        # BOUNDED and UNBOUNDED are 0.88 alike.
        if common == {BOUNDED, UNBOUNDED} or get_close_matches(label, commoner, cutoff=0.9):
            yield (
                f"the label {label} has only {verbs[label]} of the {len(examples):,} verbs"
                f"{first_place(label, examples)}. Correct it if it is misspelt, or empty the cell."
            )


def first_place(label: str, examples: Sequence[Example]) -> str:
    place = next(example.place for example in examples if example.label == label)
    return f", first at {place}" if place else ""


def _one_vote_a_verb(examples: Sequence[Example], warn: Warn) -> list[Example]:
    """Join the copies of a verb into one with the majority's label. A tie is left out.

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
    if not voted:
        raise FactorizeError("the annotators disagree on every verb. Settle their labels first.")
    if tied := len(copies) - len(voted):
        warn(f"verbs left out, as the annotators' votes are tied: {tied:,}.")
    return voted


def _sources(
    settings: DataSettings, tagger: Tagger, warn: Warn
) -> Iterator[tuple[str, bool, Iterable[Annotation | None]]]:
    """Give each source's name, whether it is a stand-off corpus, and its verbs."""
    sheets = []
    for path in settings.data:
        if is_standoff_corpus(path):
            yield str(path), True, _corpus_annotations(path, settings.corpus_labels)
        elif path == STANDARD_STREAM or {".jsonl", ".json"} & {s.lower() for s in path.suffixes}:
            yield name_of(path), False, read_jsonl(path)
        elif path.is_file() and is_sheet(path):  # a pipe can be read only once
            sheets.append(path)
        else:
            table = read_annotation_table(path, settings.label_column, tagger)
            yield str(path), False, table
    if sheets:  # together, so that copies of one sheet vote
        scoring = ScoreSettings(sheets=tuple(sheets), force=settings.force)
        verbs = [verb for each in read_evaluations(scoring, warn) for verb in corrected_verbs(each)]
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
