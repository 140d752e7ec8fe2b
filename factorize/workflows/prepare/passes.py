"""The passes over a corpus: tokenise and select, count casings, then truecase and label."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from factorize.corpus.cleaning import Fate, Limits, sentence_keys
from factorize.corpus.manifest import Layout, SplitCounts
from factorize.corpus.pairs import AlignedText, Pair
from factorize.corpus.splitting import Sizes
from factorize.corpus.truecaser import Truecaser, model_lines
from factorize.errors import FactorizeError
from factorize.files import write_lines
from factorize.workflows.prepare import outputs, reading, worker
from factorize.workflows.prepare.selection import Part, list_dropped, select
from factorize.workflows.prepare.settings import Inputs, Settings
from factorize.workflows.prepare.store import Parcel, Shard, ShardStore
from factorize.workflows.prepare.worker import SIDES, Labelling


class Passes:
    """Call them in order. They write into `layout`."""

    def __init__(
        self,
        inputs: Inputs,
        settings: Settings,
        store: ShardStore,
        layout: Layout,
        warn: Callable[[str], None],
    ) -> None:
        self._inputs = inputs
        self._settings = settings
        self._store = store
        self._layout = layout
        self._warn = warn
        self._truecasers: dict[str, Truecaser] = {}

    def tokenize_and_select(self) -> list[Part]:
        inputs, settings = self._inputs, self._settings
        supplied = {
            split: self._tokenize(AlignedText(paths), str(paths[0]), limits=None)
            for split in (Fate.TUNE, Fate.TEST)
            if (paths := inputs.supplied(split.label))
        }
        name = str(inputs.source or inputs.zip or inputs.tmx or inputs.xces)
        by_document = settings.by_document or bool(inputs.documents)
        pairs = reading.open_corpus(inputs, settings)
        corpus = self._tokenize(pairs, name, settings.limits, documents=by_document)
        tune, test = (settings.size_to_draw(split, inputs) for split in outputs.HELD_OUT_SPLITS)
        parts = select(corpus, supplied, Sizes(tune, test, settings.train_size), settings)
        training = sum(part.fates.count(Fate.TRAIN) for part in parts)
        if training < (settings.train_size or 0):
            self._warn(f"only {training:,} pairs are left for training, fewer than --train-size.")
        return parts

    def _tokenize(
        self, pairs: Iterable[Pair], name: str, limits: Limits | None, *, documents: bool = False
    ) -> list[Shard]:
        total = pairs.count() if isinstance(pairs, AlignedText) else None
        parcels = reading.inspected(
            reading.pair_parcels(pairs, documents=documents), name, self._warn
        )
        job = (self._settings.text, limits)
        if shards := self._store.run("Tokenising", worker.tokenize_pairs, job, parcels, total):
            return shards
        raise FactorizeError(f"{name}: it holds no sentences. Check that it is the right file.")

    def learn_truecasers(self, parts: Sequence[Part]) -> None:
        if not self._settings.truecase:
            return
        training = [part for part in parts if part.has(Fate.TRAIN)]
        shards = self._run_on_parts("Learning case", worker.count_casings, None, training)
        for side, language in zip(SIDES, self._layout.languages, strict=True):
            counts: Counter[str] = Counter()
            for shard in shards:
                counts.update(json.loads(shard[side]))
            write_lines(self._layout.truecaser(language), model_lines(counts))
            counts.clear()
            # Read back, so that new text meets exactly the model that the corpus met.
            self._truecasers[side] = Truecaser.load(self._layout.truecaser(language))

    def write_pairs(
        self, parts: Sequence[Part], labelling: Labelling | None
    ) -> dict[str, SplitCounts]:
        kept = [part for part in parts if part.has(Fate.TRAIN, Fate.TUNE, Fate.TEST)]
        description = "Labelling" if labelling else "Writing"
        finished = self._run_on_parts(description, worker.finish_pairs, labelling, kept)
        outputs.write_splits(self._layout, finished, labelling)
        outputs.write_raw(self._layout, [part for part in kept if part.has(Fate.TUNE, Fate.TEST)])
        if self._settings.list_dropped:
            write_lines(self._layout.dropped, list_dropped(parts))
        return outputs.split_counts(finished, labelling.pinned.label_sets[0] if labelling else ())

    def write_monolingual(self, parts: Sequence[Part]) -> dict[str, Any] | None:
        if not (path := self._inputs.monolingual):
            return None
        held_out = outputs.held_out_lines(
            [p for p in parts if p.has(Fate.TUNE, Fate.TEST)], "target"
        )
        references = {"references": sentence_keys(chain(*held_out.values())).tobytes()}
        raw, text = reading.monolingual_parcels(path), self._settings.text
        shards = self._store.run("Tokenising", worker.tokenize_monolingual, text, raw)
        parcels = ((s.lines, self._text_of(s, ["target"]) | references) for s in shards)
        total = sum(shard.lines for shard in shards)
        finished = self._store.run("Truecasing", worker.finish_monolingual, None, parcels, total)
        outputs.join(outputs.blocks_of(finished, "target"), self._layout.monolingual)
        return outputs.monolingual_counts(finished)

    def _run_on_parts(
        self, description: str, work: Callable[[Any, Parcel], Parcel], job: Any, parts: list[Part]
    ) -> list[Shard]:
        parcels: Iterator[tuple[int, Parcel]] = (
            (part.shard.lines, self._text_of(part.shard, SIDES) | {"fates": part.fates})
            for part in parts
        )
        total = sum(part.shard.lines for part in parts)
        return self._store.run(description, work, job, parcels, total)

    def _text_of(self, shard: Shard, sides: Sequence[str]) -> Parcel:
        """Tokenised text and, once the truecasers are learnt, what they say about its words."""
        parcel = {side: shard[side] for side in sides}
        for side in sides:
            if truecaser := self._truecasers.get(side):
                recasing = truecaser.recasing(worker.decode_lines(shard[f"{side}.vocabulary"]))
                parcel[f"{side}.recasing"] = worker.encode_json(vars(recasing))
        return parcel
