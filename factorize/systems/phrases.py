"""Cutting Moses' tables down to the phrases that given sentences can use.

Scoring every phrase of a corpus is most of the cost of training, and a test set uses few of
them. The filters keep all the counts behind a kept score, so it equals the full table's.
The files are Moses' own and have millions of lines, so they are read as bytes.
"""

import heapq
import mmap
import re
from bisect import bisect_left
from collections.abc import Container, Iterable, Iterator
from itertools import groupby
from pathlib import Path

from factorize.errors import FactorizeError

MAX_PHRASE_LENGTH = 7
# The decoder takes the 20 best translations of a phrase by weighted score; this leaves a choice.
MAX_TRANSLATIONS = 40

BARS = b" ||| "
_FACTORS = re.compile(rb"\|[^ ]+")


def _lines(path: str | Path) -> Iterator[bytes]:
    with Path(path).open("rb") as file:
        yield from file


def _write(path: str, lines: Iterable[bytes]) -> None:
    with Path(path).open("wb") as file:
        file.writelines(lines)


def bare(phrase: bytes) -> bytes:
    """Remove the labels from a phrase."""
    return _FACTORS.sub(b"", phrase)


def _first(line: bytes) -> bytes:
    return line[: line.index(BARS)]


def _pair(line: bytes) -> tuple[bytes, bytes]:
    source, target, _ = line.split(BARS, 2)
    return source, target


def _starting_with(phrases: Container[bytes], path: str | Path) -> Iterator[bytes]:
    return (line for line in _lines(path) if line[: line.index(BARS)] in phrases)


def phrases_in(texts: Iterable[str | Path]) -> set[bytes]:
    """Collect every run of tokens in the texts that is short enough to be a phrase."""
    sentences = (line.split() for text in texts for line in _lines(text))
    return {
        b" ".join(tokens[start : start + length])
        for tokens in sentences
        for start in range(len(tokens))
        for length in range(1, MAX_PHRASE_LENGTH + 1)
    }


def keep_usable(extracted: str, texts: list[Path], output: str) -> None:
    """Keep the phrase pairs whose source occurs in the tuning or test set."""
    _write(output, _starting_with(phrases_in(texts), extracted))
    Path(extracted).unlink()
    if not Path(output).stat().st_size:
        raise FactorizeError(
            "training gave no phrase that occurs in the tuning or test set. "
            "Use a larger corpus, with all three sets in the same language."
        )


def keep_frequent(scored: str, output: str) -> None:
    """Keep the most frequent translations of each source phrase."""

    def count(line: bytes) -> float:
        counts = line.split(BARS)[4].partition(b"|")[0]  # bars may end the line
        return float(counts.split()[-1])  # the pair's own count is the last

    groups = (lines for _, lines in groupby(_lines(scored), _first))
    best = (heapq.nlargest(MAX_TRANSLATIONS, lines, key=count) for lines in groups)
    _write(output, (line for lines in best for line in lines))


def keep_inverse(extracted: str, direct: str, output: str) -> None:
    """Keep the inverse pairs of the remaining translations, whatever their source."""
    _write(output, _starting_with({_pair(line)[1] for line in _lines(direct)}, extracted))
    Path(extracted).unlink()


def match_halves(inverse: str, direct: str, output: str) -> None:
    """Put the inverse scores in the order of the direct ones."""
    matched = dict.fromkeys(map(_pair, _lines(direct)), b"")
    for line in _lines(inverse):
        if (pair := _pair(line)) in matched:
            matched[pair] = line
    _write(output, matched.values())


def _bare_pairs(lines: Iterable[bytes]) -> set[tuple[bytes, bytes]]:
    return {(bare(source), target) for source, target in map(_pair, lines)}


def keep_reordering(reordering: Path, phrases: str, output: str) -> None:
    """Keep the reordering scores of the phrase table's pairs."""
    pairs = _bare_pairs(_lines(phrases))
    _write(output, (line for line in _lines(reordering) if _pair(line) in pairs))


def look_up(phrases: Iterable[bytes], table: Path) -> Iterator[bytes]:
    """Yield the lines of these source phrases, from a table that is sorted by byte.

    The search is binary, so a table of any size opens at once.
    """
    if not table.stat().st_size:
        return
    with table.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as lines:

        def line_at(position: int) -> bytes:
            lines.seek(lines.rfind(b"\n", 0, position) + 1)
            return lines.readline()

        def first_from(prefix: bytes) -> bytes:
            position = bisect_left(range(len(lines)), prefix, key=line_at)
            return line_at(position) if position < len(lines) else b""

        # Most long phrases of a text are skipped unsearched, since no line starts as they do.
        openings = {b""}
        for phrase in sorted(phrases):
            without_last_word = phrase.rpartition(b" ")[0]
            if without_last_word not in openings:
                continue
            if not first_from(phrase + b" ").startswith(phrase + b" "):
                continue
            openings.add(phrase)
            line = first_from(phrase + BARS)
            while line.startswith(phrase + BARS):
                yield line
                line = lines.readline()


def select_for(text: str | Path, tables: list[tuple[Path, Path]]) -> None:
    """Filter the tables for the text to translate, so that the decoder loads them quickly."""
    labelled = phrases_in([text])
    plain = set(map(bare, labelled))
    reordering: set[bytes] = set()
    for number, (phrases, orientations) in enumerate(tables):
        entries = list(look_up(labelled | plain, phrases))
        _write(f"phrases{number}", entries)
        pairs = _bare_pairs(entries)
        reordering.update(line for line in look_up(plain, orientations) if _pair(line) in pairs)
    _write("reordering", sorted(reordering))
