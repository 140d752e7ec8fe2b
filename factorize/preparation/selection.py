"""Choosing which pairs of the corpora go to each split, and which are dropped."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np

from factorize.errors import FactorizeError
from factorize.forcing import refuse_unless_forced
from factorize.formats.table_options import describe_columns
from factorize.formats.units import Pair
from factorize.jobs.batches import BatchStore
from factorize.labelling.pinning import PinnedLabelling
from factorize.options import Warn, option_name
from factorize.preparation import reading, worker
from factorize.preparation.cleaning import DROP_REASONS, Decision, Keys, Mask, count_decisions
from factorize.preparation.corpora import ReadCorpus
from factorize.preparation.disk import SHARE_KEPT_AT_LEAST, Disk, TextSize
from factorize.preparation.manifest import SPLITS, CorpusCounts, DroppedPair
from factorize.preparation.mostly_dropped import describe_mostly_dropped
from factorize.preparation.reading import in_pair_batches
from factorize.preparation.settings import HELD_OUT_SPLITS, Corpus, Limits, PrepareSettings
from factorize.preparation.splitting import (
    Pool,
    Sizes,
    draw_splits,
    drop_duplicates,
    drop_held_out,
)
from factorize.preparation.stored_pairs import ChosenPairs, StoredPairs
from factorize.preparation.tokenized import TokenizedCorpus
from factorize.preparation.worker import PairFacts, Tokenizing
from factorize.text.pairing import describe_mispairing
from factorize.text.typography import Typography, learn_typography

# For each reason, the text of at most this many dropped pairs of each corpus is kept.
DROPPED_SAMPLE = 1000
# Public tune and test sets share up to 3% of their sentences, such as "The meeting rose."
_MOST_SHARED_BY_SETS = 0.1


@dataclass(frozen=True)
class Selection:
    corpus: TokenizedCorpus  # all corpora in turn
    sets: dict[str, TokenizedCorpus]  # by split; the pairs that each keeps are that split's
    supplied: list[str]  # the splits that are the user's own
    dropped_sample: list[DroppedPair]
    pairs_read: int  # with those of supplied sets
    text_sha256s: dict[str, str]  # of the sentences read, by each input whose hash may miss them
    typography: Typography
    forced: list[str]  # the faults that --force passed over
    columns: dict[str, list[str]]  # by file, those that were read

    def where_read(self, split: str) -> Iterator[tuple[int, ChosenPairs]]:
        """Give a split's pairs within the batches that they were read in."""
        if split in self.supplied:
            return self.sets[split].kept()
        return self.corpus.choose(self.corpus.decisions == Decision.named(split))

    def count_by_corpus(self) -> list[CorpusCounts]:
        parts = {name: self.corpus.decisions[span] for name, span in self.corpus.spans.items()}
        return [
            CorpusCounts(
                name, len(part), count_decisions(part, SPLITS), count_decisions(part, DROP_REASONS)
            )
            for name, part in parts.items()
        ]


