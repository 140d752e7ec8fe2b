"""The English texts that stand-off labels point into or the teacher reads, as lists of lines."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from experiments.data import (
    DEVELOPMENT_TREEBANK,
    EUROPARL,
    HELD_OUT_TREEBANKS,
    NLTK_CORPORA,
    TRAINING_TREEBANK,
    UN_REPORTS,
    WORDNET,
    lines_of,
)
from factorize.formats.lines import read_lines

FILES = {
    "un-train": "parallel/un/un-train.en.xz",
    "europarl": EUROPARL,
    "novels": "parallel/novels/novels.en",
    "ntrex": "parallel/ntrex/ntrex.en",
    "news": "parallel/news-en-fr/newstest2008-2013.en.gz",
    **{collection: f"{path}.en.xz" for collection, path in UN_REPORTS.items()},
}
TREEBANKS = {
    "ewt": TRAINING_TREEBANK,
    "ewt-dev": DEVELOPMENT_TREEBANK,
    "ewt-test": HELD_OUT_TREEBANKS["EWT test"],
    "pud": HELD_OUT_TREEBANKS["PUD"],
}
# Alice is left out, as the development set has lines of it.
BOOKS = (
    *("austen-persuasion", "austen-sense", "bryant-stories", "burgess-busterbrown"),
    *("chesterton-ball", "chesterton-brown", "chesterton-thursday"),
    *("edgeworth-parents", "melville-moby_dick"),
)
_SENTENCE_GAP = re.compile(r"(?<=[a-z][.?!])(?<!Mr\.)(?<!Mrs\.)(?<!Dr\.)\"? (?=[A-Z\"])")
_TREEBANK_TEXT = "# text = "
_WORDNET_EXAMPLE = re.compile(r'"([^"]+)"')


@cache
def text_lines(name: str) -> list[str]:
    """Give a text's lines. Those of a treebank are empty, except where they hold a sentence."""
    if name == "wordnet":
        return _wordnet_examples()
    if name in TREEBANKS:
        return [line.partition(_TREEBANK_TEXT)[2] for line in lines_of(TREEBANKS[name])]
    return lines_of(FILES[name])


def _wordnet_examples() -> list[str]:
    """List WordNet 3.0's examples of use, which show the rarer senses of verbs, as sentences."""
    return [
        example[0].upper() + example[1:] + ("" if example[-1] in ".!?" else ".")
        for part in ("verb", "adv", "adj", "noun")
        for entry in read_lines(WORDNET / f"data.{part}")
        for example in _WORDNET_EXAMPLE.findall(entry.partition(" | ")[2])
    ]


def stories() -> list[str]:
    """List the sentences of prose books that are in the public domain."""
    return _sentences_of(NLTK_CORPORA / "gutenberg" / f"{name}.txt" for name in BOOKS)


def speeches() -> list[str]:
    """List the sentences of the State of the Union addresses, which are in the public domain."""
    return _sentences_of(
        path for path in sorted((NLTK_CORPORA / "state_union").iterdir()) if path.suffix == ".txt"
    )


def _sentences_of(paths: Iterable[Path]) -> list[str]:
    return [
        sentence
        for path in paths
        for paragraph in path.read_text("latin-1").replace("_", "").split("\n\n")
        for sentence in _SENTENCE_GAP.split(" ".join(paragraph.replace("--", " - ").split()))
    ]
