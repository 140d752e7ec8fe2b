"""Cutting Moses' tables down to the phrases that given sentences can use.

Scoring every phrase of a corpus is most of the cost of training, and a test set uses few of
them. The filters keep all the counts behind a kept score, so it equals the full table's.
The files are Moses' own and have millions of lines, so they are read as bytes.
"""

import heapq
import mmap
import re
from bisect import bisect_left
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sized
from contextlib import contextmanager
from functools import cache
from itertools import groupby
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.jobs.store import step_version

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


def read_rows(table: str) -> list[list[bytes]]:
    """Read all of a small table, each line as its fields, so that the file can be written anew."""
    return [line.removesuffix(b"\n").split(BARS) for line in _lines(table)]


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
    _replace_extracted(extracted, _starting_with(phrases_in(texts), extracted), output)


@step_version(2)
def keep_usable_labelled(extracted: str, texts: list[Path], output: str) -> None:
    """Keep the phrase pairs whose source occurs in the tuning or test set, with any labels."""
    usable = set(map(bare, phrases_in(texts)))
    lines = (line for line in _lines(extracted) if bare(_first(line)) in usable)
    _replace_extracted(extracted, lines, output)


def _replace_extracted(extracted: str, usable: Iterable[bytes], output: str) -> None:
    _write(output, usable)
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


class _SortedTable:
    """A table that is sorted by byte. The search is binary, so one of any size opens at once."""

    def __init__(self, lines: mmap.mmap) -> None:
        self._lines = lines

    def _line_at(self, position: int) -> bytes:
        self._lines.seek(self._lines.rfind(b"\n", 0, position) + 1)
        return self._lines.readline()

    def first_from(self, prefix: bytes) -> bytes:
        """Give the first line that does not sort before the prefix, or nothing at the end."""
        position = bisect_left(range(len(self._lines)), prefix, key=self._line_at)
        return self._line_at(position) if position < len(self._lines) else b""

    def entries(self, phrase: bytes) -> list[bytes]:
        found, line = [], self.first_from(phrase + BARS)
        while line.startswith(phrase + BARS):
            found.append(line)
            line = self._lines.readline()
        return found

    def with_each_label(self, opening: bytes) -> Iterator[bytes]:
        """Yield the opening with each label that its last word has at the start of some line."""
        prefix = opening + b"|"
        line = self.first_from(prefix)
        while line.startswith(prefix):
            labelled = line[: line.index(b" ", len(prefix))]
            yield labelled
            line = self.first_from(labelled + b"!")  # the byte that follows the space


@contextmanager
def _opened(table: Path) -> Iterator[_SortedTable]:
    with table.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as lines:
        yield _SortedTable(lines)


def look_up(phrases: Iterable[bytes], table: Path) -> Iterator[bytes]:
    """Yield the lines of these source phrases, from a table that is sorted by byte."""
    if not table.stat().st_size:
        return
    with _opened(table) as lines:
        # Most long phrases of a text are skipped unsearched, since no line starts as they do.
        openings = {b""}
        for phrase in sorted(phrases):
            without_last_word = phrase.rpartition(b" ")[0]
            if without_last_word not in openings:
                continue
            if lines.first_from(phrase + b" ").startswith(phrase + b" "):
                openings.add(phrase)
                yield from lines.entries(phrase)


def substitute_labellings(
    phrases: Iterable[bytes], labellings_of: Callable[[bytes], Mapping[bytes, Sized]]
) -> Iterator[tuple[bytes, bytes]]:
    """Pair each phrase that its labels hide from a table with a labelling that the table has.

    A table of labelled words may know `ratified|BOUNDED` and not `ratified|UNBOUNDED`, which the
    decoder would leave in English. So a phrase with such a token gets the translations of the
    labelling that has the most. `labellings_of` gives those of a bare phrase, by labelling.
    """

    @cache
    def is_known(token: bytes) -> bool:
        return token in labellings_of(bare(token))

    for phrase in sorted(phrases):
        if not all(map(is_known, phrase.split())):
            known = labellings_of(bare(phrase))
            if known and phrase not in known:
                yield phrase, max(sorted(known), key=lambda labelled: len(known[labelled]))


def _substitute_entries(phrases: Iterable[bytes], table: Path) -> Iterator[bytes]:
    with _opened(table) as lines:

        @cache
        def openings(words: bytes) -> list[bytes]:
            """List the labellings of these words with which some line starts."""
            earlier, _, word = words.rpartition(b" ")
            starts = [start + b" " for start in openings(earlier)] if earlier else [b""]
            return [each for start in starts for each in lines.with_each_label(start + word)]

        def labellings_of(words: bytes) -> dict[bytes, list[bytes]]:
            return {each: found for each in openings(words) if (found := lines.entries(each))}

        for phrase, substitute in substitute_labellings(phrases, labellings_of):
            yield from (phrase + line[len(substitute) :] for line in lines.entries(substitute))


def select_for(text: str | Path, tables: list[tuple[Path, Path]]) -> None:
    """Filter the tables for the text to translate, so that the decoder loads them quickly."""
    _select(phrases_in([text]), tables, further_entries=[])


@step_version(2)
def select_for_labelled(text: str | Path, tables: list[tuple[Path, Path]]) -> None:
    """Filter a table of labelled words for the text, so that no label makes a word unknown."""
    ((table, _),) = tables  # a back-off table would do this job itself
    labelled = phrases_in([text])
    _select(labelled, tables, list(_substitute_entries(labelled, table)))


def _select(
    labelled: set[bytes], tables: list[tuple[Path, Path]], further_entries: list[bytes]
) -> None:
    plain = set(map(bare, labelled))
    reordering: set[bytes] = set()
    for number, (phrases, orientations) in enumerate(tables):
        entries = [*look_up(labelled | plain, phrases), *further_entries]
        _write(f"phrases{number}", entries)
        pairs = _bare_pairs(entries)
        reordering.update(line for line in look_up(plain, orientations) if _pair(line) in pairs)
    _write("reordering", sorted(reordering))
