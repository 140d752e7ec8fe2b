"""Which French or Czech verb translates each English verb."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar

from factorize.bitext.alignment import MAX_TOKENS, Alignment, align, stem
from factorize.bitext.czech import CzechVerb, czech_verbs
from factorize.bitext.french import OTHER, FrenchVerb, french_pipeline, french_verbs
from factorize.corpus.lines import read_lines

DICTIONARY = Path(__file__).with_name("english-french.tsv.gz")
_MIN_VOTES = 2
_FURTHEST_MOVE = 0.25  # of the sentence's length
_WIDEST_GAP = 10  # French tokens between the links on either side of a verb

Verb = TypeVar("Verb", bound=FrenchVerb | CzechVerb)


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


def _searched(pair: SentencePair) -> Sequence[str]:
    """The target's tokens, unless there is no verb to match, or no links to match it by."""
    is_aligned = max(len(pair.english), len(pair.target)) <= MAX_TOKENS
    return pair.target if pair.verbs and is_aligned else ()


def french_translations(
    pairs: Sequence[SentencePair], alignments: Sequence[Alignment] | None = None
) -> list[list[FrenchVerb | None]]:
    """For each verb of each pair, the French verb that translates it, if one can be told.

    Pairs without verbs cost little, and help the alignment.
    """
    french_pipeline()  # if it is missing, say so before the slow part
    if alignments is None:
        alignments = align([(p.english, p.target) for p in pairs], dictionary=french_dictionary())
    found = iter(french_verbs([_searched(pair) for pair in pairs if pair.verbs]))
    return [
        match_french(pair, next(found), alignment) if pair.verbs else []
        for pair, alignment in zip(pairs, alignments, strict=True)
    ]


def czech_translations(
    pairs: Sequence[SentencePair], lexicon: dict[str, str | None]
) -> list[list[CzechVerb | None]]:
    """As `french_translations`, with a lexicon from `read_aspect_lexicon`."""
    found = czech_verbs(list(map(_searched, pairs)), lexicon)
    alignments = align([(pair.english, pair.target) for pair in pairs])
    return [
        # `byl` in `byl přijat` is an auxiliary, so only the English main verb may choose.
        match_verbs([EnglishVerb((v.head,), v.head) for v in pair.verbs], candidates, alignment)
        for pair, candidates, alignment in zip(pairs, found, alignments, strict=True)
    ]


def match_verbs(
    verbs: Sequence[EnglishVerb], candidates: Sequence[Verb], alignment: Alignment
) -> list[Verb | None]:
    """Pair verbs off one to one, those with most links first. A main verb's links count twice."""
    votes = {
        (number, choice): _votes((*verb.indices, verb.head), other.indices, alignment)
        for number, verb in enumerate(verbs)
        for choice, other in enumerate(candidates)
    }
    matches: list[Verb | None] = [None] * len(verbs)
    for number, choice in sorted(votes, key=votes.__getitem__, reverse=True):
        if votes[number, choice] < _MIN_VOTES:
            break
        if matches[number] is None and candidates[choice] not in matches:
            matches[number] = candidates[choice]
    return matches


def _votes(english: Sequence[int], target: Sequence[int], alignment: Alignment) -> int:
    return sum(alignment.votes(i, j) for i in english for j in target)


def match_french(
    pair: SentencePair, candidates: Sequence[FrenchVerb], alignment: Alignment
) -> list[FrenchVerb | None]:
    """By links; failing that by the dictionary; failing that by place."""
    matches = match_verbs(pair.verbs, candidates, alignment)
    for number, verb in enumerate(pair.verbs if candidates else ()):
        free = [other for other in candidates if other.finite and other not in matches]
        if not (match := matches[number]):
            matches[number] = _by_dictionary(pair, verb, free) or _by_place(verb, free, alignment)
        elif not match.finite and match.tense == OTHER:
            # In `a fini par accepter`, the tense is that of the verb before.
            governing = (v for v in free if 0 < match.indices[0] - v.indices[-1] <= 2)
            matches[number] = next(governing, match)
    return matches


@cache
def _known_stems() -> frozenset[tuple[str, str]]:
    return frozenset(french_dictionary())


def _by_dictionary(
    pair: SentencePair, verb: EnglishVerb, free: Sequence[FrenchVerb]
) -> FrenchVerb | None:
    """The aligner dislikes a change of order, as from `Ann said` to `a déclaré Ann`."""
    english, place = stem(pair.english[verb.head]), verb.head / len(pair.english)
    known = [
        other
        for other in free
        if (english, stem(pair.target[other.indices[-1]])) in _known_stems()
        and abs(other.indices[-1] / len(pair.target) - place) <= _FURTHEST_MOVE
    ]
    return known[0] if len(known) == 1 else None


def _by_place(
    verb: EnglishVerb, free: Sequence[FrenchVerb], alignment: Alignment
) -> FrenchVerb | None:
    """A rare or freely translated verb has no links, but its neighbours' show where it went."""
    links = alignment.intersection()
    start = next((j for i, j in reversed(links) if i < verb.indices[0]), -1)
    end = next((j for i, j in links if i > verb.head), len(alignment.source_of))
    between = [other for other in free if start < other.indices[-1] < end]
    return between[0] if len(between) == 1 and end - start <= _WIDEST_GAP else None
