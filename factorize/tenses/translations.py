"""Which verb of a translation stands for each English verb."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain, product
from operator import call
from typing import Any

from factorize.tenses import TargetLanguage, TargetVerb
from factorize.tenses.alignment import MAX_TOKENS, Alignment, align
from factorize.tenses.czech import CzechVerb, czech_verbs
from factorize.tenses.matching import AlignedPair, EnglishVerb, SentencePair

# `map`, or anything like it that spreads the calls over processes.
Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]

_TAGGED_AT_ONCE = 5000  # sentences; a worker should have more to do than to load the pipeline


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
    aligned = aligned_pairs(pairs, language, workers_map, learn_from)
    return [each.matches() for each in aligned]


def aligned_pairs(
    pairs: Sequence[SentencePair],
    language: TargetLanguage,
    workers_map: Mapper = map,
    learn_from: int | None = None,
) -> list[AlignedPair]:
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
        AlignedPair(pair, next(found) if pair.verbs else [], alignment, language)
        for pair, alignment in zip(pairs, alignments, strict=True)
    ]


def czech_translations(
    pairs: Sequence[SentencePair], lexicon: dict[str, str | None]
) -> list[list[CzechVerb | None]]:
    """As `translated_by`, with a lexicon from `read_aspect_lexicon`, and by links alone."""
    found = czech_verbs(list(map(_searched, pairs)), lexicon)
    alignments = align([(pair.english, pair.target) for pair in pairs])
    return [
        _linked_verbs(pair.verbs, candidates, alignment)
        for pair, candidates, alignment in zip(pairs, found, alignments, strict=True)
    ]


def _linked_verbs(
    verbs: Sequence[EnglishVerb], candidates: Sequence[CzechVerb], alignment: Alignment
) -> list[CzechVerb | None]:
    """Pair verbs off one to one, those linked both ways first.

    `byl` in `byl přijat` is an auxiliary, so only the English main verb may choose.
    """
    matches: list[CzechVerb | None] = [None] * len(verbs)
    for votes, (number, verb), other in product((2, 1), enumerate(verbs), candidates):
        is_free = matches[number] is None and other not in matches
        if is_free and alignment.votes(verb.head, other.indices[0]) == votes:
            matches[number] = other
    return matches
