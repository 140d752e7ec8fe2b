"""Measure how often mispaired lines are found, and how often sound text raises an alarm."""

import random
from collections.abc import Callable

from experiments.data import EUROPARL, EUROPARL_FRENCH, lines_of
from experiments.results import publish
from factorize.formats.printing import Table
from factorize.text.pairing import find_mispairing

WMT14 = "system-outputs/wmt14-en-fr"
TEXTS = {
    "Europarl": (EUROPARL, EUROPARL_FRENCH),
    "UN, training": ("parallel/un/un-train.en.xz", "parallel/un/un-train.fr.xz"),
    "UN, held out, French": ("parallel/un/un-dev.en", "parallel/un/un-dev.fr"),
    "UN, held out, Spanish": ("parallel/un/un-dev.en", "parallel/un/un-dev.es"),
    **{
        f"News, {name}": (f"{stem}.en.{suffix}", f"{stem}.{code}.{suffix}")
        for name, code, stem, suffix in [
            ("French", "fr", "parallel/news-en-fr/newstest2008-2013", "gz"),
            ("Spanish", "es", "parallel/news-en-es/newstest2008-2013", "xz"),
            ("Czech", "cs", "parallel/news-en-cs/newstest2008-2018", "gz"),
        ]
    },
    "Novels": ("parallel/novels/novels.en", "parallel/novels/novels.fr"),
    "NTREX": ("parallel/ntrex/ntrex.en", "parallel/ntrex/ntrex.fr"),
    **{
        f"WMT14, {system} against the reference": (f"{WMT14}/ref.fr", f"{WMT14}/hyp.{system}.fr")
        for system in ("bloom", "bloom-7b1", "mt0-xxl")
    },
}
TRIALS = 100
EXCERPT_LINES = 300
FAULT_LINES = 30
NEAR_LINES = 3

Fault = Callable[[list[str], int, random.Random], None]


def shift(lines: list[str], start: int, chance: random.Random) -> None:
    """Lose or add up to three lines at `start`, and come back into step 30 lines later."""
    offset = chance.choice([-3, -2, -1, 1, 2, 3])
    lines[start : start + FAULT_LINES] = lines[start + offset : start + offset + FAULT_LINES]


def shuffle(lines: list[str], start: int, chance: random.Random) -> None:
    stretch = lines[start : start + FAULT_LINES]
    lines[start : start + FAULT_LINES] = chance.sample(stretch, FAULT_LINES)


def errors_of_place(left: list[str], right: list[str], fault: Fault) -> list[int]:
    """For each planted fault that is found, give how many lines off its reported start is."""
    chance, errors = random.Random(7), []
    for _ in range(TRIALS):
        first = chance.randrange(len(left) - EXCERPT_LINES)
        excerpt, start = slice(first, first + EXCERPT_LINES), chance.randrange(100, 200)
        spoiled = right[excerpt]
        fault(spoiled, start, chance)
        errors += [
            abs(found.first_line - start)
            for found in find_mispairing(left[excerpt], spoiled, first_line=0)
            if found.first_line < start + FAULT_LINES and found.last_line >= start
        ][:1]
    return errors


def main() -> None:
    rows, alarms = [], []
    for name, files in TEXTS.items():
        left, right = map(lines_of, files)
        found = find_mispairing(left, right)
        alarms += [f"- {name}, lines {each.first_line} to {each.last_line}" for each in found]
        shifts, shuffles = (errors_of_place(left, right, fault) for fault in (shift, shuffle))
        counts = len(shifts), sum(error <= NEAR_LINES for error in shifts), len(shuffles)
        shares = [f"{count / TRIALS:.0%}" for count in counts]
        rows.append([name, f"{len(left):,}", str(len(found)), *shares])
    header = ["Text", "Lines", "Alarms as it is", "Shift found", "Start within 3", "Shuffle found"]
    publish("pairing", "rates", Table("", header, rows))
    publish("pairing", "alarms", "\n".join(alarms) or "None.")


if __name__ == "__main__":
    main()
