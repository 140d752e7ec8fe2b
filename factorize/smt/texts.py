"""The texts that go into an engine and come out of it, checked for what Moses passes in silence."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from factorize.corpus.escaping import RESERVED, split_tokens
from factorize.corpus.lines import read_aligned, read_lines
from factorize.corpus.manifest import SPLITS
from factorize.errors import FactorizeError
from factorize.factors.moses import split_factors
from factorize.files import write_lines


def concatenate(texts: list[Path], output: str) -> None:
    """Join the texts, line by line."""
    write_lines(Path(output), chain.from_iterable(map(read_lines, texts)))


def first_lines(text: Path, count: int, output: str) -> None:
    """Take the first sentences of the tuning set."""
    write_lines(Path(output), islice(read_lines(text), count))


def _plain_lines(text: Path, other_side: Path, *, allow_empty: bool) -> Iterator[str]:
    for number, (line, _) in enumerate(read_aligned(text, other_side), 1):
        if reserved := RESERVED.search(line):
            raise FactorizeError(
                f"{text}:{number}: an unescaped {reserved[0]}, which Moses reserves. "
                "Run `factorize prepare` again, and leave its files as they are."
            )
        tokens = split_tokens(line)
        if not (tokens or allow_empty):
            raise FactorizeError(
                f"{text}:{number}: an empty training sentence. "
                "Run `factorize prepare` again, with cleaning on."
            )
        yield " ".join(tokens)


def copy_plain(texts: list[Path], other_sides: list[Path]) -> None:
    """Copy one side of each split, checking its length and its escapes."""
    for split, text, other_side in zip(SPLITS, texts, other_sides, strict=True):
        write_lines(Path(split), _plain_lines(text, other_side, allow_empty=split != "train"))


def _factored_lines(factored: Path, plain: Path, count: int) -> Iterator[str]:
    for number, (line, plain_line) in enumerate(read_aligned(factored, plain), 1):
        words, factors = split_factors(line)
        if not all(len(labels) == count - 1 and all(labels) for labels in factors):
            raise FactorizeError(
                f"{factored}:{number}: every token needs {count - 1} label(s), as in word|LABEL. "
                "Run `factorize check` on this file."
            )
        if words != split_tokens(plain_line):
            raise FactorizeError(
                f"{factored}:{number}: without its labels, this is not the baseline's sentence. "
                "All systems must see the same words: prepare it with the same seed and sizes."
            )
        yield " ".join(split_tokens(line))


def copy_factored(texts: list[Path], plain_texts: list[Path], factors: int) -> None:
    """Copy the labelled side, checking that it has the baseline's words."""
    for split, text, plain in zip(SPLITS, texts, plain_texts, strict=True):
        write_lines(Path(split), _factored_lines(text, plain, factors))


def count_factors(factored: Path) -> int:
    """Of the first token, counting the word."""
    first = next((token for line in read_lines(factored) for token in split_tokens(line)), "")
    return max(2, first.count("|") + 1)


def restore(tokens: str, source: Path, language: str, truecased: bool, output: str) -> None:
    """Detruecase and detokenise, checking that no sentence is lost and no label is left."""
    from sacremoses import MosesDetokenizer, MosesDetruecaser

    detruecaser, detokenizer = MosesDetruecaser(), MosesDetokenizer(language)
    restored = []
    for number, (line, _) in enumerate(read_aligned(Path(tokens), source), 1):
        if "|" in line:  # a bar of the text itself is escaped
            raise FactorizeError(f"{tokens}:{number}: a label has leaked into the translation.")
        words = detruecaser.detruecase(line) if truecased else split_tokens(line)
        restored.append(detokenizer.detokenize(words))
    write_lines(Path(output), restored)
