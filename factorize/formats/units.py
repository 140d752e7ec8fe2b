"""A sentence pair as every reader gives it, and the count of the units that cannot be read."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from factorize.errors import FactorizeError
from factorize.options import Warn

FLAWS_NAMED = 5
# Reading stops early if this many units are flawed before the first sound one.
MAX_OPENING_FLAWS = 200_000


class Withheld(NamedTuple):
    """Why a translation that a translator's file holds is not given as a side of its pair."""

    reason: Literal["unconfirmed", "markup"]
    explanation: str  # which quotes the translation


class Pair(NamedTuple):
    line: int  # in its file; in Parquet, its row
    source: str | None  # None where the alignment has no such side
    target: str | None
    document: str = ""
    flaw: str = ""  # why the unit could not be read, with its file and line
    withheld: Withheld | None = None  # why a side is None, though the file has text for it


def flawed(line: int, flaw: str, document: str = "") -> Pair:
    """Stand for a unit that could not be read, so that it is counted where it was."""
    return Pair(line, None, None, document, flaw)


class Flaws:
    """Counts and names the units that a reader drops, and refuses a corpus that is mostly flaws.

    With no `warn` to report them to, the first flaw is an error.
    """

    def __init__(self, name: str, units: str, warn: Warn | None) -> None:
        self._name, self._units, self._warn = name, units, warn
        self._total = self._flawed = 0
        self._named: list[str] = []

    def count(self, flaw: str = "") -> None:
        """Count a unit, with the message that says what is wrong with it, if anything is."""
        self._total += 1
        if not flaw:
            return
        if self._warn is None:
            raise FactorizeError(flaw)
        self._flawed += 1
        if len(self._named) < FLAWS_NAMED and flaw not in self._named:
            self._named.append(flaw)
        if self._flawed == self._total == MAX_OPENING_FLAWS:
            self.report()

    def report(self) -> None:
        share = f"{self._name}: {self._flawed:,} of {self._total:,} {self._units}"
        if 2 * self._flawed > self._total:
            raise FactorizeError(f"{share} cannot be read. The first is {self._named[0]}")
        if self._flawed and self._warn:
            self._warn("\n  ".join([f"{share} could not be read and were dropped:", *self._named]))


def report_flaws(pairs: Iterable[Pair], name: str, units: str, warn: Warn | None) -> Iterator[Pair]:
    """Pass the pairs on, and at the end name the flawed ones, or refuse if most are."""
    flaws = Flaws(name, units, warn)
    for pair in pairs:
        flaws.count(pair.flaw)
        yield pair
    flaws.report()
