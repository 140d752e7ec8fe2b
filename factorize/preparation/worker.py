"""The steps that a worker runs on one batch, and the records that they take and give.

Each step is a pure function of a job, which all batches share, and the batch. What the main process
only passes on from one step to the next is a `Blob`, which it need not read.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, islice

import numpy as np

from factorize.formats.files import encode_lines
from factorize.formats.lines import in_batches
from factorize.jobs.blobs import Blob
from factorize.jobs.store import step_version
from factorize.labelling.factors.formats import FACTOR_WRITERS
from factorize.labelling.pinning import PinnedLabelling, pinned_labeller
from factorize.labelling.simple_past import find_verbs
from factorize.labels import NULL, LabelledSentence
from factorize.preparation.cleaning import (
    Decision,
    drop_dirty,
    judge,
    keys_of,
    sentence_keys,
    wording_keys,
)
from factorize.preparation.manifest import SplitCounts
from factorize.preparation.raw_text import tokenized
from factorize.preparation.reading import RawPairs
from factorize.preparation.settings import Limits, TextSettings
from factorize.preparation.stored_pairs import ChosenPairs
from factorize.text.pairing import Mispairing, find_mispairing
from factorize.text.truecaser import Recasing, tokens_of
from factorize.text.typography import count_habits

_LINES_FOR_TYPOGRAPHY = 1000  # of each batch


# Tokenising


@dataclass(frozen=True)
class Tokenizing:
    text: TextSettings
    limits: Limits | None  # None keeps pairs of any length
    filters: bool


@dataclass(frozen=True)
class PairFacts:
    """All that choosing the splits needs to know. The bytes are arrays with an entry a pair."""

    decisions: bytes
    pair_keys: bytes
    source_keys: bytes
    wording_keys: bytes  # of the source
    document_keys: bytes  # empty if the corpus names no documents
    mispairings: list[Mispairing]
    blank_rows: int  # pairs with two empty sides, as between paragraphs
    habits: dict[str, int]  # of the target's typography


@dataclass(frozen=True)
class TokenizedPairs:
    packed_tokens: list[Blob]  # the lines of each side
    facts: PairFacts


@step_version(8)
def tokenize_pairs(job: Tokenizing, packed: Blob) -> TokenizedPairs:
    batch = packed.unpack(RawPairs)
    source_language, target_language = job.text.languages
    raw_sources, raw_targets = batch.sources, batch.targets
    sources = tokenized(raw_sources, source_language, job.text)
    targets = tokenized(raw_targets, target_language, job.text)
    decisions = np.full(len(batch), Decision.TRAIN, np.uint8)
    if job.limits:
        decisions = judge(sources, targets, job.limits)
    mispairings = find_mispairing(raw_sources, raw_targets, first_line=0) if job.filters else []
    for first, last, _ in mispairings:
        stretch = decisions[first : last + 1]
        stretch[stretch != Decision.EMPTY] = Decision.MISALIGNED
    if job.filters:
        drop_dirty(decisions, raw_sources, raw_targets, target_language)
    decisions[batch.unaligned] = Decision.UNALIGNED
    decisions[list(batch.flaws)] = Decision.FLAWED
    for place, withheld in batch.withheld.items():
        decisions[place] = Decision.named(withheld.reason)
    line_of = batch.line_numbers
    kept_targets = compress(raw_targets, (decisions == Decision.TRAIN).tolist())
    facts = PairFacts(
        decisions=decisions.tobytes(),
        pair_keys=keys_of(map("\n".join, zip(sources, targets, strict=True))).tobytes(),
        source_keys=sentence_keys(sources).tobytes(),
        wording_keys=wording_keys(raw_sources).tobytes(),
        document_keys=keys_of(batch.documents).tobytes() if any(batch.documents) else b"",
        mispairings=[
            Mispairing(line_of[first], line_of[last], by) for first, last, by in mispairings
        ],
        blank_rows=sum(
            not (sources[place] or targets[place])
            for place in np.flatnonzero(decisions == Decision.EMPTY)
        ),
        habits=dict(count_habits(islice(kept_targets, _LINES_FOR_TYPOGRAPHY))),
    )
    return TokenizedPairs([Blob.packed(sources), Blob.packed(targets)], facts)


# Choosing the splits


def find_simple_past(pinned: PinnedLabelling, batch: ChosenPairs) -> list[bool]:
    """Say whether each chosen pair has a Simple Past verb."""
    tagger = pinned_labeller(pinned).tagger
    return [
        bool(verbs)
        for lines in in_batches(batch.tokenized(0))
        for verbs in find_verbs(tagger, _token_lists(lines.lines))
    ]


@dataclass(frozen=True)
class CopiedPair:
    corpus: str
    line: int
    source: str  # as it was read
    target: str
    flaw: str  # why it could not be read, if so


@step_version(2)
def copy_out(job: None, batch: ChosenPairs) -> list[CopiedPair]:
    pairs = batch.stored.load()
    return [
        CopiedPair(
            batch.corpus,
            pairs.line_numbers[n],
            pairs.sources[n],
            pairs.targets[n],
            pairs.flaw_of(n),
        )
        for n in compress(range(len(pairs)), batch.mask)
    ]


# The lines of the files that only list or copy pairs


def origin_lines(job: None, batch: ChosenPairs) -> list[bytes]:
    return [
        encode_lines(f"{batch.corpus}\t{line}\t{document}" for line, document in batch.places())
    ]


def raw_lines(job: None, batch: ChosenPairs) -> list[bytes]:
    return list(map(encode_lines, batch.raw()))


def dropped_lines(with_corpus: bool, batch: tuple[ChosenPairs, bytes]) -> list[bytes]:
    """List the chosen pairs, given the decision on each."""
    pairs, decisions = batch
    reasons = {decision.value: decision.name.lower() for decision in Decision}
    corpus = f"\t{pairs.corpus}" if with_corpus else ""
    rows = zip(pairs.places(), decisions, strict=True)
    return [encode_lines(f"{line}\t{reasons[decision]}{corpus}" for (line, _), decision in rows)]


# Truecasing and labelling


@dataclass(frozen=True)
class Labelling:
    pinned: PinnedLabelling
    format: str


@dataclass(frozen=True)
class PairsToFinish:
    pairs: ChosenPairs
    recasings: list[Blob]  # a packed `Recasing` for each side


@dataclass(frozen=True)
class FinishedPairs:
    parts: list[Blob]  # of the source file, the target file and, with labelling, the factored one
    counts: SplitCounts


@step_version(2)
def finish_pairs(job: PinnedLabelling | None, batch: PairsToFinish) -> FinishedPairs:
    sources, targets = batch.pairs.tokenized(0), batch.pairs.tokenized(1)
    source, target = (
        _unpacked_recasing(packed.read()).apply("\n".join([*lines, ""]))
        for packed, lines in zip(batch.recasings, (sources, targets), strict=True)
    )
    parts, verbs = [source.encode(), target.encode()], Counter[str]()
    if job:
        factored, verbs = labelled(sources, source.split("\n"), job)
        parts.append(factored)
    counts = SplitCounts(len(sources), _count_tokens(sources), _count_tokens(targets), {**verbs})
    return FinishedPairs(list(map(Blob.of, parts)), counts)


@lru_cache(maxsize=2)
def _unpacked_recasing(packed: bytes) -> Recasing:
    """All batches of a split have the same two, which are slow to unpack for a large corpus."""
    return Blob.of(packed).unpack(Recasing)


def _count_tokens(lines: list[str]) -> int:
    return sum(line.count(" ") + 1 for line in lines if line)


def _token_lists(lines: Sequence[str]) -> list[list[str]]:
    return [line.split(" ") if line else [] for line in lines]


def try_labelling(pinned: PinnedLabelling) -> None:
    """Label one sentence, so that a missing tagger stops the run now and not at its last pass."""
    pinned_labeller(pinned).label_tokens([["It", "worked", "."]])


def labelled(
    lines: Sequence[str], recased: Sequence[str], pinned: PinnedLabelling
) -> tuple[bytes, Counter[str]]:
    """Tag `lines`, which still have their case, and put the labels on the recased tokens.

    Also count the verbs by label.
    """
    labeller = pinned_labeller(pinned)
    factored: list[str] = []
    verbs: Counter[str] = Counter()
    nulls = f"|{NULL}" * len(pinned.label_sets)
    for batch in in_batches(lines):
        sentences = labeller.label_tokens(_token_lists(batch.lines))
        for number, sentence in enumerate(sentences, batch.first_line - 1):
            line = recased[number]
            if sentence.verbs:
                tokens = line.split(" ")
                line = LabelledSentence(tokens, sentence.verbs, sentence.factor_count).factored
                verbs.update([verb.label for verb in sentence.verbs])
            elif line:
                line = line.replace(" ", f"{nulls} ") + nulls
            factored.append(line)
    return encode_lines(factored), verbs


def converted(job: Labelling, factored: bytes) -> list[bytes]:
    """Give the lines of each file of a neural toolkit's format."""
    return FACTOR_WRITERS[job.format](job.pinned.label_sets).convert(factored.decode())


