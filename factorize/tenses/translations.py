"""Which verb of a translation stands for each English verb."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from operator import call
from typing import Any, TypeVar

from factorize.tenses import OTHER, TargetLanguage, TargetVerb
from factorize.tenses.alignment import MAX_TOKENS, Alignment, align, stem
from factorize.tenses.czech import CzechVerb, czech_verbs

# `map`, or anything like it that spreads the calls over processes.
Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]

_TAGGED_AT_ONCE = 5000  # sentences; a worker should have more to do than to load the pipeline
_MIN_VOTES = 2
_FURTHEST_MOVE = 0.25  # of the sentence's length
_WIDEST_GAP = 10  # target tokens between the links on either side of a verb

Verb = TypeVar("Verb", bound=TargetVerb | CzechVerb)


@dataclass(frozen=True, slots=True)
class EnglishVerb:
    indices: tuple[int, ...]  # among the English tokens
    head: int


@dataclass(frozen=True, slots=True)
class SentencePair:
    english: Sequence[str]  # tokens, which may be escaped for Moses
    target: Sequence[str]
    verbs: Sequence[EnglishVerb]


def _searched(pair: SentencePair) -> Sequence[str]:
    """The target's tokens, unless there is no verb to match, or no links to match it by."""
    is_aligned = max(len(pair.english), len(pair.target)) <= MAX_TOKENS
    return pair.target if pair.verbs and is_aligned else ()


def translated_by(
    pairs: Sequence[SentencePair],
    language: TargetLanguage,
    workers_map: Mapper = map,
    learn_from: int | None = None,
) -> list[list[TargetVerb | None]]:
    """For each verb of each pair, the verb that translates it, if one can be told.

    Pairs without verbs help the alignment. `learn_from` is as in `align`. The result does not
    depend on `workers_map`.
    """
    language.load()
    searched = [_searched(pair) for pair in pairs if pair.verbs]
    sides = [(pair.english, pair.target) for pair in pairs]
    aligning = partial(align, sides, dictionary=list(language.dictionary()), learn_from=learn_from)
    tagging = [
        partial(language.verbs, searched[start : start + _TAGGED_AT_ONCE])
        for start in range(0, len(searched), _TAGGED_AT_ONCE)
    ]
    alignments, *tagged = workers_map(call, [aligning, *tagging])
    found = chain.from_iterable(tagged)
    return [
        match_tensed(pair, next(found), alignment, language) if pair.verbs else []
        for pair, alignment in zip(pairs, alignments, strict=True)
    ]


def czech_translations(
    pairs: Sequence[SentencePair], lexicon: dict[str, str | None]
) -> list[list[CzechVerb | None]]:
    """As `translated_by`, with a lexicon from `read_aspect_lexicon`."""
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


def match_tensed(
    pair: SentencePair,
    candidates: Sequence[TargetVerb],
    alignment: Alignment,
    language: TargetLanguage,
) -> list[TargetVerb | None]:
    """By links; failing that by the dictionary; failing that by place."""
    matches = match_verbs(pair.verbs, candidates, alignment)
    for number, verb in enumerate(pair.verbs if candidates else ()):
        free = [other for other in candidates if other.finite and other not in matches]
        if not (match := matches[number]):
            listed = _by_dictionary(pair, verb, free, language)
            matches[number] = listed or _by_place(verb, free, alignment)
        elif not match.finite and match.tense == OTHER:
            # In `a fini par accepter`, the tense is that of the verb before.
            governing = (v for v in free if 0 < match.indices[0] - v.indices[-1] <= 2)
            matches[number] = next(governing, match)
    return matches


@cache
def _known_stems(language: TargetLanguage) -> frozenset[tuple[str, str]]:
    return frozenset(language.dictionary())


def _by_dictionary(
    pair: SentencePair, verb: EnglishVerb, free: Sequence[TargetVerb], language: TargetLanguage
) -> TargetVerb | None:
    """The aligner dislikes a change of order, as from `Ann said` to `a déclaré Ann`."""
    english, place = stem(pair.english[verb.head]), verb.head / len(pair.english)
    known = [
        other
        for other in free
        if (english, stem(pair.target[other.indices[-1]])) in _known_stems(language)
        and abs(other.indices[-1] / len(pair.target) - place) <= _FURTHEST_MOVE
    ]
    return known[0] if len(known) == 1 else None


def _by_place(
    verb: EnglishVerb, free: Sequence[TargetVerb], alignment: Alignment
) -> TargetVerb | None:
    """A rare or freely translated verb has no links, but its neighbours' show where it went."""
    links = alignment.intersection()
    start = next((j for i, j in reversed(links) if i < verb.indices[0]), -1)
    end = next((j for i, j in links if i > verb.head), len(alignment.source_of))
    between = [other for other in free if start < other.indices[-1] < end]
    return between[0] if len(between) == 1 and end - start <= _WIDEST_GAP else None
