"""What the filters of `prepare` drop from sound corpora, and what they find of planted faults.

NTREX is a clone of github.com/MicrosoftTranslator/NTREX. With --read, print the sample of dropped
pairs that labels/filters.tsv judges.
"""

import argparse
import random
from collections import Counter
from collections.abc import Callable, Iterator
from gettext import GNUTranslations
from pathlib import Path

import numpy as np

from experiments.data import EUROPARL, EUROPARL_FRENCH, ROOT, lines_of
from experiments.results import publish
from factorize.formats.language_identification import foreign_lines
from factorize.formats.lines import read_lines
from factorize.formats.printing import Table
from factorize.formats.units import Pair
from factorize.jobs.blobs import Blob
from factorize.preparation.cleaning import Decision, Decisions, drop_dirty
from factorize.preparation.reading import BATCH_PAIRS, in_pair_batches
from factorize.preparation.settings import PrepareSettings
from factorize.preparation.worker import Tokenizing, tokenize_pairs
from factorize.text.pairing import find_mispairing

UN = "parallel/un/un-dev"
# Each text's files, its language and its first line. The thresholds were chosen on other lines:
# Europarl's first 60,000, the UN's training text and the news.
TEXTS = {
    "Europarl": (EUROPARL, EUROPARL_FRENCH, "fr", 60_001),
    "UN, French": (f"{UN}.en", f"{UN}.fr", "fr", 1),
    "UN, Spanish": (f"{UN}.en", f"{UN}.es", "es", 1),
}
# Each language's code, its name in NTREX and its locale. The rules were written on other languages.
LANGUAGES = {
    "French": ("fr", "fra", "fr"),
    "Spanish": ("es", "spa", "es"),
    "Russian": ("ru", "rus", "ru"),
    "Chinese": ("zh", "zho-CN", "zh_CN"),
    "Japanese": ("ja", "jpn", "ja"),
    "Arabic": ("ar", "arb", "ar"),
}
LOCALES = Path("/usr/share/locale")
# The thresholds were chosen on the strings of other Debian packages.
CATALOGUES = ("apt", "dpkg", "gdk-pixbuf", "gnupg2", "gtk30-properties", "tar", "wget")
SHORT_SENTENCES = 5000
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


def by_reason(decisions: Decisions) -> str:
    reasons = Counter(Decision(each).name.lower() for each in decisions[decisions > 0])
    return ", ".join(f"{reason} {count:,}" for reason, count in reasons.most_common())


def losses() -> Table:
    verdicts = [row.split("\t") for row in VERDICTS.read_text().splitlines()[1:]]
    is_good = {(name, int(line)): verdict == "good" for name, line, verdict in verdicts}
    rows = []
    for name, sources, targets, language, first in texts():
        decisions = filtered(sources, targets, language)
        sample = [(name, first + place) for place in sample_of_dropped(decisions)]
        if not all(each in is_good for each in sample):
            raise SystemExit(f"{VERDICTS} lacks pairs of {name}. Judge those that --read prints.")
        good = [is_good[each] for each in sample]
        share = np.count_nonzero(decisions) / len(sources)
        judged = [f"{sum(good)} of {len(good)}", f"{share * sum(good) / len(good):.2%}"]
        rows.append([name, f"{len(sources):,}", f"{share:.2%}", by_reason(decisions), *judged])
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


def as_prepare_decides(sources: list[str], targets: list[str], language: str) -> Decisions:
    """Run the step of `prepare` that drops pairs, with its default limits on length."""
    settings = PrepareSettings(corpus=Path("unread"), output=Path("unwritten"), language=language)
    job = Tokenizing(settings.text, settings.limits, settings.filters)
    pairs = (Pair(n, *sides) for n, sides in enumerate(zip(sources, targets, strict=True)))
    packed = map(Blob.packed, in_pair_batches(pairs, BATCH_PAIRS))
    batches = (tokenize_pairs(job, batch).facts.decisions for batch in packed)
    return np.frombuffer(b"".join(batches), np.uint8)


def ntrex(clone: Path) -> Table:
    sources = list(read_lines(clone / "NTREX-128/newstest2019-src.eng.txt"))
    rows = []
    for name, (language, code, _) in LANGUAGES.items():
        targets = list(read_lines(clone / f"NTREX-128/newstest2019-ref.{code}.txt"))
        decisions = as_prepare_decides(sources, targets, language)
        lost = np.count_nonzero(decisions)
        found = (f"{share_dropped(sources, targets, fault):.0%}" for fault in (shift, shuffle))
        rows.append([name, f"{lost}", f"{lost / len(sources):.2%}", by_reason(decisions), *found])
    header = ["Target", "Dropped", "Share", "As", "30 lines shifted", "30 lines shuffled"]
    return Table("", header, rows)


def software_strings(locale: str) -> list[tuple[str, str]]:
    """Read the installed catalogues, which are sorted by their English."""
    pairs = []
    for path in (LOCALES / locale / "LC_MESSAGES" / f"{name}.mo" for name in CATALOGUES):
        if not path.exists():
            continue
        with path.open("rb") as file:
            catalogue = vars(GNUTranslations(file))["_catalog"]  # gettext has no way to list it
        for key, translation in catalogue.items():
            if key and isinstance(key, str):  # neither the header nor a plural form
                english = key.rpartition("\x04")[2]  # which follows any context
                pairs.append((" ".join(english.split()), " ".join(translation.split())))
    return pairs


def look_alike_texts() -> Iterator[tuple[str, list[tuple[str, str]]]]:
    for name, (_, _, locale) in LANGUAGES.items():
        yield f"Software strings, {name}", software_strings(locale)
    _, sources, targets, _, _ = next(texts())
    pairs = list(dict.fromkeys(zip(sources, targets, strict=True)))
    by_english = sorted(pairs, key=lambda pair: len(pair[0]))
    yield "Shortest of Europarl, sorted by the English", by_english[:SHORT_SENTENCES]
    by_french = sorted(pairs, key=lambda pair: len(pair[1]))
    yield "Shortest of Europarl, sorted by the French", by_french[:SHORT_SENTENCES]


def look_alikes() -> Table:
    rows = []
    for name, pairs in look_alike_texts():
        sources, targets = [source for source, _ in pairs], [target for _, target in pairs]
        alarms = sum(last + 1 - first for first, last, _ in find_mispairing(sources, targets))
        found = share_dropped(sources, targets, shift)
        rows.append([name, f"{len(pairs):,}", f"{alarms / len(pairs):.2%}", f"{found:.0%}"])
    return Table("", ["Text", "Pairs", "Called misaligned", "30 lines shifted"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ntrex", metavar="NTREX", type=Path, nargs="?")
    parser.add_argument("--read", action="store_true")
    arguments = parser.parse_args()
    if arguments.read:
        print_samples()
        return
    if arguments.ntrex:
        publish("prepare", "ntrex", ntrex(arguments.ntrex))
    publish("prepare", "look-alikes", look_alikes())
    publish("prepare", "finds", finds())
    publish("prepare", "losses", losses())


if __name__ == "__main__":
    main()
