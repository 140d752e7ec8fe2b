"""The plain script that factorize is timed against.

It only marks VBD tokens, so it does less than `factorize label`.
"""

import argparse
import sys
import time
from pathlib import Path

import spacy
from sacremoses import MosesTokenizer
from spacy.tokens import Doc

BATCH_LINES = 128


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", type=Path)
    parser.add_argument("--tokenized", action="store_true")
    parser.add_argument("--tagger-only", action="store_true")
    parser.add_argument(
        "--stopwatch",
        type=Path,
        metavar="FILE",
        help="gets a line with the CPU seconds used after the first batch, and in the end",
    )
    options = parser.parse_args()

    unused = ["ner", "lemmatizer", "parser"] if options.tagger_only else ["ner", "lemmatizer"]
    nlp = spacy.load("en_core_web_sm", exclude=unused)
    tokenize = str.split if options.tokenized else MosesTokenizer("en").tokenize
    with options.input.open(encoding="utf-8", newline="\n") as lines:
        docs = (Doc(nlp.vocab, words=tokenize(line)) for line in lines)
        for number, doc in enumerate(nlp.pipe(docs, batch_size=BATCH_LINES), 1):
            factored = (f"{word.text}|{'PAST' if word.tag_ == 'VBD' else 'NULL'}" for word in doc)
            sys.stdout.write(" ".join(factored) + "\n")
            if number == BATCH_LINES:
                warm = time.process_time()
    if options.stopwatch:
        with options.stopwatch.open("a") as stopwatch:
            print(warm, time.process_time(), file=stopwatch)


if __name__ == "__main__":
    main()
