"""Which French or Czech verb translates each English verb."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from factorize.bitext.alignment import Alignment, align
from factorize.bitext.czech import CzechVerb, czech_verbs
from factorize.bitext.french import FrenchVerb, french_pipeline, french_verbs
from factorize.corpus.lines import read_lines

DICTIONARY = Path(__file__).with_name("english-french.tsv.gz")

Verb = TypeVar("Verb", FrenchVerb, CzechVerb)


@dataclass(frozen=True, slots=True)
class EnglishVerb:
    indices: tuple[int, ...]  # among the English tokens
    head: int


@dataclass(frozen=True, slots=True)
class SentencePair:
    english: Sequence[str]  # tokens, which may be escaped for Moses
    target: Sequence[str]
    verbs: Sequence[EnglishVerb]


def french_dictionary() -> Iterator[tuple[str, str]]:
    """Pairs of stems from Europarl, each repeated by its weight, for `align`."""
    for line in read_lines(DICTIONARY):
        english, french, weight = line.split("\t")
        yield from [(english, french)] * int(weight)


def french_translations(
    pairs: Sequence[SentencePair], alignments: Sequence[Alignment] | None = None
) -> list[list[FrenchVerb | None]]:
    """For each verb of each pair, the French verb that translates it, if one can be told.

    Pairs without verbs cost little, and help the alignment.
    """
    french_pipeline()  # if it is missing, say so before the slow part
    if alignments is None:
        alignments = align([(p.english, p.target) for p in pairs], dictionary=french_dictionary())
    found = iter(french_verbs([pair.target for pair in pairs if pair.verbs]))
    return [
        match_verbs(pair.verbs, next(found), alignment) if pair.verbs else []
        for pair, alignment in zip(pairs, alignments, strict=True)
    ]


def czech_translations(
    pairs: Sequence[SentencePair], lexicon: dict[str, str | None]
) -> list[list[CzechVerb | None]]:
    """As `french_translations`, with a lexicon from `read_aspect_lexicon`."""
    found = czech_verbs([pair.target if pair.verbs else () for pair in pairs], lexicon)
    alignments = align([(pair.english, pair.target) for pair in pairs])
    return [
        # `byl` in `byl přijat` is an auxiliary, so only the English main verb may choose.
        match_verbs([EnglishVerb((v.head,), v.head) for v in pair.verbs], candidates, alignment)
        for pair, candidates, alignment in zip(pairs, found, alignments, strict=True)
    ]


def match_verbs(
    verbs: Sequence[EnglishVerb], candidates: Sequence[Verb], alignment: Alignment
) -> list[Verb | None]:
    """Give each English verb the candidate with most links, the main verb's counting double."""
    matches: list[Verb | None] = []
    for verb in verbs:
        scores = [
            sum(alignment.votes(i, j) for i in (*verb.indices, verb.head) for j in other.indices)
            for other in candidates
        ]
        best = max(scores, default=0)
        matches.append(candidates[scores.index(best)] if best >= 2 else None)
    return matches
