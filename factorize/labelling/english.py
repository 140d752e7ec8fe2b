"""Telling from its first lines that a text is not the English sentences that it is taken for."""

import re
from collections.abc import Sequence

from factorize.formats.language_identification import other_language
from factorize.options import option_name
from factorize.text.escaping import split_tokens

_TAGGED_WORD = re.compile(r"\S+\t[A-Z][A-Z0-9$]+([\t ].*)?")
_TAB_BETWEEN_TEXTS = re.compile(r"\S *\t *\S")
# What numbers a paragraph or an item: 2. or 2.1 or (a) or iv) or a bullet. A bare number is an id.
_LIST_MARK = re.compile(
    r"\A\s*(?:\(?(?:\d+(?:\.\d+)*(?: ?bis| ?ter)?|[A-Za-z]{1,2}|[ivxlc]+|[IVXLC]+)[.)]"
    r"|[1-9]\d?(?:\.[1-9]\d?)+|\[\d+\]|§ ?\d+\.?|[^\w\s]) *\t"
)
_JOINED_MARK = re.compile(r"\w(?:, |[.?!]\s*$)")
# Raw text may have an ellipsis with spaces in it.
_SPLIT_MARK = re.compile(r" , |(?<!\.) [.?!]\s*$")
_FEW_LINES = 20
_LEAST_TOKENIZED_SHARE = 0.05
# About a fifth of the words of English prose are these.
_ENGLISH_WORD = re.compile(r"\b(?:the|and|of|to|it|was|were|had|did|[a-z]{2,}ed)\b")
_LEAST_ENGLISH_SHARE = 0.05
_CHARACTERS_TO_JUDGE = 200
_CHARACTERS_READ = 50_000


def fault_of_form(lines: Sequence[str], name: str) -> str | None:
    """Object to tags or columns, which would be labelled as if they were words."""
    half = sum(map(bool, lines)) / 2
    lines = [_LIST_MARK.sub("", line) for line in lines]
    if sum(bool(_TAGGED_WORD.fullmatch(line)) for line in lines) > half:
        return f"{name}: this is TreeTagger's output. Label it with --input-format treetagger."
    if sum("\t" in line and bool(_TAB_BETWEEN_TEXTS.search(line)) for line in lines) > half:
        return (
            f"{name}: this has tab-separated columns. Name it *.tsv, or take the English one "
            "with `cut -f`."
        )
    return None


def fault_of_language(lines: Sequence[str], name: str) -> str | None:
    text = " ".join(lines)[:_CHARACTERS_READ].lower()
    if len(text) < _CHARACTERS_TO_JUDGE:
        return None
    if len(_ENGLISH_WORD.findall(text)) >= _LEAST_ENGLISH_SHARE * len(text.split()):
        return None  # without waiting for the language identifier to load
    found = other_language(lines, "en")
    return found and f"{name}: this does not look English, but like the language '{found}'."


def fault_of_tokens(lines: Sequence[str], name: str) -> str | None:
    """Object to tokenising text a second time, which would shift its word alignments."""
    joined, split = _count_marks(lines)
    if split <= 2 * joined:
        return None
    if len(lines) <= _FEW_LINES:  # all there is, so see whether any harm would be done
        from factorize.text.tokenizer import tokenizer_for  # slow to import

        tokenize = tokenizer_for("en").tokenize
        if all(len(tokenize(line)) == len(split_tokens(line)) for line in lines):
            return None
    elif split < _LEAST_TOKENIZED_SHARE * len(lines):
        return None
    return (
        f"{name}: this text is tokenised already, and splitting it again would break its word "
        f"alignments. Give {option_name('--tokenized', 'tokenized=True')} to keep its tokens."
    )


def advice_on_raw_text(lines: Sequence[str]) -> str | None:
    """Point out that --tokenized seems to be given by mistake."""
    joined, split = _count_marks(lines)
    if joined > 2 * split + 2:
        return "the input does not look tokenised. For raw text, leave out --tokenized."
    return None


def _count_marks(lines: Sequence[str]) -> tuple[int, int]:
    """Count the lines that join a comma or their last stop to a word, and those that split it."""
    joined = sum(bool(_JOINED_MARK.search(line)) for line in lines)
    return joined, sum(bool(_SPLIT_MARK.search(line)) for line in lines)
