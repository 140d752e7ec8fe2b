"""Checking a factored corpus against the files that it must line up with."""

import codecs
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.formats.lines import (
    count_line_ends,
    name_of,
    read_blocks,
    require_one_stdin,
    split_lines,
)
from factorize.labelling.factors.checker import Checker, LineFault
from factorize.labelling.settings import CheckSettings
from factorize.labels import BOUNDED, UNBOUNDED
from factorize.preparation.manifest import read_manifest
from factorize.text.pairing import Mispairing, describe_mispairing, find_mispairing

# A corpus with a bar in every word would have a kind of fault for each word.
_MOST_KINDS = 100
_OTHER_KINDS = "other faults"
_PAIRS_AT_A_TIME = 5000
_FACTORS = re.compile(r"\|[^ ]*")
# factorize reads these well, but Moses does not.
_HAZARDS = {
    codecs.BOM_UTF8: "a byte-order mark, which Moses joins to the next word; remove it",
    b"\r\n": "CRLF line ends, whose CR Moses joins to the last word; save the file with LF",
}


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
    faults_by_kind: Counter[str] = field(default_factory=Counter)


_Record = Callable[[str, int, LineFault], None]  # takes a file's name, a line and its fault


def check_corpus(settings: CheckSettings, report: Callable[[Fault, int], None]) -> CheckSummary:
    """Check every line. `report` gets each fault, and how many of its kind there now are."""
    paths = [path for path in (settings.factored, settings.plain, settings.target) if path]
    require_one_stdin(paths)
    names = list(map(name_of, paths))
    summary, counts = CheckSummary(), [0] * len(paths)
    checker = Checker(_labels_of(settings.factored) if settings.labels is None else settings.labels)

    def record(file: str, line: int, fault: LineFault) -> None:
        kinds = summary.faults_by_kind
        kind = fault.kind if fault.kind in kinds or len(kinds) < _MOST_KINDS else _OTHER_KINDS
        kinds[kind] += 1
        summary.fault_count += 1
        report(Fault(file, line, fault.cause), kinds[kind])

    sides = (
        split_lines(_checking_bytes(read_blocks(path), name, record), name)
        for path, name in zip(paths, names, strict=True)
    )
    rows = zip_longest(*sides)
    mispaired: list[Mispairing] = []
    first_line = 1
    while batch := list(islice(rows, _PAIRS_AT_A_TIME)):
        for number, row in enumerate(batch, first_line):
            counts = [count + (line is not None) for count, line in zip(counts, row, strict=True)]
            if row[0] is not None:
                for fault in checker.faults(row[0], row[1] if settings.plain else None):
                    record(names[0], number, fault)
        if settings.target:
            words = [_FACTORS.sub("", row[0] or "") for row in batch]
            mispaired += find_mispairing(words, [row[-1] or "" for row in batch], first_line)
        first_line += len(batch)

    for name, count in zip(names[1:], counts[1:], strict=True):
        if count != counts[0]:
            cause = f"it has {counts[0]} lines, but {name} has {count}; the gap may be earlier"
            record(names[0], min(count, counts[0]) + 1, LineFault("files differ in length", cause))
    if description := describe_mispairing(mispaired, names[0], names[-1]):
        line, cause = description.removeprefix(f"{names[-1]}:").split(": ", 1)
        record(names[-1], int(line), LineFault("lines are out of step", cause))
    summary.lines, summary.tokens = counts[0], checker.token_count
    summary.factors = checker.factor_count
    return summary


def _checking_bytes(blocks: Iterable[bytes], name: str, record: _Record) -> Iterator[bytes]:
    """Pass the blocks on, and record the first place of each hazard."""
    unseen = dict(_HAZARDS)
    line, block = 1, b""
    for block in blocks:
        for mark in [mark for mark in unseen if mark in block]:
            cause = unseen.pop(mark)
            record(name, line + block.count(b"\n", 0, block.index(mark)), LineFault(cause, cause))
        line += count_line_ends(block)
        yield block
    if not block.endswith(b"\n"):
        cause = "no final newline, so Moses may lose this line" if block else "the file is empty"
        record(name, line, LineFault(cause, cause))


def _labels_of(factored: Path) -> set[str]:
    """Take the labels from the manifest of the file's folder, if it has one."""
    default = {BOUNDED, UNBOUNDED}
    try:
        manifest = read_manifest(factored.parent)
    except FactorizeError:
        return default
    labels = set().union(*manifest.label_sets)
    # A file that the user put in the folder may come from another model.
    return labels if factored.name in manifest.files else labels | default