class Selector:
    def __init__(
        self, settings: PrepareSettings, store: BatchStore, folder: Path, disk: Disk, warn: Warn
    ) -> None:
        """The batches of the sets that are drawn go into `folder`."""
        self._settings = settings
        self._store = store
        self._folder = folder
        self._disk = disk
        self._warn = warn
        self._forced: list[str] = []
        self._read: dict[Corpus, ReadCorpus] = {}

    def select(self, corpora: Iterable[ReadCorpus], pinned: PinnedLabelling | None) -> Selection:
        """Tokenise all that was read, and draw the splits. `pinned` serves --test-with."""
        for read in corpora:
            self._accept(read)
        size = sum((each.size for each in self._read.values()), TextSize())
        is_incomplete = any(each.exceeds_disk for each in self._read.values())
        if is_incomplete or self._disk.is_too_small(size, SHARE_KEPT_AT_LEAST):
            raise FactorizeError(self._disk.describe_lack(size, share_kept=1))
        supplied, supplied_keys = self._tokenize_supplied_sets()
        corpus, facts = self._tokenize_corpora()
        self._decide(corpus, facts, supplied_keys, pinned)
        share_kept = corpus.kept_count / size.pairs
        if self._disk.is_too_small(size, share_kept):
            raise FactorizeError(self._disk.describe_lack(size, share_kept))
        drawn, dropped = self._copy_out(corpus)
        habits: Counter[str] = Counter()
        for each in facts:
            habits.update(each.habits)
        return Selection(
            corpus=corpus,
            sets={"train": corpus, **drawn, **supplied},
            supplied=list(supplied),
            dropped_sample=dropped,
            pairs_read=size.pairs,
            text_sha256s={
                each.corpus.input_key: each.text_sha256
                for each in self._read.values()
                if each.text_sha256
            },
            typography=learn_typography(habits, self._settings.language),
            forced=self._forced,
            columns=dict(chain(*(each.columns.items() for each in self._read.values()))),
        )

    def _accept(self, read: ReadCorpus) -> None:
        """Take a corpus or a supplied set, and report what its reader found."""
        self._read[read.corpus] = read
        for warning in read.warnings:
            self._warn(warning)
        if read.error:
            raise read.error
        if read.wrong_languages:
            self._refuse(self._with_columns(read.wrong_languages, read.corpus))

    def _refuse(self, *faults: str | None) -> None:
        self._forced += refuse_unless_forced(faults, self._settings.force, self._warn)

    def _tokenize(
        self, job: Tokenizing, corpora: dict[str, list[StoredPairs]]
    ) -> tuple[TokenizedCorpus, list[PairFacts]]:
        """Tokenise the batches of each named corpus in one pass, which keeps all workers busy."""
        named = [(name, batch) for name, of_corpus in corpora.items() for batch in of_corpus]
        packed = ((batch.count, batch.packed) for _, batch in named)
        total = sum(batch.count for _, batch in named)
        saved = self._store.run("Tokenising", worker.tokenize_pairs, job, packed, total)
        results = [each.load() for each in saved]
        batches = [
            ChosenPairs(name, batch, result.packed_tokens, job.text, mask=b"")
            for (name, batch), result in zip(named, results, strict=True)
        ]
        facts = [result.facts for result in results]
        decisions = np.frombuffer(bytearray().join(each.decisions for each in facts), np.uint8)
        return TokenizedCorpus(batches, decisions), facts

    def _tokenize_corpora(self) -> tuple[TokenizedCorpus, list[PairFacts]]:
        settings = self._settings
        tokenized, facts = self._tokenize(
            Tokenizing(settings.text, settings.limits, settings.filters),
            {corpus.name: self._read[corpus].batches for corpus in settings.corpora},
        )
        for corpus in settings.corpora:
            decisions = tokenized.decisions[tokenized.spans[corpus.name]]
            if self._read[corpus].wrong_languages:  # it is forced, and would lose every pair
                of_language = np.isin(decisions, [Decision.LANGUAGE, Decision.UNTRANSLATED])
                decisions[of_language] = Decision.TRAIN
            mispaired = _describe_mispairing(corpus, tokenized, facts)
            if fault := self._describe_losses(corpus, tokenized, facts):
                self._refuse("\n".join(filter(None, [fault, mispaired])))
            elif mispaired:
                self._warn(f"{mispaired} These pairs are dropped as misaligned.")
        return tokenized, facts

    def _tokenize_supplied_sets(self) -> tuple[dict[str, TokenizedCorpus], list[Keys]]:
        """Tokenise the user's own sets, and give the wording of their sources too."""
        sets, wordings = {}, []
        for split in HELD_OUT_SPLITS:
            if not (own_set := self._settings.supplied(split)):
                continue
            job = Tokenizing(self._settings.text, limits=None, filters=True)
            tokenized, facts = self._tokenize(job, {own_set.name: self._read[own_set].batches})
            self._refuse(
                _describe_mispairing(own_set, tokenized, facts)
                or self._describe_losses(own_set, tokenized, facts)
            )
            # The filters ran only to refuse a bad set. The user's own set keeps every pair.
            tokenized.decisions[:] = Decision.TRAIN
            sets[split] = tokenized
            wordings.append(_keys(each.wording_keys for each in facts))
        if len(wordings) == len(HELD_OUT_SPLITS):
            self._refuse(self._describe_overlap(*wordings))
        return sets, wordings

    def _describe_losses(
        self, corpus: Corpus, tokenized: TokenizedCorpus, facts: Sequence[PairFacts]
    ) -> str | None:
        decisions = tokenized.decisions[tokenized.spans[corpus.name]]
        blank_rows = sum(batch.blank_rows for batch in _facts_of(corpus, tokenized, facts))
        limits = self._settings.limits or Limits()
        fault = describe_mostly_dropped(corpus, decisions, blank_rows, limits)
        return fault and self._with_columns(fault, corpus)

    def _with_columns(self, fault: str, corpus: Corpus) -> str:
        """Add which columns were read, since the wrong ones are a likely cause."""
        return "\n".join([fault, *describe_columns(self._read[corpus].columns)])

    def _describe_overlap(self, tune: Keys, test: Keys) -> str | None:
        sentences = np.unique(test)
        shared = np.count_nonzero(np.isin(sentences, tune))
        if shared <= _MOST_SHARED_BY_SETS * len(sentences):
            return None
        return (
            f"{self._settings.test_source}: {shared:,} of its {len(sentences):,} different "
            f"sentences are in the tune set, {self._settings.tune_source}. A system that is tuned "
            "on its test set scores too high. Give two different sets."
        )

    def _decide(
        self,
        corpus: TokenizedCorpus,
        facts: Sequence[PairFacts],
        supplied_keys: Sequence[Keys],
        pinned: PinnedLabelling | None,
    ) -> None:
        """Make the decisions that need all corpora, which are seen as arrays of keys."""
        settings = self._settings
        drawable = np.zeros(len(corpus), dtype=bool)
        for each in settings.drawn_corpora:
            drawable[corpus.spans[each.name]] = True
        if settings.deduplicate:
            drop_duplicates(corpus.decisions, _keys(each.pair_keys for each in facts), drawable)
        wordings = _keys(each.wording_keys for each in facts)
        for keys in supplied_keys:
            drop_held_out(corpus.decisions, wordings, keys)
        documents = None
        if settings.by_document or settings.documents:
            documents = _keys(each.document_keys or bytes(len(each.source_keys)) for each in facts)
            documents = documents.copy()
            for number, span in enumerate(corpus.spans.values()):
                documents[span] += np.uint64(number)  # two corpora may each have a document "1"
        pool = Pool(_keys(each.source_keys for each in facts), wordings, documents, drawable)
        tune, test = map(settings.size_to_draw, HELD_OUT_SPLITS)
        has_simple_past = None
        if settings.test_with and pinned:
            has_simple_past = partial(self._has_simple_past, corpus, pinned)
        sizes = Sizes(tune, test, settings.train_size)
        draw_splits(corpus.decisions, pool, sizes, settings.seed, has_simple_past)
        if corpus.kept_count < (settings.train_size or 0):
            self._warn(
                f"only {corpus.kept_count:,} pairs are left for training, fewer than "
                f"{option_name('--train-size')}."
            )

    def _has_simple_past(
        self, corpus: TokenizedCorpus, pinned: PinnedLabelling, chosen: Mask
    ) -> Mask:
        batches, total = corpus.choose(chosen), int(chosen.sum())
        found = self._store.run("Finding verbs", worker.find_simple_past, pinned, batches, total)
        return np.array([answer for batch in found for answer in batch.load()], dtype=bool)

    def _copy_out(
        self, corpus: TokenizedCorpus
    ) -> tuple[dict[str, TokenizedCorpus], list[DroppedPair]]:
        """Fetch the drawn sets, and the raw text of a sample of the dropped pairs."""
        chosen = np.isin(corpus.decisions, [Decision.TUNE, Decision.TEST])
        for span in corpus.spans.values():
            for reason in DROP_REASONS:
                places = np.flatnonzero(corpus.decisions[span] == Decision.named(reason))
                chosen[span][_evenly_spread(places, DROPPED_SAMPLE)] = True
        batches, total = corpus.choose(chosen), int(chosen.sum())
        saved = self._store.run("Splitting", worker.copy_out, None, batches, total)
        copies = chain.from_iterable(batch.load() for batch in saved)
        drawn: dict[str, list[Pair]] = {split: [] for split in HELD_OUT_SPLITS}
        dropped = []
        for decision, pair in zip(corpus.decisions[chosen].tolist(), copies, strict=True):
            name = Decision(decision).name.lower()
            if name in drawn:
                drawn[name].append(Pair(pair.line, pair.source, pair.target))
            else:
                dropped.append(DroppedPair(reason=name, **vars(pair)))
        # Cut anew, a set takes one batch in the next steps, and not a little of every batch.
        job = Tokenizing(self._settings.text, limits=None, filters=False)
        sets = {}
        for split, pairs in drawn.items():
            stored = [
                StoredPairs.save(batch, self._folder / split / str(number))
                for number, batch in enumerate(in_pair_batches(pairs, reading.BATCH_PAIRS))
            ]
            sets[split], _ = self._tokenize(job, {split: stored})
        return sets, dropped


def _facts_of(
    corpus: Corpus, tokenized: TokenizedCorpus, facts: Sequence[PairFacts]
) -> list[PairFacts]:
    of_batches = zip(tokenized.batches, facts, strict=True)
    return [each for batch, each in of_batches if batch.corpus == corpus.name]


def _describe_mispairing(
    corpus: Corpus, tokenized: TokenizedCorpus, facts: Sequence[PairFacts]
) -> str | None:
    found = [each for batch in _facts_of(corpus, tokenized, facts) for each in batch.mispairings]
    return describe_mispairing(
        found, corpus.name if corpus.target else "the English", corpus.target_name
    )


def _keys(arrays: Iterable[bytes]) -> Keys:
    return np.frombuffer(b"".join(arrays), "<u8")


def _evenly_spread(items: np.ndarray, most: int) -> np.ndarray:
    return items if len(items) <= most else items[np.arange(most) * len(items) // most]
