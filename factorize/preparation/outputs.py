"""Learning the truecasers, and writing the files of a prepared folder."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from factorize.formats.files import encode_lines, json_line, safe_outputs, write_lines
from factorize.jobs.batches import BatchStore, Saved
from factorize.labelling.classifier.model import MODEL_FILES
from factorize.labelling.factors.formats import writer_for
from factorize.options import Warn
from factorize.preparation import reading, worker
from factorize.preparation.cleaning import Decision, wording_keys
from factorize.preparation.manifest import (
    DROPPED_PAIRS,
    SOURCE_LANGUAGE,
    SPLITS,
    Layout,
    MonolingualCounts,
    SplitCounts,
)
from factorize.preparation.selection import Selection
from factorize.preparation.settings import HELD_OUT_SPLITS, PrepareSettings, TextSettings
from factorize.preparation.worker import Casings, Labelling, LinesToFinish, PairsToFinish
from factorize.text.truecaser import Recasing, Truecaser, tokens_of

# How many tables of counts one worker adds up.
_COUNTS_ADDED_AT_ONCE = 16
_NO_RECASING = Recasing({}, {})


def output_paths(layout: Layout, settings: PrepareSettings) -> list[Path]:
    """List every file that a run will publish, but for the manifest."""
    languages = layout.languages
    paths = [layout.plain(split, language) for split in SPLITS for language in languages]
    raw_splits = SPLITS if settings.raw else HELD_OUT_SPLITS
    paths += [layout.raw(split, language) for split in raw_splits for language in languages]
    paths += map(layout.origins, SPLITS)
    if settings.label:
        paths += [layout.factored(split, language) for split in SPLITS for language in languages]
    factors = range(1, settings.factor_count + 1)
    if settings.format != "moses":
        writer = writer_for(settings.format, [() for _ in factors])
        for split in SPLITS:
            made = writer.paths(layout.converted(split, settings.format))
            # A toolkit takes its vocabulary from the training part alone.
            paths += [path for path in made if split == "train" or path.suffix != ".fsv"]
    if settings.truecase:
        paths += map(layout.truecaser, languages)
    if settings.monolingual:
        paths.append(layout.monolingual)
    if settings.list_dropped:
        paths.append(layout.dropped)
    paths.append(layout.folder / DROPPED_PAIRS)
    return paths + [layout.model(factor) / name for factor in factors for name in MODEL_FILES]


class FolderWriter:
    """Writes a selection into `layout`. Call `learn_truecasers` first, if at all."""

    def __init__(self, selection: Selection, layout: Layout, store: BatchStore) -> None:
        self._selection = selection
        self._layout = layout
        self._store = store
        self._source_truecaser = self._target_truecaser = Truecaser(())
        self._casings: list[Saved[tuple[Casings, Casings]]] = []  # of each training batch

    def learn_truecasers(self) -> None:
        corpus = self._selection.corpus
        self._casings = self._store.run(
            "Counting case", worker.count_casings, None, corpus.kept(), corpus.kept_count
        )
        sides = [(0, self._added_counts(side)) for side in (0, 1)]
        models = self._store.run("Learning case", worker.write_truecaser, None, sides)
        truecasers = []
        for language, model in zip(self._layout.languages, models, strict=True):
            _write(self._layout.truecaser(language), model.load())
            # Read back, so that new text meets exactly the model that the corpus met.
            truecasers.append(Truecaser.load(self._layout.truecaser(language)))
        self._source_truecaser, self._target_truecaser = truecasers

    def _added_counts(self, side: int) -> list[bytes]:
        """Have the workers add up one side's counts, in rounds, until few tables are left."""
        tables = (saved.load()[side].packed_counts for saved in self._casings)
        left = len(self._casings)
        while left > _COUNTS_ADDED_AT_ONCE:
            groups = ((0, group) for group in _in_groups(tables, _COUNTS_ADDED_AT_ONCE))
            sums = self._store.run("Learning case", worker.add_casings, None, groups)
            tables, left = (saved.load() for saved in sums), len(sums)
        return list(tables)

    def write_split(self, split: str, labelling: Labelling | None) -> SplitCounts:
        """Truecase and label one split, and write its plain and factored files."""
        if split == "train":
            batches, total = self._training_batches(), self._selection.corpus.kept_count
        else:
            batches, total = self._held_out_batches(split), len(self._selection.held_out[split].raw)
        description = "Labelling" if labelling else "Truecasing"
        finished = self._store.run(description, worker.finish_pairs, labelling, batches, total)
        layout = self._layout
        paths = [layout.plain(split, language) for language in layout.languages]
        if labelling:
            paths += [layout.factored(split, language) for language in layout.languages]
        counts = []
        with safe_outputs(*paths) as streams:
            for saved in finished:
                batch = saved.load()
                blocks = (batch.source, batch.target, batch.factored, batch.target)
                for stream, block in zip(streams, blocks[: len(streams)], strict=True):
                    stream.write(block)
                counts.append(batch.counts)
        if labelling and labelling.format != "moses":
            writer = writer_for(labelling.format, labelling.pinned.label_sets)
            converted = (saved.load().converted for saved in finished)
            writer.write(layout.converted(split, labelling.format), converted)
        return _total(counts, labelling.pinned.label_sets[0] if labelling else ())

    def _training_batches(self) -> Iterator[tuple[int, PairsToFinish]]:
        for number, (lines, pairs) in enumerate(self._selection.corpus.kept()):
            source = target = _NO_RECASING
            if self._casings:
                of_source, of_target = self._casings[number].load()
                source = self._source_truecaser.recasing_of_training(of_source.first_words)
                target = self._target_truecaser.recasing_of_training(of_target.first_words)
            yield lines, PairsToFinish(pairs, source, target)

    def _held_out_batches(self, split: str) -> Iterator[tuple[int, PairsToFinish]]:
        for lines, pairs in self._selection.held_out[split].tokenized.kept():
            source = self._source_truecaser.recasing(_vocabulary(pairs.sources()))
            target = self._target_truecaser.recasing(_vocabulary(pairs.targets()))
            yield lines, PairsToFinish(pairs, source, target)

    def write_raw_sets(self) -> None:
        for split, held_out in self._selection.held_out.items():
            sources = encode_lines(pair.source or "" for pair in held_out.raw)
            targets = encode_lines(pair.target or "" for pair in held_out.raw)
            _write(self._layout.raw(split, SOURCE_LANGUAGE), sources)
            _write(self._layout.raw(split, self._layout.target_language), targets)

    def write_raw_training(self) -> None:
        corpus, layout = self._selection.corpus, self._layout
        paths = [layout.raw("train", language) for language in layout.languages]
        with safe_outputs(*paths) as (source, target):
            for _, pairs in corpus.raw(corpus.is_kept):
                source.write(encode_lines(pairs.sources()))
                target.write(encode_lines(pairs.targets()))

    def write_origins(self) -> None:
        corpus = self._selection.corpus
        origins = {split: iter(each.origins) for split, each in self._selection.held_out.items()}
        for split, of_split in (origins | {"train": corpus.origins(corpus.is_kept)}).items():
            rows = (f"{name}\t{line}\t{document}" for name, line, document, _ in of_split)
            write_lines(self._layout.origins(split), rows)

    def write_dropped(self, *, with_list: bool) -> None:
        sample = (json_line(vars(pair)) for pair in self._selection.dropped_sample)
        write_lines(self._layout.folder / DROPPED_PAIRS, sample)
        if with_list:
            write_lines(self._layout.dropped, self._list_dropped())

    def _list_dropped(self) -> Iterator[str]:
        """Give the lines of `dropped.tsv`, which names the corpus only if there are several."""
        corpus = self._selection.corpus
        columns = 3 if len(corpus.spans) > 1 else 2
        yield "\t".join(["line", "reason", "corpus"][:columns])
        dropped = corpus.decisions > Decision.TEST
        reasons = corpus.decision_names(dropped)
        for origin, reason in zip(corpus.origins(dropped), reasons, strict=True):
            yield "\t".join([str(origin.line), reason, origin.corpus][:columns])

    def write_monolingual(
        self, path: Path, settings: TextSettings, warn: Warn
    ) -> MonolingualCounts:
        held_out = self._selection.held_out.values()
        references = (pair.target or "" for each in held_out for pair in each.raw)
        reference_keys = wording_keys(references).tobytes()
        raw = reading.monolingual_batches(path, settings.language, warn)
        tokenized = self._store.run("Tokenising", worker.tokenize_monolingual, settings, raw)

        def batches() -> Iterator[tuple[int, LinesToFinish]]:
            for saved in tokenized:
                batch = saved.load()
                recasing = self._target_truecaser.recasing(batch.vocabulary)
                yield (
                    saved.lines,
                    LinesToFinish(batch.packed_text, batch.wording_keys, recasing, reference_keys),
                )

        lines = sum(saved.lines for saved in tokenized)
        finished = self._store.run("Truecasing", worker.finish_monolingual, None, batches(), lines)
        total = MonolingualCounts(lines=0, tokens=0, dropped={"empty": 0, "held_out": 0})
        with safe_outputs(self._layout.monolingual) as (stream,):
            for saved in finished:
                batch = saved.load()
                stream.write(batch.text)
                total["lines"] += batch.counts["lines"]
                total["tokens"] += batch.counts["tokens"]
                for reason, count in batch.counts["dropped"].items():
                    total["dropped"][reason] += count
        return total


def _write(path: Path, content: bytes) -> None:
    with safe_outputs(path) as (stream,):
        stream.write(content)


def _in_groups(items: Iterator[bytes], size: int) -> Iterator[list[bytes]]:
    while group := list(islice(items, size)):
        yield group


def _vocabulary(lines: list[str]) -> list[str]:
    """List the distinct tokens in a fixed order, so that the batch's hash is always the same."""
    return list(dict.fromkeys(tokens_of(" ".join(lines))))


def _total(counts: Sequence[SplitCounts], labels: Sequence[str]) -> SplitCounts:
    verbs = Counter(dict.fromkeys(labels, 0))
    for each in counts:
        verbs.update(each.verbs)
    return SplitCounts(
        pairs=sum(each.pairs for each in counts),
        source_tokens=sum(each.source_tokens for each in counts),
        target_tokens=sum(each.target_tokens for each in counts),
        verbs=dict(verbs),
    )
