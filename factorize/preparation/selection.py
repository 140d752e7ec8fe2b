"""Tokenising a corpus, and choosing which of its pairs go to each split and which are dropped."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

import numpy as np

from factorize.errors import FactorizeError
from factorize.formats.lines import name_of
from factorize.formats.pairs import AlignedText, Pair
from factorize.jobs.batches import BatchStore, Saved
from factorize.labelling.pinning import PinnedLabelling
from factorize.options import Warn, option_name
from factorize.preparation import reading, worker
from factorize.preparation.cleaning import DROP_REASONS, Decision, Decisions, Keys, Mask
from factorize.preparation.manifest import DroppedPair
from factorize.preparation.reading import RawPairs
from factorize.preparation.settings import HELD_OUT_SPLITS, PrepareSettings
from factorize.preparation.splitting import Sizes, draw_splits, drop_duplicates, drop_held_out
from factorize.preparation.worker import ChosenPairs, PairFacts, TokenizedPairs, Tokenizing
from factorize.text.pairing import describe_mispairing

# For each reason, the text of at most this many dropped pairs is kept.
DROPPED_SAMPLE = 1000


@dataclass(frozen=True)
class TokenizedCorpus:
    """Tokenised batches on disk, and what is decided about each pair."""

    batches: list[Saved[TokenizedPairs]]
    decisions: Decisions

    def __len__(self) -> int:
        return len(self.decisions)

    def batches_with(self, chosen: Mask) -> Iterator[tuple[TokenizedPairs, Mask]]:
        """Load each batch that has a chosen pair, and give it with its part of the mask."""
        start = 0
        for batch in self.batches:
            mask = chosen[start : start + batch.lines]
            start += batch.lines
            if mask.any():
                yield batch.load(), mask

    def tokenized(self, chosen: Mask) -> Iterator[tuple[int, ChosenPairs]]:
        """Give the chosen pairs as batches for a step, each with its number of pairs."""
        for batch, mask in self.batches_with(chosen):
            yield int(mask.sum()), ChosenPairs(batch.tokenized, mask.tobytes())

    def kept(self) -> Iterator[tuple[int, ChosenPairs]]:
        return self.tokenized(self.decisions == Decision.TRAIN)

    @property
    def kept_count(self) -> int:
        return int(np.count_nonzero(self.decisions == Decision.TRAIN))


@dataclass(frozen=True)
class HeldOutSet:
    raw: list[Pair]
    tokenized: TokenizedCorpus


@dataclass(frozen=True)
class Selection:
    corpus: TokenizedCorpus  # the pairs that it keeps are those for training
    held_out: dict[str, HeldOutSet]  # by split
    dropped_sample: list[DroppedPair]
    pairs_read: int  # with those of supplied sets
    text_sha256: str | None  # of the sentences read, where no input's hash covers them

    def count_dropped(self) -> dict[str, int]:
        counts = np.bincount(self.corpus.decisions, minlength=len(Decision))
        return {reason: int(counts[Decision.named(reason)]) for reason in DROP_REASONS}

    def list_dropped(self) -> Iterator[str]:
        """Give the lines of `dropped.tsv`."""
        yield "line\treason"
        dropped = self.corpus.decisions > Decision.TEST
        reasons = iter(self.corpus.decisions[dropped].tobytes())
        names = [decision.name.lower() for decision in Decision]
        for batch, mask in self.corpus.batches_with(dropped):
            for line in np.frombuffer(batch.line_numbers, np.uint64)[mask].tolist():
                yield f"{line}\t{names[next(reasons)]}"


class Selector:
    def __init__(self, settings: PrepareSettings, store: BatchStore, warn: Warn) -> None:
        self._settings = settings
        self._store = store
        self._warn = warn

    def select(self, pinned: PinnedLabelling | None) -> Selection:
        """Read and tokenise everything, and draw the splits. `pinned` serves --test-with."""
        held_out = {}
        supplied_keys = []
        for split in HELD_OUT_SPLITS:
            if paths := self._settings.supplied(split):
                pairs = list(AlignedText(paths, self._settings.language, self._warn))
                names = name_of(paths[0]), name_of(paths[1])
                batches = reading.in_pair_batches(pairs)
                tokenized, facts = self._tokenize_input(batches, names, len(pairs), clean=False)
                held_out[split] = HeldOutSet(pairs, tokenized)
                supplied_keys.append(_keys(each.source_keys for each in facts))
        supplied_pairs = sum(map(len, supplied_keys))
        corpus, facts, text_sha256 = self._tokenize_corpus()
        self._decide(corpus, facts, supplied_keys, pinned)
        drawn, dropped = self._copy_out(corpus)
        for split in HELD_OUT_SPLITS:
            if split not in held_out:
                # Cut anew, they take one batch in the next steps, and not a little of every batch.
                batches = reading.in_pair_batches(drawn[split])
                tokenized, _ = self._tokenize(batches, len(drawn[split]), clean=False)
                held_out[split] = HeldOutSet(drawn[split], tokenized)
        return Selection(corpus, held_out, dropped, len(corpus) + supplied_pairs, text_sha256)

    def _tokenize_corpus(self) -> tuple[TokenizedCorpus, list[PairFacts], str | None]:
        settings = self._settings
        path = settings.input_files[settings.corpus_option]
        pairs = reading.open_corpus(self._settings, self._warn)
        total = pairs.count() if isinstance(pairs, AlignedText) else None
        by_document = self._settings.by_document or bool(settings.documents)
        digest = hashlib.sha256() if settings.xces or path.is_dir() else None

        def batches() -> Iterator[RawPairs]:
            for batch in reading.in_pair_batches(pairs, documents=by_document):
                if digest:
                    digest.update(batch.source)
                    digest.update(batch.target)
                yield batch

        name = name_of(path)
        names = (name, name_of(settings.target)) if settings.target else ("the English", name)
        corpus, facts = self._tokenize_input(batches(), names, total, clean=True)
        return corpus, facts, digest.hexdigest() if digest else None

    def _tokenize_input(
        self, batches: Iterator[RawPairs], names: tuple[str, str], total: int | None, *, clean: bool
    ) -> tuple[TokenizedCorpus, list[PairFacts]]:
        """Tokenise pairs that the user gave, and warn of what is doubtful in them."""
        name = names[0] if self._settings.target or not clean else names[1]
        first = next(batches, None)
        if first is None:
            raise FactorizeError(f"{name}: it holds no sentences. Check that it is the right file.")
        reading.inspect_start(first, name, self._settings.language, self._warn)
        corpus, facts = self._tokenize(chain([first], batches), total, clean=clean)
        mispairings = chain.from_iterable(each.mispairings for each in facts)
        if mispaired := describe_mispairing(mispairings, *names):
            self._warn(mispaired)
        too_long = np.count_nonzero(corpus.decisions == Decision.TOO_LONG)
        if 2 * too_long > np.count_nonzero(corpus.decisions != Decision.EMPTY):
            self._warn(
                f"{name}: {too_long:,} of {len(corpus):,} pairs have a side of over "
                f"{self._settings.max_tokens} tokens, and are dropped. The lines may be "
                "paragraphs: split and align their sentences first, or raise --max-tokens."
            )
        return corpus, facts

    def _tokenize(
        self, batches: Iterable[RawPairs], total: int | None, *, clean: bool
    ) -> tuple[TokenizedCorpus, list[PairFacts]]:
        job = Tokenizing(self._settings.text, self._settings.limits if clean else None)
        sized = ((len(batch), batch) for batch in batches)
        saved = self._store.run("Tokenising", worker.tokenize_pairs, job, sized, total)
        facts = [batch.load().facts for batch in saved]
        decisions = np.frombuffer(bytearray().join(each.decisions for each in facts), np.uint8)
        return TokenizedCorpus(saved, decisions), facts

    def _decide(
        self,
        corpus: TokenizedCorpus,
        facts: Sequence[PairFacts],
        supplied_keys: Sequence[Keys],
        pinned: PinnedLabelling | None,
    ) -> None:
        """Make the decisions that need the whole corpus, which is seen as arrays of keys."""
        settings = self._settings
        if settings.deduplicate:
            drop_duplicates(corpus.decisions, _keys(each.pair_keys for each in facts))
        sources = _keys(each.source_keys for each in facts)
        for keys in supplied_keys:
            drop_held_out(corpus.decisions, sources, keys)
        documents = _keys(each.document_keys for each in facts)
        tune, test = (settings.size_to_draw(split) for split in HELD_OUT_SPLITS)
        has_simple_past = None
        if settings.test_with and pinned:
            has_simple_past = partial(self._has_simple_past, corpus, pinned)
        draw_splits(
            corpus.decisions,
            sources,
            documents if len(documents) else None,
            Sizes(tune, test, settings.train_size),
            settings.seed,
            has_simple_past,
        )
        if corpus.kept_count < (settings.train_size or 0):
            self._warn(
                f"only {corpus.kept_count:,} pairs are left for training, fewer than "
                f"{option_name('--train-size')}."
            )

    def _has_simple_past(
        self, corpus: TokenizedCorpus, pinned: PinnedLabelling, chosen: Mask
    ) -> Mask:
        batches, total = corpus.tokenized(chosen), int(chosen.sum())
        found = self._store.run("Finding verbs", worker.find_simple_past, pinned, batches, total)
        return np.array([answer for batch in found for answer in batch.load()], dtype=bool)

    def _copy_out(self, corpus: TokenizedCorpus) -> tuple[dict[str, list[Pair]], list[DroppedPair]]:
        """Fetch the raw text of the drawn sets, and of a sample of the dropped pairs."""
        chosen = np.isin(corpus.decisions, [Decision.TUNE, Decision.TEST])
        for reason in DROP_REASONS:
            places = np.flatnonzero(corpus.decisions == Decision.named(reason))
            chosen[_evenly_spread(places, DROPPED_SAMPLE)] = True
        lines: list[int] = []
        flaws: list[str] = []

        def batches() -> Iterator[tuple[int, ChosenPairs]]:
            for batch, mask in corpus.batches_with(chosen):
                places = np.flatnonzero(mask).tolist()
                lines.extend(np.frombuffer(batch.line_numbers, np.uint64)[mask].tolist())
                flaws.extend(batch.flaws.get(place, "") for place in places)
                yield len(places), ChosenPairs(batch.raw, mask.tobytes())

        saved = self._store.run("Splitting", worker.copy_out, None, batches(), int(chosen.sum()))
        texts = chain.from_iterable(batch.load() for batch in saved)
        names = [Decision(decision).name.lower() for decision in corpus.decisions[chosen].tolist()]
        drawn: dict[str, list[Pair]] = {split: [] for split in HELD_OUT_SPLITS}
        dropped = []
        for name, line, (source, target), flaw in zip(names, lines, texts, flaws, strict=True):
            if name in drawn:
                drawn[name].append(Pair(line, source, target))
            else:
                dropped.append(DroppedPair(line, name, source, target, flaw))
        return drawn, dropped


def _keys(arrays: Iterable[bytes]) -> Keys:
    return np.frombuffer(b"".join(arrays), "<u8")


def _evenly_spread(items: np.ndarray, most: int) -> np.ndarray:
    return items if len(items) <= most else items[np.arange(most) * len(items) // most]
