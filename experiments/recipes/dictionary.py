"""Count a shipped dictionary of stems from text that is not held out.

    python -m experiments.recipes.dictionary fr
    python -m experiments.recipes.dictionary es --resolutions DIR --ntrex FILE
    python -m experiments.recipes.dictionary ru
    python -m experiments.recipes.dictionary CODE --corpus ENGLISH TRANSLATION

Spanish takes a checkout of UNxml/GAresolutions (the United Nations), and newstest2019-ref.spa.txt
of MicrosoftTranslator/NTREX (Federmann et al. 2022, CC BY-SA 4.0).
"""

import argparse
import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from xml.etree import ElementTree

from experiments.data import EUROPARL, EUROPARL_FRENCH, is_held_out, lines_of
from factorize.formats.files import write_lines
from factorize.formats.lines import read_aligned, read_lines
from factorize.tenses import LANGUAGES, target_language
from factorize.tenses.alignment import align, stem
from factorize.text.tokenizer import tokenizer_for

Pair = tuple[str, str]

EUROPARL_PAIRS = 70_000
LONGEST_LINE = 200  # characters; short sentences align better and sooner
LONGEST_PARAGRAPH = 300  # few paragraphs of a resolution are shorter than a long line
NOVELS = ("parallel/novels/novels.en", "parallel/novels/novels.fr")
NTREX_ENGLISH = "parallel/ntrex/ntrex.en"
RUSSIAN_RESOLUTIONS = "parallel/un/resolutions-en-ru/resolutions.{}.xz"
MIN_COUNT = 2
MIN_SHARE = 0.02  # of the links of the rarer stem
MAX_WEIGHT = 6


def french_pairs() -> list[Pair]:
    europarl = [
        (english, french)
        for english, french in zip(lines_of(EUROPARL), lines_of(EUROPARL_FRENCH), strict=True)
        if len(english) <= LONGEST_LINE and not is_held_out(english)
    ]
    # Parliament hardly uses the passé simple, or the verbs of a story.
    novels = [pair for pair in zip(*map(lines_of, NOVELS), strict=True) if not is_held_out(pair[0])]
    return random.Random(1).sample(europarl, EUROPARL_PAIRS) + novels


def spanish_pairs(resolutions: Path, ntrex: Path) -> list[Pair]:
    paragraphs = {
        english: spanish
        for english, spanish in _resolution_pairs(resolutions)
        if 0 < len(english) <= LONGEST_PARAGRAPH and not is_held_out(english)
    }
    # Resolutions hardly use the past, and the news does.
    news = zip(lines_of(NTREX_ENGLISH), read_lines(ntrex), strict=True)
    return [*paragraphs.items(), *news]


def russian_pairs() -> list[Pair]:
    sides = (lines_of(RUSSIAN_RESOLUTIONS.format(code)) for code in ("en", "ru"))
    return [pair for pair in zip(*sides, strict=True) if not is_held_out(pair[0])]


def _resolution_pairs(folder: Path) -> Iterator[Pair]:
    for path in sorted(folder.glob("*/English/*E.xml")):
        translation = path.parents[1] / "Spanish" / re.sub(r"E\.xml$", "S.xml", path.name)
        if translation.is_file():
            english, spanish = _paragraphs(path), _paragraphs(translation)
            # Paragraphs are numbered in order, so a missing one would mispair all that follow.
            if english.keys() == spanish.keys():
                yield from ((english[name], spanish[name]) for name in english)


def _paragraphs(path: Path) -> dict[str, str]:
    try:
        root = ElementTree.parse(path).getroot()
    except ElementTree.ParseError:
        return {}
    return {
        element.attrib["eId"]: " ".join("".join(paragraph.itertext()).split())
        for element in root.iterfind(".//*[@eId]")
        if (paragraph := element.find("{*}p")) is not None
    }


def dictionary_rows(lines: list[Pair], language: str) -> list[str]:
    """English stem, target stem and weight, for the stems that are often linked."""
    tokenize_english, tokenize_target = (tokenizer_for(code).tokenize for code in ("en", language))
    pairs = [(tokenize_english(source), tokenize_target(target)) for source, target in lines]
    links = Counter(
        (stem(source[i]), stem(target[j]))
        for (source, target), alignment in zip(pairs, align(pairs), strict=True)
        for i, j in alignment.intersection()
    )
    of_english: Counter[str] = Counter()
    of_target: Counter[str] = Counter()
    for (source, target), count in links.items():
        of_english[source] += count
        of_target[target] += count
    return [
        f"{source}\t{target}\t{min(MAX_WEIGHT, count.bit_length() - 1)}"
        for (source, target), count in sorted(links.items())
        if count >= max(MIN_COUNT, MIN_SHARE * min(of_english[source], of_target[target]))
    ]


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("language", choices=LANGUAGES)
    parser.add_argument("--corpus", type=Path, nargs=2, metavar=("ENGLISH", "TRANSLATION"))
    parser.add_argument("--resolutions", type=Path)
    parser.add_argument("--ntrex", type=Path)
    options = parser.parse_args(arguments)
    if options.corpus:
        pairs = [(english, target) for english, target in read_aligned(*options.corpus)]
    elif options.language == "fr":
        pairs = french_pairs()
    elif options.language == "ru":
        pairs = russian_pairs()
    elif options.language == "es" and options.resolutions and options.ntrex:
        pairs = spanish_pairs(options.resolutions, options.ntrex)
    else:
        parser.error(
            "give --corpus, or for the shipped Spanish dictionary --resolutions and --ntrex"
        )
    rows = dictionary_rows(pairs, options.language)
    write_lines(target_language(options.language).dictionary_path, rows)
    print(f"{len(rows):,} entries from {len(pairs):,} sentence pairs")


if __name__ == "__main__":
    main()
