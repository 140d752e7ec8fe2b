"""Writing the files of a prepared folder, from parts that the workers make."""

import io
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path

from factorize.formats.files import json_line, safe_outputs, write_lines
from factorize.formats.lines import in_batches
from factorize.formats.sentences import read_sentences
from factorize.formats.table_options import TableReading
from factorize.jobs.batches import BatchStore
from factorize.jobs.blobs import Blob
from factorize.labelling.classifier.model import MODEL_FILES
from factorize.labelling.factors.formats import writer_for
from factorize.labelling.pinning import PinnedLabelling
from factorize.options import Warn
from factorize.preparation import worker
from factorize.preparation.cleaning import Decision, wording_keys
from factorize.preparation.growing_files import GrowingFiles
from factorize.preparation.manifest import (
    DROPPED_PAIRS,
    SPLITS,
    Layout,
    MonolingualCounts,
    SplitCounts,
)
from factorize.preparation.reading import BATCH_PAIRS
from factorize.preparation.selection import Selection
from factorize.preparation.settings import (
    HELD_OUT_SPLITS,
    SOURCE_LANGUAGE,
    PrepareSettings,
    TextSettings,
)
from factorize.preparation.stored_pairs import ChosenPairs
from factorize.preparation.truecasing import learn_truecasers
from factorize.preparation.worker import Labelling, Monolingual, PairsToFinish
from factorize.text.truecaser import Recasing, Truecaser

_BYTES_TO_CONVERT_AT_ONCE = 1 << 20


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


def growing_paths(layout: Layout) -> list[Path]:
    """List the files that a resumed run may go on with. It writes all others anew."""
    plain = [layout.plain(split, language) for split in SPLITS for language in layout.languages]
    return plain + [layout.factored(split, SOURCE_LANGUAGE) for split in SPLITS]


