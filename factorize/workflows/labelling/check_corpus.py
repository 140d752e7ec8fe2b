"""Checking a factored corpus against the files that it must line up with."""

import codecs
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

from factorize.corpus.lines import name_of, read_blocks, split_lines
from factorize.errors import FactorizeError
from factorize.factors.checker import Checker
from factorize.files import STANDARD_STREAM


@dataclass(frozen=True)
class Fault:
    file: str
    line: int
    cause: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.cause}"


@dataclass
class CheckSummary:
    lines: int = 0
    tokens: int = 0
    factors: int = 0
    fault_count: int = 0
    warnings: list[str] = field(default_factory=list)


def _noting_hazards(blocks: Iterable[bytes], name: str, warnings: list[str]) -> Iterator[bytes]:
    """factorize reads such files like clean ones, but Moses does not."""
    first = last = b""
    marked = False
    for last in blocks:
        first = first or last
        marked = marked or codecs.BOM_UTF8 in last
        yield last
    hazards = {
        "is empty": not first,
        "has a byte-order mark, which Moses joins to the next word": marked,
        "has CRLF line ends, where Moses expects LF": b"\r\n" in first,
        "has no final newline, so Moses may lose its last line": last[-1:] not in (b"", b"\n"),
    }
    warnings += [f"{name} {hazard}." for hazard, found in hazards.items() if found]


def check_corpus(
    factored: Path,
    *,
    plain: Path | None,
    target: Path | None,
    labels: Collection[str],
    report: Callable[[Fault], None],
) -> CheckSummary:
    paths = [path for path in (factored, plain, target) if path]
    if paths.count(STANDARD_STREAM) > 1:
        raise FactorizeError("only one file can come from stdin. Name the others.")
    names = list(map(name_of, paths))
    summary, checker, counts = CheckSummary(), Checker(labels), [0] * len(paths)

    def fault(line: int, cause: str) -> None:
        summary.fault_count += 1
        report(Fault(names[0], line, cause))

    sides = (
        split_lines(_noting_hazards(read_blocks(path), name, summary.warnings), name)
        for path, name in zip(paths, names, strict=True)
    )
    for number, row in enumerate(zip_longest(*sides), 1):
        counts = [count + (line is not None) for count, line in zip(counts, row, strict=True)]
        if row[0] is not None:
            for cause in checker.faults(row[0], row[1] if plain else None):
                fault(number, cause)
    for name, count in zip(names[1:], counts[1:], strict=True):
        if count != counts[0]:
            cause = f"it has {counts[0]} lines, but {name} has {count}; the gap may be earlier"
            fault(min(count, counts[0]) + 1, cause)
    summary.lines, summary.tokens = counts[0], checker.token_count
    summary.factors = checker.factor_count
    return summary
