"""Checking a factored corpus against the files that it must line up with."""

import codecs
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.formats.files import STANDARD_STREAM
from factorize.formats.lines import name_of, read_blocks, split_lines
from factorize.labelling.factors.checker import Checker, LineFault
from factorize.labels import BOUNDED, UNBOUNDED
from factorize.preparation.manifest import MANIFEST, read_manifest
from factorize.text.pairing import Mispairing, describe_mispairing, find_mispairing

# A corpus with a bar in every word would have a kind of fault for each word.
_MOST_KINDS = 100
_OTHER_KINDS = "other faults"
_PAIRS_AT_A_TIME = 5000
_FACTORS = re.compile(r"\|[^ ]*")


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
    faults_by_kind: Counter[str] = field(default_factory=Counter)


def _noting_hazards(blocks: Iterable[bytes], name: str, warnings: list[str]) -> Iterator[bytes]:
    """Pass the blocks on, and warn of what factorize reads well but Moses does not."""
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


def _expected_labels(factored: Path, warnings: list[str]) -> set[str]:
    """Take the labels from the manifest of the file's folder, if it has one."""
    default = {BOUNDED, UNBOUNDED}
    if factored == STANDARD_STREAM or not (factored.parent / MANIFEST).is_file():
        return default
    try:
        manifest = read_manifest(factored.parent)
    except FactorizeError:
        warnings.append(f"{factored.parent / MANIFEST} is unreadable, so its labels are not used.")
        return default
    labels = set().union(*manifest.label_sets)
    # A file that the user put in the folder may come from another model.
    return labels if factored.name in manifest.files else labels | default


def check_corpus(
    factored: Path,
    *,
    plain: Path | None,
    target: Path | None,
    labels: Collection[str] | None,
    report: Callable[[Fault, int], None],
) -> CheckSummary:
    """Check every line. `report` gets each fault, and how many of its kind there now are."""
    paths = [path for path in (factored, plain, target) if path]
    if paths.count(STANDARD_STREAM) > 1:
        raise FactorizeError("only one file can come from stdin. Name the others.")
    names = list(map(name_of, paths))
    summary, counts = CheckSummary(), [0] * len(paths)
    checker = Checker(_expected_labels(factored, summary.warnings) if labels is None else labels)

    def record(line: int, fault: LineFault) -> None:
        kinds = summary.faults_by_kind
        kind = fault.kind if fault.kind in kinds or len(kinds) < _MOST_KINDS else _OTHER_KINDS
        kinds[kind] += 1
        summary.fault_count += 1
        report(Fault(names[0], line, fault.cause), kinds[kind])

    sides = (
        split_lines(_noting_hazards(read_blocks(path), name, summary.warnings), name)
        for path, name in zip(paths, names, strict=True)
    )
    rows = zip_longest(*sides)
    mispaired: list[Mispairing] = []
    first_line = 1
    while batch := list(islice(rows, _PAIRS_AT_A_TIME)):
        for number, row in enumerate(batch, first_line):
            counts = [count + (line is not None) for count, line in zip(counts, row, strict=True)]
            if row[0] is not None:
                for fault in checker.faults(row[0], row[1] if plain else None):
                    record(number, fault)
        if target:
            words = [_FACTORS.sub("", row[0] or "") for row in batch]
            mispaired += find_mispairing(words, [row[-1] or "" for row in batch], first_line)
        first_line += len(batch)

    for name, count in zip(names[1:], counts[1:], strict=True):
        if count != counts[0]:
            cause = f"it has {counts[0]} lines, but {name} has {count}; the gap may be earlier"
            record(min(count, counts[0]) + 1, LineFault("the files differ in length", cause))
    if warning := describe_mispairing(mispaired, names[0], names[-1]):
        summary.warnings.append(warning)
    summary.lines, summary.tokens = counts[0], checker.token_count
    summary.factors = checker.factor_count
    return summary
