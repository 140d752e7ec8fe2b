"""The plain script that factorize is timed against.

Run it as: python -m experiments.benchmarks.spacy_script MODE FILE.

It only marks VBD tokens, so it does less than `factorize label`.
"""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from sacremoses import MosesTokenizer


def factored(sentences: Iterable[list[str]], *, parse: bool) -> Iterator[str]:
    import spacy
    from spacy.tokens import Doc

    unused = ["ner", "lemmatizer"] + ([] if parse else ["parser"])
    nlp = spacy.load("en_core_web_sm", exclude=unused)
    for doc in nlp.pipe((Doc(nlp.vocab, words=words) for words in sentences), batch_size=128):
        yield " ".join(f"{t.text}|{'PAST' if t.tag_ == 'VBD' else 'NULL'}" for t in doc)


def main(mode: str, path: str) -> None:
    tokenizer = MosesTokenizer("en")
    with Path(path).open(encoding="utf-8", newline="\n") as lines:
        sentences = (tokenizer.tokenize(line) for line in lines)
        if mode == "tokenize":
            results: Iterable[str] = map(" ".join, sentences)
        else:
            results = factored(sentences, parse=mode == "parse")
        sys.stdout.writelines(f"{result}\n" for result in results)


if __name__ == "__main__":
    main(*sys.argv[1:])
