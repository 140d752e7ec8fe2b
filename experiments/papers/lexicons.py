"""What is known of words apart from their sentences: WordNet, Gigaword, CELEX and Czech aspect."""

import tarfile
from collections import Counter
from dataclasses import dataclass
from functools import cache

from experiments.data import WORDNET, lines_of
from experiments.papers.corpora import INTERCORP_PROJECTED
from factorize.formats.lines import read_lines


@dataclass(frozen=True)
class Sense:
    supersense: str  # the number of the lexicographer's file
    path: list[str]  # the synset, then its hypernyms up to the top


@cache
def _wordnet(part_of_speech: str) -> tuple[dict[str, str], dict[str, list[str]]]:
    """Each lemma's most frequent synset, and each synset's fields. The format is wndb(5WN)."""

    def records(kind: str) -> list[list[str]]:
        lines = read_lines(WORDNET / f"{kind}.{part_of_speech}")
        return [line.partition("|")[0].split() for line in lines if not line.startswith(" ")]

    first_synsets = {fields[0]: fields[-int(fields[2])] for fields in records("index")}
    return first_synsets, {fields[0]: fields for fields in records("data")}


def most_frequent_sense(lemma: str, part_of_speech: str) -> Sense | None:
    first_synsets, synsets = _wordnet(part_of_speech)
    if lemma not in first_synsets:
        return None
    path = [first_synsets[lemma]]
    while "@" in (fields := synsets[path[-1]]):
        if (hypernym := fields[fields.index("@") + 1]) in path:
            break  # WordNet 3.0 has a cycle among its verbs
        path.append(hypernym)
    return Sense(synsets[path[0]][1], path)


@cache
def linguistic_indicators() -> dict[str, list[str]]:
    """Siegel & McKeown's 14 indicators for each verb, binned. Its frequency is left out."""
    header, *rows = map(str.split, lines_of("lexicons/gigaword-indicators-binned.tsv.xz"))
    return {
        row[0]: [f"{name} {value}" for name, value in zip(header[2:], row[2:], strict=False)]
        for row in rows
    }


@cache
def countability() -> dict[str, str]:
    rows = (line.partition("\t") for line in lines_of("lexicons/webcelex-countability.txt"))
    return {noun: value for noun, _, value in rows}


@cache
def czech_aspect_counts() -> Counter[tuple[str, str, bool]]:
    """How often an English lemma and form had a perfective translation (True), or not."""
    counts: Counter[tuple[str, str, bool]] = Counter()
    with tarfile.open(INTERCORP_PROJECTED / "projected_annotations.tar.xz") as archive:
        for member in archive:
            if member.isfile() and (file := archive.extractfile(member)):
                rows = (line.decode().rstrip().lower().split(",") for line in file)
                counts.update((row[3], row[2], row[6] == "pf") for row in rows)
    return counts
