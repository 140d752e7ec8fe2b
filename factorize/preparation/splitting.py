"""Removing duplicates and drawing the splits, from keys alone.

The functions change an array of decisions in place. A pair stays TRAIN until one of them takes it.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from factorize.errors import FactorizeError
from factorize.options import option_name
from factorize.preparation.cleaning import (
    DROP_REASONS,
    Decision,
    Decisions,
    Keys,
    Mask,
    count_decisions,
    keys_of,
)

# Says which of the pairs in a mask have a Simple Past verb, with an answer for each of those.
SimplePastTest = Callable[[Mask], Mask]
# About one sentence in five has one, so this many for each that is wanted is often enough.
_TAGGED_FOR_EACH_WANTED = 6


@dataclass(frozen=True)
class Sizes:
    tune: int
    test: int
    train: int | None  # None keeps all


@dataclass(frozen=True)
class Pool:
    """What is known of each pair that the tune and test sets might take."""

    sources: Keys
    wordings: Keys  # of the sources; near copies have one
    documents: Keys | None  # None draws single pairs
    eligible: Mask


def drop_duplicates(decisions: Decisions, pairs: Keys, preferred: Mask) -> None:
    """Keep one of the copies of a pair that are left: the first preferred one, or the first."""
    left = decisions == Decision.TRAIN
    places = np.concatenate([np.flatnonzero(left & preferred), np.flatnonzero(left & ~preferred)])
    places = places[np.argsort(pairs[places], kind="stable")]
    ordered = pairs[places]
    decisions[places[1:][ordered[1:] == ordered[:-1]]] = Decision.DUPLICATE


def drop_held_out(decisions: Decisions, wordings: Keys, held_out: Keys) -> None:
    """Drop the training pairs whose wording is among `held_out`."""
    if len(held_out):
        known = np.unique(held_out)
        nearest = known.take(np.searchsorted(known, wordings), mode="clip")
        decisions[(nearest == wordings) & (decisions == Decision.TRAIN)] = Decision.HELD_OUT


def draw_splits(
    decisions: Decisions,
    pool: Pool,
    sizes: Sizes,
    seed: int,
    has_simple_past: SimplePastTest | None = None,
) -> None:
    """Move pairs from training to the test set, then the tune set, then out of the sample.

    Given `has_simple_past`, the two sets get only pairs that have such a verb.
    """
    if not np.any(decisions == Decision.TRAIN):
        raise FactorizeError(_nothing_left(decisions))
    usable = int(np.count_nonzero((decisions == Decision.TRAIN) & pool.eligible))
    if has_simple_past and usable:
        pool = _with_simple_past(decisions, pool, sizes, seed, has_simple_past)
    are_full = _draw_held_out(decisions, pool, sizes, seed)
    training = np.flatnonzero(decisions == Decision.TRAIN)
    if not (are_full and len(training)):
        raise FactorizeError(
            f"the corpus is too small: {usable:,} usable pairs are too few to draw "
            f"{_wanted(sizes, pool)}, and leave some for training. Lower {_size_options()}, or "
            "supply those sets as files."
        )
    if sizes.train is not None and sizes.train < len(training):
        ranks = _shuffled(training.astype(np.uint64), seed)
        surplus = np.argpartition(ranks, sizes.train)[sizes.train :]
        decisions[training[surplus]] = Decision.NOT_SAMPLED


def _draw_held_out(decisions: Decisions, pool: Pool, sizes: Sizes, seed: int) -> bool:
    """Draw both sets, and say whether they reached their sizes."""
    wanted = {Decision.TEST: sizes.test, Decision.TUNE: sizes.tune}
    for split, size in wanted.items():
        if not size:
            continue
        in_training = decisions == Decision.TRAIN
        candidates = in_training & pool.eligible
        if pool.documents is None:
            decisions[_draw_sentences(candidates, pool.sources, size, seed)] = split
        else:
            drawn = _draw_documents(candidates, pool.documents, size, seed)
            decisions[drawn & in_training] = Decision.HELD_OUT
            decisions[drawn & candidates] = split
        drop_held_out(decisions, pool.wordings, pool.wordings[decisions == split])
    return all(np.count_nonzero(decisions == split) >= size for split, size in wanted.items())


def _with_simple_past(
    decisions: Decisions, pool: Pool, sizes: Sizes, seed: int, has_simple_past: SimplePastTest
) -> Pool:
    """Narrow the pool to pairs with a Simple Past verb, enough to fill the tune and test sets.

    Tagging is slow, so pairs are tagged in the order in which they would be drawn, and no further
    than is needed.
    """
    ranks = _shuffled(pool.sources if pool.documents is None else pool.documents, seed)
    untagged = (decisions == Decision.TRAIN) & pool.eligible
    ordered = np.sort(ranks[untagged])
    narrowed = replace(pool, eligible=np.zeros(len(decisions), dtype=bool))
    reach = _TAGGED_FOR_EACH_WANTED * (sizes.tune + sizes.test)
    while untagged.any():
        next_pairs = untagged & (ranks <= ordered[min(reach, len(ordered)) - 1])
        narrowed.eligible[next_pairs] = has_simple_past(next_pairs)
        untagged &= ~next_pairs
        if _draw_held_out(decisions.copy(), narrowed, sizes, seed):
            return narrowed
        reach *= 2
    raise FactorizeError(
        f"{np.count_nonzero(narrowed.eligible):,} usable pairs have a Simple Past verb, which is "
        f"too few to draw {_wanted(sizes, pool)}. Lower {_size_options()}, or leave out "
        f"{option_name('--test-with')}."
    )


def _size_options() -> str:
    return f"{option_name('--tune-size')} and {option_name('--test-size')}"


def _wanted(sizes: Sizes, pool: Pool) -> str:
    way = "each with a different source"
    if pool.documents is not None:
        way = f"by whole documents, of which it has {len(np.unique(pool.documents)):,}"
    return f"{sizes.tune:,} for tuning and {sizes.test:,} for testing, {way}"


def _nothing_left(decisions: Decisions) -> str:
    counts = count_decisions(decisions, DROP_REASONS)
    reasons = ", ".join(f"{count:,} as {reason}" for reason, count in counts.items() if count)
    return (
        f"none of the {len(decisions):,} pairs is left for training, as all are dropped: "
        f"{reasons}. Check the input. {option_name('--no-clean', 'clean=False')} keeps any pair "
        "that is not in the tune or test set."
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
