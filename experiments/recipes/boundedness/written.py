"""Sentences that a language model wrote, for the contrasts that real text seldom shows."""

import csv
import random
import re
from collections.abc import Iterator
from pathlib import Path

from factorize.annotation.records import Annotation
from factorize.corpus.lines import read_lines
from factorize.corpus.tokenizer import tokenizer_for
from factorize.labels import BOUNDED, UNBOUNDED

FOLDER = Path(__file__).parent
DURATIONS = [
    "two hours",
    "a week",
    "three days",
    "an afternoon",
    "ten minutes",
    "six months",
    "a year",
]
OPEN_DURATIONS = [*DURATIONS, "hours", "years", "many weeks", "a while"]
HABITS = [
    "every day",
    "every morning",
    "each year",
    "each week",
    "every summer",
    "daily",
    "regularly",
]
FREQUENCIES = [
    "often",
    "usually",
    "always",
    "sometimes",
    "regularly",
    "rarely",
    "normally",
    "frequently",
]
_MARK = re.compile(r"\|([BU])")


def _annotations(line: str, document: str) -> Iterator[Annotation]:
    tokenize = tokenizer_for("en").tokenize
    tokens = tuple(tokenize(_MARK.sub("", line)))
    for mark in _MARK.finditer(line):
        position = len(tokenize(_MARK.sub("", line[: mark.start()]))) - 1
        yield Annotation(tokens, (position,), BOUNDED if mark[1] == "B" else UNBOUNDED, document)


def _variants(row: dict[str, str], rng: random.Random) -> list[str]:
    subject, verb, measured, unmeasured = row.values()
    either = rng.choice([measured, unmeasured])
    return [
        f"{subject} {verb}|B {measured}.",
        f"{subject} {verb}|B {measured} in {rng.choice(DURATIONS)}.",
        f"{subject} {verb}|U {unmeasured}.",
        f"{subject} {verb}|U {unmeasured} for {rng.choice(OPEN_DURATIONS)}.",
        f"{subject} {verb}|U {either} for {rng.choice(OPEN_DURATIONS)}.",
        f"{subject} {verb}|U {measured} {rng.choice(HABITS)}.",
        f"{subject} {rng.choice(FREQUENCIES)} {verb}|U {either}.",
    ]


def contrasts() -> list[Annotation]:
    """Each verb with a measured and an unmeasured object, and with each kind of adverbial."""
    rng = random.Random(1)
    rows = csv.DictReader(read_lines(FOLDER / "contrasts.tsv"), delimiter="\t")
    return [
        a for row in rows for line in _variants(row, rng) for a in _annotations(line, row["verb"])
    ]


def sentences() -> list[Annotation]:
    """Verbs in both their readings, mostly in the style of summary records."""
    lines = [line for line in read_lines(FOLDER / "sentences.txt") if not line.startswith("#")]
    return [each for line in lines for each in _annotations(line, line)]
