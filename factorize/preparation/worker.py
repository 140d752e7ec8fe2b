"""The steps that a worker runs on one batch, and the records that they take and give.

Each step is a pure function of a job, which all batches share, and the batch. What the main process
only passes on from one step to the next is compressed, since moving bytes is most of its work.
"""

import io
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress, islice

import numpy as np
from xopen import xopen

from factorize.formats.files import encode_lines
from factorize.formats.languages import base_language
from factorize.formats.lines import in_batches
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
from factorize.preparation.reading import RawPairs, decode_lines
from factorize.preparation.settings import Limits, TextSettings
from factorize.text.escaping import escape_reserved, split_tokens
from factorize.text.normalizer import normalize
from factorize.text.pairing import Mispairing, find_mispairing
from factorize.text.truecaser import Recasing, count_forms, tokens_of
from factorize.text.typography import count_habits

_LINES_FOR_TYPOGRAPHY = 1000  # of each batch


def _pack(lines: Iterable[str]) -> bytes:
    packed = io.BytesIO()
    with xopen(packed, "wb", format="zst", compresslevel=1, threads=0) as stream:
        stream.write(encode_lines(lines))
    return packed.getvalue()


def unpack(packed: bytes) -> list[str]:
    with xopen(io.BytesIO(packed), "rb", format="zst", threads=0) as stream:
        return decode_lines(stream.read())


@dataclass(frozen=True)
class PackedPairs:
    """The lines of both sides, compressed."""

    source: bytes
    target: bytes


@dataclass(frozen=True)
class ChosenPairs:
    """Some of the pairs of a batch."""

    text: PackedPairs
    mask: bytes  # a byte for each pair, 1 if it is chosen

    def sources(self) -> list[str]:
        return list(compress(unpack(self.text.source), self.mask))

    def targets(self) -> list[str]:
        return list(compress(unpack(self.text.target), self.mask))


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
    tokenized: PackedPairs
    raw: PackedPairs
    line_numbers: list[int]
    packed_documents: bytes
    flaws: dict[int, str]  # why a pair could not be read, or its translation is withheld
    facts: PairFacts


def tokenized(lines: Sequence[str], language: str, settings: TextSettings) -> list[str]:
    """Turn raw lines into escaped tokens with one space between them."""
    from factorize.text.tokenizer import tokenizer_for  # slow, and the main process needs none

    if settings.normalize:
        lines = normalize(lines, language, settings.normalizer_version)
    if settings.tokenize:
        return list(map(tokenizer_for(base_language(language)).tokenize_to_text, lines))
    return [" ".join(split_tokens(escape_reserved(line))) for line in lines]


@step_version(6)
def tokenize_pairs(job: Tokenizing, batch: RawPairs) -> TokenizedPairs:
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
    return TokenizedPairs(
        tokenized=PackedPairs(_pack(sources), _pack(targets)),
        raw=PackedPairs(_pack(raw_sources), _pack(raw_targets)),
        line_numbers=batch.line_numbers,
        packed_documents=_pack(batch.documents),
        flaws=batch.flaws | {place: each.explanation for place, each in batch.withheld.items()},
        facts=facts,
    )


# Choosing the splits


def find_simple_past(pinned: PinnedLabelling, batch: ChosenPairs) -> list[bool]:
    """Say whether each chosen pair has a Simple Past verb."""
    tagger = pinned_labeller(pinned).tagger
    return [
        bool(verbs)
        for lines in in_batches(batch.sources())
        for verbs in find_verbs(tagger, _token_lists(lines.lines))
    ]


def copy_out(job: None, batch: ChosenPairs) -> list[tuple[str, str]]:
    return list(zip(batch.sources(), batch.targets(), strict=True))


# Learning the truecasers


@dataclass(frozen=True)
class Casings:
    """What one side of a batch teaches the truecaser, and what it will ask of it."""

    counts: dict[str, int]  # of each form inside sentences
    first_words: list[str]


@step_version(2)
def count_casings(job: None, batch: ChosenPairs) -> tuple[Casings, Casings]:
    return _casings(batch.sources()), _casings(batch.targets())


def _casings(lines: list[str]) -> Casings:
    counts, first_words = count_forms("\n".join(lines))
    return Casings(counts, sorted(first_words))


# Truecasing and labelling


@dataclass(frozen=True)
class Labelling:
    pinned: PinnedLabelling
    format: str


@dataclass(frozen=True)
class PairsToFinish:
    pairs: ChosenPairs
    source_recasing: Recasing
    target_recasing: Recasing


@dataclass(frozen=True)
class FinishedPairs:
    """A batch's part of each output file."""

    source: bytes
    target: bytes
    factored: bytes
    converted: list[bytes]  # a part for each file of a neural toolkit's format
    counts: SplitCounts


def finish_pairs(job: Labelling | None, batch: PairsToFinish) -> FinishedPairs:
    sources, targets = batch.pairs.sources(), batch.pairs.targets()
    source = batch.source_recasing.apply("\n".join([*sources, ""]))
    target = batch.target_recasing.apply("\n".join([*targets, ""]))
    factored, verbs = b"", Counter[str]()
    if job:
        factored, verbs = labelled(sources, source.split("\n"), job.pinned)
    return FinishedPairs(
        source=source.encode(),
        target=target.encode(),
        factored=factored,
        converted=converted(factored, job) if job and job.format != "moses" else [],
        counts=SplitCounts(len(sources), _count_tokens(sources), _count_tokens(targets), {**verbs}),
    )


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


def converted(factored: bytes, job: Labelling) -> list[bytes]:
    return FACTOR_WRITERS[job.format](job.pinned.label_sets).convert(factored.decode())


# Monolingual text


@dataclass(frozen=True)
class Monolingual:
    text: TextSettings
    reference_keys: bytes  # the wordings of the tune and test sets' targets


@dataclass(frozen=True)
class KeptLines:
    packed: bytes
    vocabulary: list[str]
    counts: dict[str, int]  # lines and tokens kept, and lines dropped by reason


@step_version(3)
def tokenize_monolingual(job: Monolingual, raw: list[str]) -> KeptLines:
    """Drop empty lines and references. A language model that has seen those flatters any system."""
    lines = tokenized(raw, job.text.language, job.text)
    is_new = ~np.isin(wording_keys(raw), np.frombuffer(job.reference_keys, "<u8"))
    kept = list(filter(None, compress(lines, is_new.tolist())))
    empty = lines.count("")
    counts = {"lines": len(kept), "tokens": _count_tokens(kept)}
    counts |= {"empty": empty, "held_out": len(lines) - len(kept) - empty}
    return KeptLines(_pack(kept), sorted(set(tokens_of(" ".join(kept)))), counts)


def truecase_monolingual(job: None, batch: tuple[bytes, Recasing]) -> bytes:
    packed, recasing = batch
    return recasing.apply("\n".join([*unpack(packed), ""])).encode()