# Monolingual text


@dataclass(frozen=True)
class Monolingual:
    text: TextSettings
    reference_keys: bytes  # the wordings of the tune and test sets' targets


@dataclass(frozen=True)
class KeptLines:
    packed: Blob
    vocabulary: list[str]
    counts: dict[str, int]  # lines and tokens kept, and lines dropped by reason


@step_version(4)
def tokenize_monolingual(job: Monolingual, raw: list[str]) -> KeptLines:
    """Drop empty lines and references. A language model that has seen those flatters any system."""
    lines = tokenized(raw, job.text.language, job.text)
    is_new = ~np.isin(wording_keys(raw), np.frombuffer(job.reference_keys, "<u8"))
    kept = list(filter(None, compress(lines, is_new.tolist())))
    empty = lines.count("")
    counts = {"lines": len(kept), "tokens": _count_tokens(kept)}
    counts |= {"empty": empty, "held_out": len(lines) - len(kept) - empty}
    return KeptLines(Blob.packed(kept), sorted(set(tokens_of(" ".join(kept)))), counts)


def truecase_monolingual(job: None, batch: tuple[Blob, Recasing]) -> list[bytes]:
    packed, recasing = batch
    return [recasing.apply("\n".join([*packed.unpack(list[str]), ""])).encode()]
