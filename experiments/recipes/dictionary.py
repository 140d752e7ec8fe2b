"""Count the shipped English-French dictionary of stems from text that is not held out."""

import random
from collections import Counter

from experiments.data import EUROPARL, EUROPARL_FRENCH, is_held_out, lines_of
from factorize.bitext.alignment import align, stem
from factorize.bitext.translations import DICTIONARY
from factorize.corpus.tokenizer import tokenizer_for
from factorize.files import write_lines

EUROPARL_PAIRS = 70_000
LONGEST_LINE = 200  # characters; short sentences align better and sooner
NOVELS = ("parallel/novels/novels.en", "parallel/novels/novels.fr")
MIN_COUNT = 2
MIN_SHARE = 0.02  # of the links of the rarer stem
MAX_WEIGHT = 6


def training_pairs() -> list[tuple[str, str]]:
    europarl = [
        (english, french)
        for english, french in zip(lines_of(EUROPARL), lines_of(EUROPARL_FRENCH), strict=True)
        if len(english) <= LONGEST_LINE and not is_held_out(english)
    ]
    # Parliament hardly uses the passé simple, or the verbs of a story.
    novels = list(zip(*map(lines_of, NOVELS), strict=True))
    return random.Random(1).sample(europarl, EUROPARL_PAIRS) + novels


def main() -> None:
    english, french = tokenizer_for("en").tokenize, tokenizer_for("fr").tokenize
    pairs = [(english(source), french(target)) for source, target in training_pairs()]
    links = Counter(
        (stem(source[i]), stem(target[j]))
        for (source, target), alignment in zip(pairs, align(pairs), strict=True)
        for i, j in alignment.intersection()
    )
    of_english: Counter[str] = Counter()
    of_french: Counter[str] = Counter()
    for (source, target), count in links.items():
        of_english[source] += count
        of_french[target] += count
    rows = [
        f"{source}\t{target}\t{min(MAX_WEIGHT, count.bit_length() - 1)}"
        for (source, target), count in sorted(links.items())
        if count >= max(MIN_COUNT, MIN_SHARE * min(of_english[source], of_french[target]))
    ]
    write_lines(DICTIONARY, rows)
    print(f"{len(rows):,} entries from {len(pairs):,} sentence pairs")


if __name__ == "__main__":
    main()
