"""Where the public data lies, and which of it is held out from everything that ships.

`corpora.toml` says where each file comes from.
"""

import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from xopen import xopen

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("FACTORIZE_DATA", ROOT.parent / "shared" / "data"))
WORDNET = Path(os.environ.get("WNSEARCHDIR", "/usr/share/wordnet"))
NLTK_CORPORA = Path(os.environ.get("NLTK_DATA", Path.home() / "nltk_data")) / "corpora"
# Results of slow steps, so that a recipe resumes where it stopped. Ignored by git.
WORK = Path(os.environ.get("FACTORIZE_WORK", ROOT / ".work"))
LABELS = ROOT / "experiments" / "labels"
# Sentences that were written to test the models, so no recipe may learn them.
EVERYDAY = LABELS / "written" / "everyday.tsv"
FINDER_CASES = LABELS / "written" / "simple-past.tsv"

UN_TRAINING = "parallel/un/un-test.en"
UN_HELD_OUT = "parallel/un/un-dev.en"
# Each has its lines in NAME.en.xz, and the document of each line in NAME.docs.xz.
UN_REPORTS = {
    name: f"parallel/un/reports/{name}"
    for name in ("body-reports", "security-council-and-letters", "sg-reports", "upr")
}
EUROPARL = "parallel/europarl/europarl.en.xz"
EUROPARL_FRENCH = "parallel/europarl/europarl.fr.xz"
EUROPARL_SITTINGS = "parallel/europarl/europarl.docs.xz"
TRAINING_TREEBANK = "treebanks/en_ewt-ud-train.conllu.gz"
DEVELOPMENT_TREEBANK = "treebanks/en_ewt-ud-dev.conllu.gz"
HELD_OUT_TREEBANKS = {
    "EWT test": "treebanks/en_ewt-ud-test.conllu.gz",
    "PUD": "treebanks/en_pud-ud-test.conllu.gz",
}


@dataclass(frozen=True)
class NumberedLine:
    number: int  # from 1, as in stand-off labels
    text: str


@cache
def lines_of(name: str) -> list[str]:
    with xopen(DATA / name, "rt", encoding="utf-8-sig", newline="\n") as file:
        return [line.rstrip("\r\n") for line in file]


def _lines_of_every_nth_document(documents_file: str, nth: int) -> frozenset[int]:
    """Line numbers of every nth document, starting with the nth."""
    documents = lines_of(documents_file)
    chosen = set(list(dict.fromkeys(documents))[nth - 1 :: nth])
    return frozenset(number for number, each in enumerate(documents, 1) if each in chosen)


@cache
def held_out_europarl() -> frozenset[int]:
    """Line numbers of every twentieth sitting."""
    return _lines_of_every_nth_document(EUROPARL_SITTINGS, 20)


def held_out_un_reports(collection: str) -> list[NumberedLine]:
    """The lines of every tenth document in one of `UN_REPORTS`."""
    lines = lines_of(f"{UN_REPORTS[collection]}.en.xz")
    numbers = _lines_of_every_nth_document(f"{UN_REPORTS[collection]}.docs.xz", 10)
    return [NumberedLine(number, lines[number - 1]) for number in sorted(numbers)]


def fingerprint(text: str) -> str:
    """Equal for copies of a sentence that differ in spacing, as tokenised ones do, or case."""
    return "".join(text.split()).lower()


@cache
def held_out_fingerprints() -> frozenset[str]:
    europarl = lines_of(EUROPARL)
    texts = lines_of(UN_HELD_OUT) + [europarl[n - 1] for n in held_out_europarl()]
    texts += [line.text for name in UN_REPORTS for line in held_out_un_reports(name)]
    for treebank in HELD_OUT_TREEBANKS.values():
        texts += [
            line.removeprefix("# text = ")
            for line in lines_of(treebank)
            if line.startswith("# text = ")
        ]
    return frozenset(map(fingerprint, texts))


def is_held_out(english: str) -> bool:
    return fingerprint(english) in held_out_fingerprints()


def training_lines(name: str) -> list[NumberedLine]:
    """The lines of an English file that a shipped model may learn from."""
    return [
        NumberedLine(number, text)
        for number, text in enumerate(lines_of(name), 1)
        if not is_held_out(text)
    ]
