"""Learning the truecasers on the workers.

Each batch is counted, and the counts are added up in groups, and those in groups again. No process
then has to go through the counts of every batch.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from factorize.formats.files import encode_lines
from factorize.jobs.batches import BatchStore
from factorize.jobs.blobs import Blob
from factorize.jobs.store import step_version
from factorize.preparation.stored_pairs import ChosenPairs
from factorize.preparation.tokenized import TokenizedCorpus
from factorize.text.truecaser import Truecaser, count_forms, model_lines, tokens_of

GROUP_SIZE = 16
_SIDES = (0, 1)  # the source and the target


@dataclass(frozen=True)
class _CaseCounts:
    """What one side of some batches teaches the truecaser, and what it will ask of it."""

    inside_sentences: dict[str, int]  # how often each form stands there
    first_words: list[str]


@dataclass(frozen=True)
class _SideToLearn:
    side: int
    counts: list[Blob]  # packed `_CaseCounts`
    held_out: list[ChosenPairs]


@dataclass(frozen=True)
class LearntCase:
    """One side's truecaser. A worker gets only the part that it needs, as a packed `Recasing`."""

    model: Blob  # the file
    training_recasing: Blob
    held_out_recasing: Blob


def learn_truecasers(
    corpus: TokenizedCorpus, held_out: list[ChosenPairs], store: BatchStore
) -> list[LearntCase]:
    """Learn the source's and the target's truecaser from the pairs that `corpus` keeps."""
    counted = store.run(
        "Counting case", _count_case, None, corpus.kept(), corpus.kept_count, _are_intact
    )
    while len(counted) > GROUP_SIZE:
        groups = (counted[n : n + GROUP_SIZE] for n in range(0, len(counted), GROUP_SIZE))
        batches = (
            (sum(saved.lines for saved in group), [saved.load() for saved in group])
            for group in groups
        )
        counted = store.run(
            "Adding up case", _add_up_case, None, batches, corpus.kept_count, _are_intact
        )
    sides = (
        (corpus.kept_count, _SideToLearn(side, [saved.load()[side] for saved in counted], held_out))
        for side in _SIDES
    )
    learnt = store.run(
        "Learning case",
        _learn_case,
        None,
        sides,
        len(_SIDES) * corpus.kept_count,
        lambda number, result: _are_intact(number, list(vars(result).values())),
    )
    return [saved.load() for saved in learnt]


def _are_intact(batch_number: int, blobs: list[Blob]) -> bool:
    return all(blob.is_intact() for blob in blobs)


@step_version(3)
def _count_case(job: None, batch: ChosenPairs) -> list[Blob]:
    counted = (count_forms("\n".join(batch.tokenized(side))) for side in _SIDES)
    return [Blob.packed(_CaseCounts(inside, sorted(first))) for inside, first in counted]


def _add_up_case(job: None, batch: list[list[Blob]]) -> list[Blob]:
    return [Blob.packed(_total([sides[side] for sides in batch])) for side in _SIDES]


def _total(packed_counts: Sequence[Blob]) -> _CaseCounts:
    inside: Counter[str] = Counter()
    first_words: set[str] = set()
    for packed in packed_counts:
        counts = packed.unpack(_CaseCounts)
        inside.update(counts.inside_sentences)
        first_words.update(counts.first_words)
    return _CaseCounts(inside, sorted(first_words))


def _learn_case(job: None, batch: _SideToLearn) -> LearntCase:
    counts = _total(batch.counts)
    lines = list(model_lines(counts.inside_sentences))
    # Made from the file's lines, so that new text meets exactly the model that the corpus met.
    truecaser = Truecaser(lines)
    held_out = " ".join(line for pairs in batch.held_out for line in pairs.tokenized(batch.side))
    return LearntCase(
        model=Blob.of(encode_lines(lines)),
        training_recasing=Blob.packed(truecaser.recasing_of_training(counts.first_words)),
        held_out_recasing=Blob.packed(truecaser.recasing(sorted(set(tokens_of(held_out))))),
    )
