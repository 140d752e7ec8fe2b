"""Removing duplicates and drawing the splits, from keys alone."""

from dataclasses import dataclass

import numpy as np

from factorize.corpus.cleaning import Fate, Fates, Keys, keys_of
from factorize.errors import FactorizeError


@dataclass(frozen=True)
class Sizes:
    tune: int
    test: int
    train: int | None  # None keeps all


def drop_duplicates(fates: Fates, pairs: Keys) -> None:
    """The first copy stays. Copies are judged alike, so only pairs still kept are marked."""
    order = np.argsort(pairs, kind="stable")
    ordered = pairs[order]
    copies = order[1:][ordered[1:] == ordered[:-1]]
    fates[copies[fates[copies] == Fate.TRAIN]] = Fate.DUPLICATE


def drop_held_out(fates: Fates, sources: Keys, held_out: Keys) -> None:
    if len(held_out):
        known = np.unique(held_out)
        nearest = known.take(np.searchsorted(known, sources), mode="clip")
        fates[(nearest == sources) & (fates == Fate.TRAIN)] = Fate.HELD_OUT


def draw_splits(
    fates: Fates, sources: Keys, documents: Keys | None, sizes: Sizes, seed: int
) -> None:
    """Move pairs from training to the test set, then the tune set, then out of the sample."""
    usable = int(np.count_nonzero(fates == Fate.TRAIN))
    for split, size in ((Fate.TEST, sizes.test), (Fate.TUNE, sizes.tune)):
        if not size:
            continue
        if documents is None:
            _draw_sentences(fates, sources, split, size, seed)
        else:
            _draw_documents(fates, documents, split, size, seed)
        drop_held_out(fates, sources, sources[fates == split])
    training = np.flatnonzero(fates == Fate.TRAIN)
    if not len(training):
        raise FactorizeError(_too_small(len(fates), usable, sizes, documents))
    if sizes.train is not None and sizes.train < len(training):
        ranks = _shuffled(training.astype(np.uint64), seed)
        fates[training[np.argpartition(ranks, sizes.train)[sizes.train :]]] = Fate.NOT_SAMPLED


def _too_small(read: int, usable: int, sizes: Sizes, documents: Keys | None) -> str:
    if not usable:
        return (
            f"none of the {read:,} pairs is left for training. Check that the input has one "
            "sentence a line, fits --max-tokens and is not the tune or test set."
        )
    way = "each with a different source"
    if documents is not None:
        way = f"by whole documents, of which it has {len(np.unique(documents)):,}"
    return (
        f"the corpus is too small: {usable:,} usable pairs leave none for training once "
        f"{sizes.tune:,} are drawn for tuning and {sizes.test:,} for testing, {way}. "
        "Lower --tune-size and --test-size, or supply those sets as files."
    )


def _shuffled(keys: Keys, seed: int) -> Keys:
    """A seeded one-to-one scramble (SplitMix64's), which no release of numpy can change."""
    mixed = keys + keys_of([str(seed)])
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        mixed ^= mixed >> np.uint64(shift)
        mixed *= np.uint64(factor)
    return mixed


def _draw_sentences(fates: Fates, sources: Keys, split: Fate, size: int, seed: int) -> None:
    """Each distinct source is as likely as another, so boilerplate does not fill the set."""
    available = fates == Fate.TRAIN
    ranks = _shuffled(sources, seed)
    lowest = _lowest_distinct(ranks[available], size)
    if len(lowest):
        candidates = np.flatnonzero(available & (ranks <= lowest[-1]))
        _, firsts = np.unique(ranks[candidates], return_index=True)
        fates[candidates[firsts]] = split


def _lowest_distinct(ranks: Keys, count: int) -> Keys:
    ranks.sort()
    is_new = np.ones(len(ranks), dtype=bool)
    is_new[1:] = ranks[1:] != ranks[:-1]
    return ranks[is_new][:count].copy()


def _draw_documents(fates: Fates, documents: Keys, split: Fate, size: int, seed: int) -> None:
    """Take each document that still fits; if a gap remains, the shortest other one fills it."""
    available = fates == Fate.TRAIN
    names, lengths = np.unique(documents[available], return_counts=True)
    taken, passed_over, room = [], [], size
    for index in np.argsort(_shuffled(names, seed)).tolist():
        if lengths[index] <= room:
            taken.append(index)
            room -= lengths[index]
        else:
            passed_over.append(index)
    if room and passed_over:
        taken.append(min(passed_over, key=lengths.__getitem__))
    fates[available & np.isin(documents, names[taken])] = split
