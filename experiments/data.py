"""Where the public data lies, and which of it is held out from everything that ships."""

import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from xopen import xopen

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("FACTORIZE_DATA", ROOT.parent / "shared" / "data"))
# Results of slow steps, so that a recipe resumes where it stopped. Ignored by git.
WORK = Path(os.environ.get("FACTORIZE_WORK", ROOT / ".work"))

UN_TRAINING = "parallel/un/un-test.en"
UN_HELD_OUT = "parallel/un/un-dev.en"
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


@cache
def held_out_europarl() -> frozenset[int]:
    """Line numbers of every twentieth sitting, starting with the twentieth."""
    sittings = lines_of(EUROPARL_SITTINGS)
    held_out = set(list(dict.fromkeys(sittings))[19::20])
    return frozenset(n for n, sitting in enumerate(sittings, 1) if sitting in held_out)


def fingerprint(text: str) -> str:
    """Equal for copies of a sentence that differ in spacing, as tokenised ones do, or case."""
    return "".join(text.split()).lower()


@cache
def held_out_fingerprints() -> frozenset[str]:
    europarl = lines_of(EUROPARL)
    texts = lines_of(UN_HELD_OUT) + [europarl[n - 1] for n in held_out_europarl()]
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