class FolderWriter:
    """Writes a selection into `layout`.

    Call `learn_truecasers` first, if at all, and `write_split` last, as it deletes the batches.
    """

    def __init__(self, selection: Selection, layout: Layout, store: BatchStore) -> None:
        self._selection = selection
        self._layout = layout
        self._store = store
        unchanged = [Blob.packed(Recasing({}, {}))] * 2
        self._recasings = dict.fromkeys(SPLITS, unchanged)  # of the source and the target

    def learn_truecasers(self) -> None:
        learnt = learn_truecasers(self._selection.corpus, self._held_out_pairs(), self._store)
        for language, side in zip(self._layout.languages, learnt, strict=True):
            _write([self._layout.truecaser(language)], [[side.model.read()]])
        for split in HELD_OUT_SPLITS:
            self._recasings[split] = [side.held_out_recasing for side in learnt]
        self._recasings["train"] = [side.training_recasing for side in learnt]

    def _held_out_pairs(self) -> list[ChosenPairs]:
        sets = (self._selection.sets[split] for split in HELD_OUT_SPLITS)
        return [pairs for each in sets for _, pairs in each.kept()]

    def write_split(
        self, split: str, pinned: PinnedLabelling | None, *, keep_batches: bool = False
    ) -> SplitCounts:
        """Truecase and label one split, and write its plain and factored files."""
        layout, of_split = self._layout, self._selection.sets[split]
        paths = [layout.plain(split, language) for language in layout.languages]
        if pinned:
            paths.append(layout.factored(split, SOURCE_LANGUAGE))
        files = GrowingFiles(paths)
        of_split.delete_batches_without_kept_pairs()
        batches = list(of_split.kept())
        finished = self._store.results(
            "Labelling" if pinned else "Truecasing",
            worker.finish_pairs,
            pinned,
            ((lines, PairsToFinish(pairs, self._recasings[split])) for lines, pairs in batches),
            of_split.kept_count,
            lambda number, result: files.already_hold(number, result.parts),
        )
        counts = []
        with closing(finished):  # so that an error here ends the progress bar
            for saved, (_, pairs) in zip(finished, batches, strict=True):
                result = saved.load()
                files.add(result.parts)
                counts.append(result.counts)
                if not keep_batches:
                    pairs.delete_batch()
        files.finish()
        if pinned:
            self._repeat_target(split)
        return _total(counts, pinned.label_sets[0] if pinned else ())

    def _repeat_target(self, split: str) -> None:
        """Give the target its second name, since Moses reads both sides from one stem."""
        language = self._layout.target_language
        plain, second = self._layout.plain(split, language), self._layout.factored(split, language)
        # The small sets get a true copy, as users edit them.
        if split == "train":
            with suppress(OSError):  # some file systems have no hard links
                second.hardlink_to(plain)
        if not second.exists():
            with plain.open("rb") as text, safe_outputs(second) as (copy,):
                shutil.copyfileobj(text, copy)

    def write_converted(self, split: str, labelling: Labelling) -> None:
        """Write a split's factored source again, in a neural toolkit's format."""
        writer = writer_for(labelling.format, labelling.pinned.label_sets)
        with self._layout.factored(split, SOURCE_LANGUAGE).open("rb") as factored:
            blocks = iter(
                lambda: factored.read(_BYTES_TO_CONVERT_AT_ONCE) + factored.readline(), b""
            )
            converted = self._store.without_saving(worker.converted, labelling, blocks)
            writer.write(self._layout.converted(split, labelling.format), converted)

    def write_raw(self, split: str) -> None:
        paths = [self._layout.raw(split, language) for language in self._layout.languages]
        batches = (pairs for _, pairs in self._selection.sets[split].kept())
        _write(paths, self._store.without_saving(worker.raw_lines, None, batches))

    def write_origins(self, split: str) -> None:
        batches = (pairs for _, pairs in self._selection.where_read(split))
        lines = self._store.without_saving(worker.origin_lines, None, batches)
        _write([self._layout.origins(split)], lines)

    def write_dropped_sample(self) -> None:
        sample = (json_line(vars(pair)) for pair in self._selection.dropped_sample)
        write_lines(self._layout.folder / DROPPED_PAIRS, sample)

    def write_dropped_list(self) -> None:
        """Write `dropped.tsv`, which names the corpus only if there are several."""
        corpus = self._selection.corpus
        # `Decision` numbers the three splits first, so every higher value is a reason to drop.
        is_dropped = corpus.decisions > Decision.TEST
        decisions = io.BytesIO(corpus.decisions[is_dropped].tobytes())
        batches = ((pairs, decisions.read(count)) for count, pairs in corpus.choose(is_dropped))
        with_corpus = len(corpus.spans) > 1
        header = b"line\treason\tcorpus\n" if with_corpus else b"line\treason\n"
        lines = self._store.without_saving(worker.dropped_lines, with_corpus, batches)
        _write([self._layout.dropped], chain([[header]], lines))

    def write_monolingual(
        self, path: Path, settings: TextSettings, tables: TableReading, warn: Warn, truecase: bool
    ) -> MonolingualCounts:
        references = (pairs.raw()[1] for pairs in self._held_out_pairs())
        job = Monolingual(settings, wording_keys(chain.from_iterable(references)).tobytes())
        lines = read_sentences(
            path, "reference", language=settings.language, tables=tables, warn=warn
        )
        raw = ((len(batch.lines), batch.lines) for batch in in_batches(lines, BATCH_PAIRS))
        tokenized = self._store.run(
            "Tokenising",
            worker.tokenize_monolingual,
            job,
            raw,
            is_usable=lambda number, result: result.packed.is_intact(),
        )
        model = self._layout.truecaser(settings.language)
        truecaser = Truecaser.load(model) if truecase else Truecaser(())
        counts: Counter[str] = Counter()

        def batches() -> Iterator[tuple[Blob, Recasing]]:
            for saved in tokenized:
                batch = saved.load()
                counts.update(batch.counts)
                yield batch.packed, truecaser.recasing(batch.vocabulary)

        truecased = self._store.without_saving(worker.truecase_monolingual, None, batches())
        _write([self._layout.monolingual], truecased)
        dropped = {reason: counts[reason] for reason in ("empty", "held_out")}
        return MonolingualCounts(lines=counts["lines"], tokens=counts["tokens"], dropped=dropped)


def _write(paths: Sequence[Path], batches: Iterable[Sequence[bytes]]) -> None:
    """Write files from batches that have a part for each."""
    with safe_outputs(*paths) as streams:
        for parts in batches:
            for stream, part in zip(streams, parts, strict=True):
                stream.write(part)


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
