"""Choosing which pairs of the corpora go to each split, and which are dropped."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

import numpy as np

from factorize.forcing import refuse_unless_forced
from factorize.formats.table_options import describe_columns
from factorize.formats.units import Pair
from factorize.jobs.batches import BatchStore
from factorize.labelling.pinning import PinnedLabelling
from factorize.options import Warn, option_name
from factorize.preparation import worker
from factorize.preparation.cleaning import DROP_REASONS, Decision, Keys, Mask, count_decisions
from factorize.preparation.corpora import OpenCorpus, open_corpus, wrong_languages
from factorize.preparation.manifest import SPLITS, CorpusCounts, DroppedPair
from factorize.preparation.mostly_dropped import describe_mostly_dropped
from factorize.preparation.reading import RawPairs, in_pair_batches
from factorize.preparation.settings import HELD_OUT_SPLITS, Corpus, Limits, PrepareSettings
from factorize.preparation.splitting import (
    Pool,
    Sizes,
    draw_splits,
    drop_duplicates,
    drop_held_out,
)
from factorize.preparation.tokenized import Origin, TokenizedCorpus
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

    def origins(self, split: str) -> Iterator[Origin]:
        if split in self.supplied:
            return self.sets[split].origins(self.sets[split].is_kept)
        return self.corpus.origins(self.corpus.decisions == Decision.named(split))

    def count_by_corpus(self) -> list[CorpusCounts]:
        parts = {name: self.corpus.decisions[span] for name, span in self.corpus.spans.items()}
        return [
            CorpusCounts(
                name, len(part), count_decisions(part, SPLITS), count_decisions(part, DROP_REASONS)
            )
            for name, part in parts.items()
        ]


class Selector:
    def __init__(self, settings: PrepareSettings, store: BatchStore, warn: Warn) -> None:
        self._settings = settings
        self._store = store
        self._warn = warn
        self._forced: list[str] = []
        self._languages_forced: set[str] = set()  # by corpus
        # By corpus, each of which fills its own as it is read.
        self._columns: dict[str, dict[str, list[str]]] = {}

    def select(self, pinned: PinnedLabelling | None) -> Selection:
        """Read and tokenise everything, and draw the splits. `pinned` serves --test-with."""
        corpora = list(map(self._open, self._settings.corpora))
        supplied, supplied_keys = self._read_supplied_sets()
        corpus, facts = self._read_corpora(corpora)
        self._decide(corpus, facts, supplied_keys, pinned)
        drawn, dropped = self._copy_out(corpus)
        habits: Counter[str] = Counter()
        for each in facts:
            habits.update(each.habits)
        return Selection(
            corpus=corpus,
            sets={"train": corpus, **drawn, **supplied},
            supplied=list(supplied),
            dropped_sample=dropped,
            pairs_read=len(corpus) + sum(map(len, supplied_keys)),
            text_sha256s={
                each.given.input_key: each.digest.hexdigest()
                for each in corpora
                if each.given.needs_hash_of_text
            },
            typography=learn_typography(habits, self._settings.language),
            forced=self._forced,
            columns={file: read for each in self._columns.values() for file, read in each.items()},
        )

    def _refuse(self, *faults: str | None) -> None:
        self._forced += refuse_unless_forced(faults, self._settings.force, self._warn)

    def _open(self, corpus: Corpus) -> OpenCorpus:
        opened = open_corpus(corpus, self._settings, self._warn)
        self._columns[corpus.name] = opened.columns
        if fault := wrong_languages(opened, self._settings.language):
            self._refuse(self._with_columns(fault, corpus))
            self._languages_forced.add(corpus.name)
        return opened

    def _tokenize(
        self, job: Tokenizing, corpora: dict[str, Iterable[RawPairs]], total: int | None
    ) -> tuple[TokenizedCorpus, list[PairFacts]]:
        """Tokenise the batches of each named corpus in one pass, which keeps all workers busy."""
        names: list[str] = []

        def batches() -> Iterator[tuple[int, RawPairs]]:
            for name, of_corpus in corpora.items():
                for batch in of_corpus:
                    names.append(name)
                    yield len(batch), batch

        saved = self._store.run("Tokenising", worker.tokenize_pairs, job, batches(), total)
        facts = [batch.load().facts for batch in saved]
        decisions = np.frombuffer(bytearray().join(each.decisions for each in facts), np.uint8)
        return TokenizedCorpus(saved, names, decisions), facts

    def _read_corpora(
        self, corpora: Sequence[OpenCorpus]
    ) -> tuple[TokenizedCorpus, list[PairFacts]]:
        settings = self._settings
        totals = [each.total or 0 for each in corpora]
        tokenized, facts = self._tokenize(
            Tokenizing(settings.text, settings.limits, settings.filters),
            {each.given.name: each.batches() for each in corpora},
            sum(totals) if all(totals) else None,
        )
        for corpus in settings.corpora:
            decisions = tokenized.decisions[tokenized.spans[corpus.name]]
            if corpus.name in self._languages_forced:  # or going on would leave nothing of it
                of_language = np.isin(decisions, [Decision.LANGUAGE, Decision.UNTRANSLATED])
                decisions[of_language] = Decision.TRAIN
            mispaired = _describe_mispairing(corpus, tokenized, facts)
            if fault := self._describe_losses(corpus, tokenized, facts):
                self._refuse("\n".join(filter(None, [fault, mispaired])))
            elif mispaired:
                self._warn(f"{mispaired} These pairs are dropped as misaligned.")
        return tokenized, facts

    def _read_supplied_sets(self) -> tuple[dict[str, TokenizedCorpus], list[Keys]]:
        """Read the user's own sets, and give the wording of their sources too."""
        sets, wordings = {}, []
        for split in HELD_OUT_SPLITS:
            if not (given := self._settings.supplied(split)):
                continue
            opened = self._open(given)
            job = Tokenizing(self._settings.text, limits=None, filters=True)
            tokenized, facts = self._tokenize(job, {given.name: opened.batches()}, opened.total)
            self._refuse(
                _describe_mispairing(given, tokenized, facts)
                or self._describe_losses(given, tokenized, facts)
            )
            tokenized.decisions[:] = Decision.TRAIN  # the filters only had a look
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
        return "\n".join([fault, *describe_columns(self._columns[corpus.name])])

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
        batches, total = corpus.tokenized(chosen), int(chosen.sum())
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
        batches, total = corpus.raw(chosen), int(chosen.sum())
        saved = self._store.run("Splitting", worker.copy_out, None, batches, total)
        texts = chain.from_iterable(batch.load() for batch in saved)
        drawn: dict[str, list[Pair]] = {split: [] for split in HELD_OUT_SPLITS}
        dropped = []
        decided = zip(corpus.decision_names(chosen), corpus.origins(chosen), texts, strict=True)
        for name, origin, text in decided:
            if name in drawn:
                drawn[name].append(Pair(origin.line, *text))
            else:
                dropped.append(DroppedPair(origin.line, name, *text, origin.flaw, origin.corpus))
        # Cut anew, a set takes one batch in the next steps, and not a little of every batch.
        job = Tokenizing(self._settings.text, limits=None, filters=False)
        sets = {
            split: self._tokenize(job, {split: in_pair_batches(pairs)}, len(pairs))[0]
            for split, pairs in drawn.items()
        }
        return sets, dropped


def _facts_of(
    corpus: Corpus, tokenized: TokenizedCorpus, facts: Sequence[PairFacts]
) -> list[PairFacts]:
    of_batches = zip(tokenized.corpus_names, facts, strict=True)
    return [batch for name, batch in of_batches if name == corpus.name]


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
