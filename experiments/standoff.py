"""The model-labelled verbs in `experiments/labels/`, joined with the text they point into."""

import csv
from dataclasses import dataclass

from experiments.data import EUROPARL, LABELS, UN_HELD_OUT, UN_TRAINING, lines_of
from factorize.text.tokenizer import tokenizer_for

TEXT_OF = {
    "un-test-1": UN_TRAINING,
    "un-test-2": UN_TRAINING,
    "europarl": EUROPARL,
    "un-dev": UN_HELD_OUT,
    "un-dev-pass1": UN_HELD_OUT,
    "un-dev-pass2": UN_HELD_OUT,
}


@dataclass(frozen=True)
class MarkedSentence:
    line: int
    tokens: list[str]
    groups: dict[tuple[int, ...], str]  # every Simple Past group's positions, and its label


def marked_sentences(name: str) -> list[MarkedSentence]:
    lines = lines_of(TEXT_OF[name])
    sentences: dict[int, MarkedSentence] = {}
    with (LABELS / f"{name}.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            line = int(row["line"])
            if line not in sentences:
                tokens = tokenizer_for("en").tokenize(lines[line - 1])
                sentences[line] = MarkedSentence(line, tokens, {})
            if row["positions"]:
                sentences[line].groups[tuple(map(int, row["positions"].split(",")))] = row["label"]
    return list(sentences.values())
