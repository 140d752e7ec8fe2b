"""Drawing a seeded sample of a factored corpus, for a person to look at."""

import heapq
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path
from typing import Any

from factorize.errors import FactorizeError
from factorize.formats.lines import name_of, read_aligned, read_lines
from factorize.labelling.factors.moses import looks_factored, split_factors
from factorize.labelling.source_verbs import label_source
from factorize.labelling.tagging.verb_forms import past_lemma
from factorize.labels import NULL
from factorize.preparation.manifest import (
    SOURCE_LANGUAGE,
    DroppedPair,
    Layout,
    read_dropped,
    read_manifest,
)

ALL_REASONS = "all"
# The tagger is too slow to find the lemmas of a whole corpus. So the word forms choose this many
# lines for each one asked for, and it reads only those.
_CANDIDATES_PER_LINE = 100


@dataclass(frozen=True)
class SampledLine:
    number: int
    factored: str
    target: str | None  # in a prepared folder


@dataclass(frozen=True)
class Sample:
    file: str
    lines: list[SampledLine]
    lines_read: int
    labels: list[str]  # all that the file has


def sample_corpus(
    path: Path, *, split: str, size: int, seed: int, label: str | None, lemma: str | None
) -> Sample:
    """Draw lines that have a labelled verb, from a factored file or a prepared folder's split."""
    file, pairs = _open(path, split)
    label, lemma = label and label.upper(), lemma and lemma.lower()
    seen: set[str] = set()
    lines_read = 0

    def candidates() -> Iterator[SampledLine]:
        nonlocal lines_read
        for lines_read, (line, target) in enumerate(pairs, 1):
            labelled = _labelled_words(line, f"{file}:{lines_read}")
            seen.update(factor for _, factor in labelled)
            if any(_may_match(word, factor, label, lemma) for word, factor in labelled):
                yield SampledLine(lines_read, line, target)

    chance = random.Random(seed)
    wanted = size * _CANDIDATES_PER_LINE if lemma else size
    drawn = heapq.nsmallest(wanted, candidates(), key=lambda line: chance.random())
    if label and label not in seen:
        known = ", ".join(sorted(seen)) or "none"
        raise FactorizeError(f"{file}: no word has the label {label}. Its labels are: {known}.")
    if lemma:
        sentences = label_source([line.factored for line in drawn], file)
        drawn = [
            line
            for line, sentence in zip(drawn, sentences, strict=True)
            if any(verb.lemma == lemma for verb in sentence.verbs)
        ]
    return Sample(
        file, sorted(drawn[:size], key=lambda line: line.number), lines_read, sorted(seen)
    )


def sample_dropped(
    folder: Path, reason: str, *, size: int, seed: int
) -> dict[str, tuple[int, list[DroppedPair]]]:
    """For one reason or for all, give the number of pairs dropped and a sample of them."""
    if not folder.is_dir():
        raise FactorizeError(f"{folder}: --dropped needs the folder that `prepare` wrote.")
    counts = Counter(read_manifest(folder).dropped)
    reason = reason.lower().replace("-", "_").replace(" ", "_")
    if reason != ALL_REASONS and reason not in counts:
        known = ", ".join(+counts) or "none"
        raise FactorizeError(
            f"{folder}: no pair was dropped as {reason!r}. Its reasons are: {known}."
        )
    pairs = read_dropped(folder)
    samples = {}
    for name in +counts if reason == ALL_REASONS else [reason]:
        of_reason = [pair for pair in pairs if pair.reason == name]
        drawn = random.Random(seed).sample(of_reason, min(size, len(of_reason)))
        samples[name] = counts[name], sorted(drawn, key=lambda pair: (pair.corpus, pair.line))
    return samples


def _open(path: Path, split: str) -> tuple[str, Iterable[Sequence[Any]]]:
    """Give the factored file's name, and its lines, each with its translation if there is one."""
    if not path.is_dir():
        return name_of(path), zip(read_lines(path), repeat(None))
    manifest = read_manifest(path)
    layout = Layout(path, manifest.target_language)
    factored = layout.factored(split, SOURCE_LANGUAGE)
    if not manifest.models:
        raise FactorizeError(f"{path}: it was prepared without labels. Only --dropped works here.")
    return str(factored), read_aligned(factored, layout.plain(split, manifest.target_language))


def _labelled_words(line: str, place: str) -> list[tuple[str, str]]:
    """List each word that has a label, with it."""
    if line.count("|") == line.count(f"|{NULL}") and ("|" in line or not line.strip()):
        return []  # most lines, and quickly
    words, factors = split_factors(line)
    if not all(factors) or not (len(words) < 3 or looks_factored(line)):
        raise FactorizeError(
            f"{place}: this line is not word|FACTOR text. Give what `factorize label` wrote, "
            "in the format moses."
        )
    return [
        (word.lower(), factor.upper())
        for word, of_word in zip(words, factors, strict=True)
        for factor in of_word
        if factor != NULL
    ]


def _may_match(word: str, factor: str, label: str | None, lemma: str | None) -> bool:
    if label and factor != label:
        return False
    # Moses cuts "wasn't" into "wasn" and "'t".
    return not lemma or lemma in (word, past_lemma(word), past_lemma(word.removesuffix("n")))
