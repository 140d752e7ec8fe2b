"""Learning the truecasers, and writing the files of a prepared folder."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from factorize.formats.files import encode_lines, json_line, safe_outputs, write_lines
from factorize.formats.lines import in_batches
from factorize.formats.sentences import read_sentences
from factorize.formats.table_options import TableReading
from factorize.jobs.batches import BatchStore, Saved
from factorize.labelling.classifier.model import MODEL_FILES
from factorize.labelling.factors.formats import writer_for
from factorize.options import Warn
from factorize.preparation import worker
from factorize.preparation.cleaning import Decision, wording_keys
from factorize.preparation.manifest import (
    DROPPED_PAIRS,
    SPLITS,
    Layout,
    MonolingualCounts,
    SplitCounts,
)
from factorize.preparation.reading import BATCH_PAIRS
from factorize.preparation.selection import Selection
from factorize.preparation.settings import HELD_OUT_SPLITS, PrepareSettings, TextSettings
from factorize.preparation.worker import Casings, Labelling, Monolingual, PairsToFinish
from factorize.text.truecaser import Recasing, Truecaser, model_lines, tokens_of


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
        self._truecasers = [Truecaser(()), Truecaser(())]  # of the source and the target
        self._casings: list[Saved[tuple[Casings, Casings]]] = []  # of each training batch

    def learn_truecasers(self) -> None:
        corpus = self._selection.corpus
        self._casings = self._store.run(
            "Counting case", worker.count_casings, None, corpus.kept(), corpus.kept_count
        )
        totals: list[Counter[str]] = [Counter(), Counter()]
        for saved in self._casings:
            for total, side in zip(totals, saved.load(), strict=True):
                total.update(side.counts)
        paths = list(map(self._layout.truecaser, self._layout.languages))
        for path, total in zip(paths, totals, strict=True):
            write_lines(path, model_lines(total))
        # Read back, so that new text meets exactly the model that the corpus met.
        self._truecasers = list(map(Truecaser.load, paths))

    def write_split(self, split: str, labelling: Labelling | None) -> SplitCounts:
        """Truecase and label one split, and write its plain and factored files."""
        batches, total = self._recased_batches(split), self._selection.sets[split].kept_count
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

    def _recased_batches(self, split: str) -> Iterator[tuple[int, PairsToFinish]]:
        """Give each batch with the part of the truecasers that it needs."""
        source, target = self._truecasers
        for number, (lines, pairs) in enumerate(self._selection.sets[split].kept()):
            if not self._casings:
                recasings = Recasing({}, {}), Recasing({}, {})
            elif split == "train":
                of_source, of_target = self._casings[number].load()
                recasings = (
                    source.recasing_of_training(of_source.first_words),
                    target.recasing_of_training(of_target.first_words),
                )
            else:
                recasings = (
                    source.recasing(_vocabulary(pairs.sources())),
                    target.recasing(_vocabulary(pairs.targets())),
                )
            yield lines, PairsToFinish(pairs, *recasings)

    def write_raw(self, split: str) -> None:
        of_split, layout = self._selection.sets[split], self._layout
        paths = [layout.raw(split, language) for language in layout.languages]
        with safe_outputs(*paths) as (source, target):
            for _, pairs in of_split.raw(of_split.is_kept):
                source.write(encode_lines(pairs.sources()))
                target.write(encode_lines(pairs.targets()))

    def write_origins(self, split: str) -> None:
        origins = self._selection.origins(split)
        rows = (f"{name}\t{line}\t{document}" for name, line, document, _ in origins)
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
        self, path: Path, settings: TextSettings, tables: TableReading, warn: Warn
    ) -> MonolingualCounts:
        sets = [self._selection.sets[split] for split in HELD_OUT_SPLITS]
        references = (pairs.targets() for each in sets for _, pairs in each.raw(each.is_kept))
        job = Monolingual(settings, wording_keys(chain.from_iterable(references)).tobytes())
        lines = read_sentences(
            path, "reference", language=settings.language, tables=tables, warn=warn
        )
        raw = ((len(batch.lines), batch.lines) for batch in in_batches(lines, BATCH_PAIRS))
        tokenized = self._store.run("Tokenising", worker.tokenize_monolingual, job, raw)
        counts: Counter[str] = Counter()

        def batches() -> Iterator[tuple[int, tuple[bytes, Recasing]]]:
            for saved in tokenized:
                batch = saved.load()
                counts.update(batch.counts)
                yield saved.lines, (batch.packed, self._truecasers[1].recasing(batch.vocabulary))

        total = sum(saved.lines for saved in tokenized)
        finished = self._store.run(
            "Truecasing", worker.truecase_monolingual, None, batches(), total
        )
        with safe_outputs(self._layout.monolingual) as (stream,):
            stream.writelines(saved.load() for saved in finished)
        dropped = {reason: counts[reason] for reason in ("empty", "held_out")}
        return MonolingualCounts(lines=counts["lines"], tokens=counts["tokens"], dropped=dropped)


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
