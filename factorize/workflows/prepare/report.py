"""A manifest's counts as tables."""

from typing import Any

from factorize.corpus.manifest import Manifest
from factorize.tables.printing import Table

_REASONS = {
    "unaligned": "one language is missing",
    "empty": "a side is empty",
    "too_short": "a side has under {min_tokens} tokens",
    "too_long": "a side has over {max_tokens} tokens",
    "ratio": "a side is over {max_ratio:g} times as long as the other",
    "duplicate": "the same pair came earlier",
    "held_out": "its source is in the tune or test set",
    "not_sampled": "beyond --train-size",
}


def corpus_table(manifest: Manifest) -> Table:
    labels = list(dict.fromkeys(label for s in manifest.splits.values() for label in s.verbs))
    figures = {
        name: [split.pairs, split.source_tokens, split.target_tokens]
        + [sum(split.verbs.values())] * bool(labels)
        + [split.verbs.get(label, 0) for label in labels]
        for name, split in manifest.splits.items()
    }
    figures["total"] = [sum(column) for column in zip(*figures.values(), strict=True)]
    header = ["Split", "Pairs", "Tokens, en", f"Tokens, {manifest.target_language}"]
    header += ["Simple Past"] * bool(labels) + labels
    rows = [[name, *(f"{n:,}" for n in row)] for name, row in figures.items()]
    return Table(f"Kept: {manifest.pairs_kept:,} of {manifest.pairs_read:,} pairs", header, rows)


def dropped_table(manifest: Manifest) -> Table:
    rows = [
        [reason, f"{count:,}", _REASONS[reason].format_map(manifest.settings)]
        for reason, count in manifest.dropped.items()
        if count
    ]
    return Table(f"Dropped: {sum(manifest.dropped.values()):,}", ["Reason", "Pairs", "Why"], rows)


def monolingual_table(counts: dict[str, Any]) -> Table:
    figures = [counts["lines"], counts["tokens"], *counts["dropped"].values()]
    header = ["Lines", "Tokens", "Dropped, empty", "Dropped, in the tune or test set"]
    return Table("Monolingual text", header, [[f"{n:,}" for n in figures]])


def tables(manifest: Manifest) -> list[Table]:
    shown = [corpus_table(manifest), dropped_table(manifest)]
    if manifest.monolingual:
        shown.append(monolingual_table(manifest.monolingual))
    return [table for table in shown if table.rows]
