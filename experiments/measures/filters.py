"""What the filters of `prepare` drop from sound corpora, and what they find of planted faults.

With --read, print the sample of dropped pairs that labels/filters.tsv judges.
"""

import argparse
import random
from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np

from experiments.data import EUROPARL, EUROPARL_FRENCH, ROOT, lines_of
from experiments.results import publish
from factorize.formats.printing import Table
from factorize.preparation.cleaning import Decision, Decisions, drop_dirty
from factorize.preparation.reading import BATCH_PAIRS
from factorize.text.language import foreign_lines
from factorize.text.pairing import find_mispairing

UN = "parallel/un/un-dev"
# Each text's files, its language and its first line. The thresholds were chosen on other lines:
# Europarl's first 60,000, the UN's training text and the news.
TEXTS = {
    "Europarl": (EUROPARL, EUROPARL_FRENCH, "fr", 60_001),
    "UN, French": (f"{UN}.en", f"{UN}.fr", "fr", 1),
    "UN, Spanish": (f"{UN}.en", f"{UN}.es", "es", 1),
}
VERDICTS = ROOT / "experiments/labels/filters.tsv"
PAIRS_READ = 60
TRIALS = 100
EXCERPT_LINES = 300
FAULT_LINES = 30

Fault = Callable[[list[str], int, random.Random], None]


def filtered(sources: list[str], targets: list[str], language: str) -> Decisions:
    """Run every filter on every pair, in the batches of `prepare`, whatever the pair's length."""
    decisions = np.zeros(len(sources), np.uint8)
    for start in range(0, len(sources), BATCH_PAIRS):
        batch = slice(start, start + BATCH_PAIRS)
        for first, last, _ in find_mispairing(sources[batch], targets[batch], first_line=start):
            decisions[first : last + 1] = Decision.MISALIGNED
        drop_dirty(decisions[batch], sources[batch], targets[batch], language)
    return decisions


def texts() -> Iterator[tuple[str, list[str], list[str], str, int]]:
    for name, (source, target, language, first) in TEXTS.items():
        yield name, lines_of(source)[first - 1 :], lines_of(target)[first - 1 :], language, first


def sample_of_dropped(decisions: Decisions) -> list[int]:
    dropped = np.flatnonzero(decisions).tolist()
    return sorted(random.Random(1).sample(dropped, min(PAIRS_READ, len(dropped))))


def print_samples() -> None:
    for name, sources, targets, language, first in texts():
        decisions = filtered(sources, targets, language)
        for place in sample_of_dropped(decisions):
            reason = Decision(decisions[place]).name.lower()
            print(name, first + place, reason, sources[place], targets[place], sep="\t")


def losses() -> Table:
    verdicts = [row.split("\t") for row in VERDICTS.read_text().splitlines()[1:]]
    is_good = {(name, int(line)): verdict == "good" for name, line, verdict in verdicts}
    rows = []
    for name, sources, targets, language, first in texts():
        decisions = filtered(sources, targets, language)
        reasons = Counter(Decision(each).name.lower() for each in decisions[decisions > 0])
        good = [is_good[name, first + place] for place in sample_of_dropped(decisions)]
        share = reasons.total() / len(sources)
        listed = ", ".join(f"{reason} {count:,}" for reason, count in reasons.most_common())
        judged = [f"{sum(good)} of {len(good)}", f"{share * sum(good) / len(good):.2%}"]
        rows.append([name, f"{len(sources):,}", f"{share:.2%}", listed, *judged])
    return Table("", ["Text", "Pairs", "Dropped", "As", "Good, of those read", "Good lost"], rows)


def shift(lines: list[str], start: int, chance: random.Random) -> None:
    """Lose or add up to three lines at `start`, and come back into step 30 lines later."""
    offset = chance.choice([-3, -2, -1, 1, 2, 3])
    lines[start : start + FAULT_LINES] = lines[start + offset : start + offset + FAULT_LINES]


def shuffle(lines: list[str], start: int, chance: random.Random) -> None:
    stretch = lines[start : start + FAULT_LINES]
    lines[start : start + FAULT_LINES] = chance.sample(stretch, FAULT_LINES)


def share_dropped(sources: list[str], targets: list[str], fault: Fault) -> float:
    """Plant a fault again and again, and give the share of its lines that are found misaligned."""
    chance, dropped = random.Random(7), 0
    for _ in range(TRIALS):
        first = chance.randrange(len(sources) - EXCERPT_LINES)
        excerpt, start = slice(first, first + EXCERPT_LINES), chance.randrange(100, 200)
        spoiled = targets[excerpt]
        fault(spoiled, start, chance)
        for found in find_mispairing(sources[excerpt], spoiled, first_line=0):
            overlap = min(found.last_line + 1, start + FAULT_LINES) - max(found.first_line, start)
            dropped += max(overlap, 0)
    return dropped / (TRIALS * FAULT_LINES)


def finds() -> Table:
    rows = []
    for name, sources, targets, language, _ in texts():
        shares = [share_dropped(sources, targets, fault) for fault in (shift, shuffle)]
        shares.append(len(foreign_lines(sources[:2000], language)) / 2000)
        rows.append([name, *(f"{share:.0%}" for share in shares)])
    return Table("", ["Text", "30 lines shifted", "30 lines shuffled", "English as target"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--read", action="store_true")
    if parser.parse_args().read:
        print_samples()
    else:
        publish("prepare", "losses", losses())
        publish("prepare", "finds", finds())


if __name__ == "__main__":
    main()
