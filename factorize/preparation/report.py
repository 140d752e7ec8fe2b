"""A manifest's counts as tables."""

from factorize.formats.printing import Table
from factorize.preparation.cleaning import DROP_REASONS
from factorize.preparation.manifest import SPLITS, Manifest, MonolingualCounts


def corpus_table(manifest: Manifest) -> Table:
    labels = list(dict.fromkeys(label for s in manifest.splits.values() for label in s.verbs))
    header = ["Split", "Pairs", "Tokens, en", f"Tokens, {manifest.target_language}"]
    if labels:
        header += ["Simple Past", *labels]
    figures = {}
    for name, split in manifest.splits.items():
        figures[name] = [split.pairs, split.source_tokens, split.target_tokens]
        if labels:
            by_label = [split.verbs.get(label, 0) for label in labels]
            figures[name] += [sum(by_label), *by_label]
    figures["total"] = [sum(column) for column in zip(*figures.values(), strict=True)]
    rows = [[name, *(f"{n:,}" for n in row)] for name, row in figures.items()]
    return Table(f"Kept: {manifest.pairs_kept:,} of {manifest.pairs_read:,} pairs", header, rows)


def corpora_table(manifest: Manifest) -> Table:
    rows = []
    for corpus in manifest.corpora:
        figures = [corpus.pairs_read, *corpus.kept.values(), sum(corpus.dropped.values())]
        reasons = ", ".join(f"{name} {count:,}" for name, count in corpus.dropped.items() if count)
        rows.append([corpus.name, *(f"{n:,}" for n in figures), reasons])
    return Table("By corpus", ["Corpus", "Read", *map(str.title, SPLITS), "Dropped", "As"], rows)


def dropped_table(manifest: Manifest) -> Table:
    rows = [
        [reason, f"{count:,}", DROP_REASONS[reason].format_map(manifest.settings)]
        for reason, count in manifest.dropped.items()
        if count
    ]
    return Table(f"Dropped: {sum(manifest.dropped.values()):,}", ["Reason", "Pairs", "Why"], rows)


def monolingual_table(counts: MonolingualCounts) -> Table:
    figures = [counts["lines"], counts["tokens"], *counts["dropped"].values()]
    header = ["Lines", "Tokens", "Dropped, empty", "Dropped, in the tune or test set"]
    return Table("Monolingual text", header, [[f"{n:,}" for n in figures]])


def tables(manifest: Manifest) -> list[Table]:
    shown = [corpus_table(manifest), dropped_table(manifest)]
    if len(manifest.corpora) > 1:
        shown.append(corpora_table(manifest))
    if manifest.monolingual:
        shown.append(monolingual_table(manifest.monolingual))
    return [table for table in shown if table.rows]
