"""Joining finished shards into the files of a prepared folder, and adding up their counts."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from factorize.corpus.manifest import SOURCE_LANGUAGE, SPLITS, Layout, SplitCounts
from factorize.factors.formats import writer_for
from factorize.files import encode_lines, safe_outputs
from factorize.workflows.prepare.selection import Part
from factorize.workflows.prepare.settings import Inputs, Settings
from factorize.workflows.prepare.store import Shard
from factorize.workflows.prepare.worker import SIDES, Labelling, lines_of_split

HELD_OUT_SPLITS = SPLITS[1:]


def output_paths(
    layout: Layout, inputs: Inputs, settings: Settings, labelling: Labelling | None
) -> list[Path]:
    """Every file that a run will publish, but for the manifest."""
    languages = layout.languages
    paths = [layout.plain(split, language) for split in SPLITS for language in languages]
    paths += [layout.raw(split, language) for split in HELD_OUT_SPLITS for language in languages]
    if labelling:
        paths += [layout.factored(split, language) for split in SPLITS for language in languages]
    if labelling and labelling.format != "moses":
        writer = writer_for(labelling.format, labelling.pinned.label_sets)
        for split in SPLITS:
            made = writer.paths(layout.converted(split, labelling.format))
            # A toolkit takes its vocabulary from the training part alone.
            paths += [path for path in made if split == "train" or path.suffix != ".fsv"]
    if settings.truecase:
        paths += map(layout.truecaser, languages)
    if inputs.monolingual:
        paths.append(layout.monolingual)
    if settings.list_dropped:
        paths.append(layout.dropped)
    return paths


def join(blocks: Iterable[bytes], *paths: Path) -> None:
    with safe_outputs(*paths) as streams:
        for block in blocks:
            for stream in streams:
                stream.write(block)


def blocks_of(shards: Sequence[Shard], name: str) -> Iterator[bytes]:
    return (shard[name] for shard in shards)


def write_splits(layout: Layout, finished: Sequence[Shard], labelling: Labelling | None) -> None:
    source, target = layout.languages
    for split in SPLITS:
        join(blocks_of(finished, f"{split}.source"), layout.plain(split, source))
        twin = [layout.factored(split, target)] if labelling else []
        join(blocks_of(finished, f"{split}.target"), layout.plain(split, target), *twin)
        if labelling:
            join(blocks_of(finished, f"{split}.factored"), layout.factored(split, SOURCE_LANGUAGE))
        if labelling and labelling.format != "moses":
            writer = writer_for(labelling.format, labelling.pinned.label_sets)
            blocks = (
                [shard[name] for name in shard.names() if name.startswith(f"{split}.converted.")]
                for shard in finished
            )
            writer.write(layout.converted(split, labelling.format), blocks)


def held_out_lines(parts: Sequence[Part], name: str) -> dict[str, list[str]]:
    lines: dict[str, list[str]] = {split: [] for split in HELD_OUT_SPLITS}
    for part in parts:
        block = part.shard[name]
        for split in HELD_OUT_SPLITS:
            lines[split] += lines_of_split(block, part.fates, split)
    return lines


def write_raw(layout: Layout, parts: Sequence[Part]) -> None:
    for side, language in zip(SIDES, layout.languages, strict=True):
        for split, lines in held_out_lines(parts, f"{side}.raw").items():
            join([encode_lines(lines)], layout.raw(split, language))


def split_counts(finished: Sequence[Shard], labels: Sequence[str]) -> dict[str, SplitCounts]:
    counts = [json.loads(shard["counts"]) for shard in finished]
    return {split: _total([of_shard[split] for of_shard in counts], labels) for split in SPLITS}


def _total(counts: list[dict[str, Any]], labels: Sequence[str]) -> SplitCounts:
    verbs = Counter(dict.fromkeys(labels, 0))
    for count in counts:
        verbs.update(count["verbs"])
    names = ("pairs", "source_tokens", "target_tokens")
    return SplitCounts(verbs=dict(verbs), **{n: sum(count[n] for count in counts) for n in names})


def monolingual_counts(finished: Sequence[Shard]) -> dict[str, Any]:
    total = Counter(lines=0, tokens=0, empty=0, held_out=0)
    for shard in finished:
        total.update(json.loads(shard["counts"]))
    return {"lines": total.pop("lines"), "tokens": total.pop("tokens"), "dropped": dict(total)}
