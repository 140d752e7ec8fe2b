"""The texts and word links of an engine, checked for faults that Moses passes in silence."""

import math
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.formats.files import write_lines
from factorize.formats.lines import read_aligned, read_lines
from factorize.labelling.factors.moses import split_factors
from factorize.preparation.manifest import SPLITS
from factorize.systems.progress import report_progress
from factorize.tenses.alignment import align
from factorize.text.escaping import RESERVED, split_tokens

# The aligner holds its corpus in memory, so a larger one is aligned in equal parts.
MAX_PAIRS_AT_ONCE = 500_000
_LINK = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")


def concatenate(texts: list[Path], output: str) -> None:
    """Join the texts, line by line."""
    write_lines(Path(output), chain.from_iterable(map(read_lines, texts)))


def first_lines(text: Path, count: int, output: str) -> None:
    """Take the first sentences of the tuning set."""
    write_lines(Path(output), islice(read_lines(text), count))


def _plain_lines(text: Path, other_side: Path, *, allow_empty: bool) -> Iterator[str]:
    for number, (line, _) in enumerate(read_aligned(text, other_side), 1):
        if reserved := RESERVED.search(line):
            raise FactorizeError(
                f"{text}:{number}: an unescaped {reserved[0]}, which Moses reserves. "
                "Run `factorize prepare` again, and leave its files as they are."
            )
        tokens = split_tokens(line)
        if not (tokens or allow_empty):
            raise FactorizeError(
                f"{text}:{number}: an empty training sentence. "
                "Run `factorize prepare` again, with cleaning on."
            )
        yield " ".join(tokens)


def copy_plain(texts: list[Path], other_sides: list[Path]) -> None:
    """Copy one side of each split, checking its length and its escapes."""
    for split, text, other_side in zip(SPLITS, texts, other_sides, strict=True):
        write_lines(Path(split), _plain_lines(text, other_side, allow_empty=split != "train"))


def checked_factored_lines(
    pairs: Iterable[tuple[str, ...]], factored: Path, factor_count: int
) -> Iterator[str]:
    """Yield the first line of each pair, which must be the second with labels on every token."""
    for number, (line, plain_line) in enumerate(pairs, 1):
        words, factors = split_factors(line)
        if not all(len(labels) == factor_count - 1 and all(labels) for labels in factors):
            raise FactorizeError(
                f"{factored}:{number}: every token needs {factor_count - 1} label(s), as in "
                "word|LABEL. Run `factorize check` on this file."
            )
        if words != split_tokens(plain_line):
            raise FactorizeError(
                f"{factored}:{number}: without its labels, this is not the baseline's sentence. "
                "All systems must see the same words: prepare it with the same seed and sizes."
            )
        yield " ".join(split_tokens(line))


def copy_factored(texts: list[Path], plain_texts: list[Path], factors: int) -> None:
    """Copy the labelled side, checking that it has the baseline's words."""
    for split, text, plain in zip(SPLITS, texts, plain_texts, strict=True):
        write_lines(Path(split), checked_factored_lines(read_aligned(text, plain), text, factors))


def count_factors(factored: Path) -> int:
    """Count the factors of the file's first token, the word among them."""
    first = next((token for line in read_lines(factored) for token in split_tokens(line)), "")
    return max(2, first.count("|") + 1)


def _aligned_lines(source: Path, target: Path) -> Iterator[str]:
    count = sum(1 for _ in read_lines(source))
    parts = math.ceil(count / MAX_PAIRS_AT_ONCE)
    size = math.ceil(count / parts)
    rows = read_aligned(source, target)

    def report(part: int, share_of_part: float) -> None:
        report_progress("aligning", (part + share_of_part) / parts)

    for part in range(parts):
        report(part, 0)
        pairs = [(split_tokens(s), split_tokens(t)) for s, t in islice(rows, size)]
        for alignment in align(pairs, report=partial(report, part)):
            yield " ".join(f"{i}-{j}" for i, j in alignment.symmetrized())


def align_corpus(source: Path, target: Path, output: str) -> None:
    """Align the words both ways, and join the links by grow-diag-final-and."""
    write_lines(Path(output), _aligned_lines(source, target))


def _checked_links(links: Path, source: Path, target: Path) -> Iterator[str]:
    for number, (line, *pair) in enumerate(read_aligned(links, source, target), 1):
        sources, targets = (len(split_tokens(side)) for side in pair)
        for word in line.split():
            link = _LINK.fullmatch(word)
            if not (link and int(link[1]) < sources and int(link[2]) < targets):
                raise FactorizeError(
                    f"{links}:{number}: {word[:40]} is no link between these {sources} source and "
                    f"{targets} target tokens. Align the prepared training files, English first."
                )
        yield " ".join(line.split())


def copy_links(links: Path, source: Path, target: Path, output: str) -> None:
    """Copy the word alignment, checking that it has a line for each pair and fits it."""
    write_lines(Path(output), _checked_links(links, source, target))


def pieces(line: str, most_tokens: int) -> list[str]:
    """Cut a line into pieces for a decoder. An empty line, which would crash Thot, has none."""
    tokens = split_tokens(line)
    starts = range(0, len(tokens), most_tokens)
    return [" ".join(tokens[start : start + most_tokens]) for start in starts]
