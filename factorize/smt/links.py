"""The word alignment that all systems share."""

import math
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from factorize.bitext.alignment import align
from factorize.corpus.escaping import split_tokens
from factorize.corpus.lines import read_aligned, read_lines
from factorize.errors import FactorizeError
from factorize.files import write_lines

# The aligner holds its corpus in memory, so a larger one is aligned in equal parts.
MAX_PAIRS_AT_ONCE = 500_000
_LINK = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")


def _aligned_lines(source: Path, target: Path) -> Iterator[str]:
    count = sum(1 for _ in read_lines(source))
    size = math.ceil(count / math.ceil(count / MAX_PAIRS_AT_ONCE))
    rows = read_aligned(source, target)
    while pairs := [(split_tokens(s), split_tokens(t)) for s, t in islice(rows, size)]:
        for alignment in align(pairs):
            yield " ".join(f"{i}-{j}" for i, j in alignment.symmetrized())


def align_corpus(source: Path, target: Path, output: str) -> None:
    """Align the words both ways, and join the links by grow-diag-final-and."""
    write_lines(Path(output), _aligned_lines(source, target))


def _checked_lines(links: Path, source: Path, target: Path) -> Iterator[str]:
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
    write_lines(Path(output), _checked_lines(links, source, target))
