"""Deciding each pair's fate: the one step that sees the whole corpus, as arrays of keys."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from factorize.corpus.cleaning import DROP_REASONS, Fate, Keys
from factorize.corpus.splitting import Sizes, draw_splits, drop_duplicates, drop_held_out
from factorize.workflows.prepare.settings import Settings
from factorize.workflows.prepare.store import Shard


@dataclass(frozen=True)
class Part:
    """A tokenised shard, and a byte for the fate of each of its pairs."""

    shard: Shard
    fates: bytes

    def has(self, *fates: Fate) -> bool:
        return any(fate in self.fates for fate in fates)


def _keys(shards: Sequence[Shard], name: str) -> Keys:
    return np.frombuffer(b"".join(shard[name] for shard in shards), "<u8")


def select(
    corpus: Sequence[Shard],
    supplied: dict[Fate, list[Shard]],
    sizes: Sizes,
    settings: Settings,
) -> list[Part]:
    fates = np.frombuffer(bytearray().join(shard["fates"] for shard in corpus), np.uint8)
    if settings.deduplicate:
        drop_duplicates(fates, _keys(corpus, "pair.keys"))
    sources = _keys(corpus, "source.keys")
    for shards in supplied.values():
        drop_held_out(fates, sources, _keys(shards, "source.keys"))
    documents = _keys(corpus, "document.keys")
    draw_splits(fates, sources, documents if len(documents) else None, sizes, settings.seed)
    by_shard = np.split(fates, np.cumsum([shard.lines for shard in corpus])[:-1])
    return [Part(shard, own.tobytes()) for shard, own in zip(corpus, by_shard, strict=True)] + [
        Part(shard, bytes([split]) * shard.lines)
        for split, shards in supplied.items()
        for shard in shards
    ]


def count_dropped(parts: Sequence[Part]) -> dict[str, int]:
    return {fate.label: sum(part.fates.count(fate) for part in parts) for fate in DROP_REASONS}


def list_dropped(parts: Sequence[Part]) -> Iterator[str]:
    yield "line\treason"
    labels = {fate.value: fate.label for fate in DROP_REASONS}
    for part in parts:
        lines = np.frombuffer(part.shard["lines"], "<u8").tolist()
        for line, fate in zip(lines, part.fates, strict=True):
            if fate in labels:
                yield f"{line}\t{labels[fate]}"
