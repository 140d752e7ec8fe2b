"""Removing duplicates and drawing the splits, from keys alone.

The functions change an array of decisions in place. A pair stays TRAIN until one of them takes it.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from factorize.errors import FactorizeError
from factorize.options import option_name
from factorize.preparation.cleaning import Decision, Decisions, Keys, Mask, keys_of

# Says which of the pairs in a mask have a Simple Past verb, with an answer for each of those.
SimplePastTest = Callable[[Mask], Mask]
# About one sentence in five has one, so this many for each that is wanted is often enough.
_TAGGED_FOR_EACH_WANTED = 6


@dataclass(frozen=True)
class Sizes:
    tune: int
    test: int
    train: int | None  # None keeps all


def drop_duplicates(decisions: Decisions, pairs: Keys) -> None:
    """Drop every copy of a pair but the first, unless it is dropped already."""
    order = np.argsort(pairs, kind="stable")
    ordered = pairs[order]
    copies = order[1:][ordered[1:] == ordered[:-1]]
    decisions[copies[decisions[copies] == Decision.TRAIN]] = Decision.DUPLICATE


def drop_held_out(decisions: Decisions, sources: Keys, held_out: Keys) -> None:
    """Drop the training pairs whose source is among `held_out`."""
    if len(held_out):
        known = np.unique(held_out)
        nearest = known.take(np.searchsorted(known, sources), mode="clip")
        decisions[(nearest == sources) & (decisions == Decision.TRAIN)] = Decision.HELD_OUT


def draw_splits(
    decisions: Decisions,
    sources: Keys,
    documents: Keys | None,
    sizes: Sizes,
    seed: int,
    has_simple_past: SimplePastTest | None = None,
) -> None:
    """Move pairs from training to the test set, then the tune set, then out of the sample.

    Given `has_simple_past`, the two sets get only pairs that have such a verb.
    """
    usable = int(np.count_nonzero(decisions == Decision.TRAIN))
    eligible = np.ones(len(decisions), dtype=bool)
    if has_simple_past and usable:
        eligible = _find_enough(decisions, sources, documents, sizes, seed, has_simple_past)
    _draw_held_out(decisions, sources, documents, sizes, seed, eligible)
    training = np.flatnonzero(decisions == Decision.TRAIN)
    if not len(training):
        raise FactorizeError(_too_small(len(decisions), usable, sizes, documents))
    if sizes.train is not None and sizes.train < len(training):
        ranks = _shuffled(training.astype(np.uint64), seed)
        surplus = np.argpartition(ranks, sizes.train)[sizes.train :]
        decisions[training[surplus]] = Decision.NOT_SAMPLED


def _draw_held_out(
    decisions: Decisions,
    sources: Keys,
    documents: Keys | None,
    sizes: Sizes,
    seed: int,
    eligible: Mask,
) -> None:
    for split, size in ((Decision.TEST, sizes.test), (Decision.TUNE, sizes.tune)):
        if not size:
            continue
        in_training = decisions == Decision.TRAIN
        candidates = in_training & eligible
        if documents is None:
            decisions[_draw_sentences(candidates, sources, size, seed)] = split
        else:
            drawn = _draw_documents(candidates, documents, size, seed)
            decisions[drawn & in_training] = Decision.HELD_OUT
            decisions[drawn & candidates] = split
        drop_held_out(decisions, sources, sources[decisions == split])


def _find_enough(
    decisions: Decisions,
    sources: Keys,
    documents: Keys | None,
    sizes: Sizes,
    seed: int,
    has_simple_past: SimplePastTest,
) -> Mask:
    """Find enough pairs with a Simple Past verb to fill the tune and test sets.

    Tagging is slow, so pairs are tagged in the order in which they would be drawn, and no further
    than is needed.
    """
    ranks = _shuffled(sources if documents is None else documents, seed)
    untagged = decisions == Decision.TRAIN
    ordered = np.sort(ranks[untagged])
    eligible = np.zeros(len(decisions), dtype=bool)
    reach = _TAGGED_FOR_EACH_WANTED * (sizes.tune + sizes.test)
    while untagged.any():
        next_pairs = untagged & (ranks <= ordered[min(reach, len(ordered)) - 1])
        eligible[next_pairs] = has_simple_past(next_pairs)
        untagged &= ~next_pairs
        trial = decisions.copy()
        _draw_held_out(trial, sources, documents, sizes, seed, eligible)
        tune, test = (np.count_nonzero(trial == split) for split in (Decision.TUNE, Decision.TEST))
        if tune >= sizes.tune and test >= sizes.test:
            return eligible
        reach *= 2
    raise FactorizeError(
        f"{np.count_nonzero(eligible):,} usable pairs have a Simple Past verb, which is too few "
        f"to draw {sizes.tune:,} for tuning and {sizes.test:,} for testing, {_way(documents)}. "
        f"Lower {_size_options()}, or leave out {option_name('--test-with')}."
    )


def _size_options() -> str:
    return f"{option_name('--tune-size')} and {option_name('--test-size')}"


def _way(documents: Keys | None) -> str:
    if documents is None:
        return "each with a different source"
    return f"by whole documents, of which the corpus has {len(np.unique(documents)):,}"


def _too_small(read: int, usable: int, sizes: Sizes, documents: Keys | None) -> str:
    if not usable:
        return (
            f"none of the {read:,} pairs is left for training. Check that the input has one "
            f"sentence a line, fits {option_name('--max-tokens')} and is not the tune or test set."
        )
    return (
        f"the corpus is too small: {usable:,} usable pairs leave none for training once "
        f"{sizes.tune:,} are drawn for tuning and {sizes.test:,} for testing, {_way(documents)}. "
        f"Lower {_size_options()}, or supply those sets as files."
    )


def _shuffled(keys: Keys, seed: int) -> Keys:
    """Scramble keys one to one with SplitMix64's mixer, which no release of numpy can change."""
    mixed = keys + keys_of([str(seed)])
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        mixed ^= mixed >> np.uint64(shift)
        mixed *= np.uint64(factor)
    return mixed


def _draw_sentences(candidates: Mask, sources: Keys, size: int, seed: int) -> Mask:
    """Draw pairs with different sources.

    Each distinct source is as likely as another, so boilerplate does not fill the set.
    """
    ranks = _shuffled(sources, seed)
    drawn = np.zeros(len(sources), dtype=bool)
    lowest = _lowest_distinct(ranks[candidates], size)
    if len(lowest):
        with_copies = np.flatnonzero(candidates & (ranks <= lowest[-1]))
        _, firsts = np.unique(ranks[with_copies], return_index=True)
        drawn[with_copies[firsts]] = True
    return drawn


def _lowest_distinct(ranks: Keys, count: int) -> Keys:
    ranks.sort()
    is_new = np.ones(len(ranks), dtype=bool)
    is_new[1:] = ranks[1:] != ranks[:-1]
    return ranks[is_new][:count].copy()


def _draw_documents(candidates: Mask, documents: Keys, size: int, seed: int) -> Mask:
    """Draw documents that hold `size` candidates, and mark all their pairs.

    Each document that still fits is taken. If a gap remains, the shortest other one fills it.
    """
    names, lengths = np.unique(documents[candidates], return_counts=True)
    taken, passed_over, room = [], [], size
    for index in np.argsort(_shuffled(names, seed)).tolist():
        if lengths[index] <= room:
            taken.append(index)
            room -= lengths[index]
        else:
            passed_over.append(index)
    if room and passed_over:
        taken.append(min(passed_over, key=lengths.__getitem__))
    return np.isin(documents, names[taken])
