"""Telling from its first lines that a text is not the English sentences that it is taken for."""

import re
from collections.abc import Sequence

from factorize.text.language import other_language

_TAGGED_WORD = re.compile(r"\S+\t[A-Z][A-Z0-9$]+([\t ].*)?")
_TAB_BETWEEN_TEXTS = re.compile(r"\S *\t *\S")
_JOINED_FULL_STOP = re.compile(r"\w[.?!]$")
_SPLIT_FULL_STOP = re.compile(r" [.?!]$")
# About a fifth of the words of English prose are these.
_ENGLISH_WORD = re.compile(r"\b(?:the|and|of|to|it|was|were|had|did|[a-z]{2,}ed)\b")
_LEAST_ENGLISH_SHARE = 0.05
_CHARACTERS_TO_JUDGE = 1000
_CHARACTERS_READ = 50_000


def fault_of_form(lines: Sequence[str], name: str) -> str | None:
    """Object to tags or columns, which would be labelled as if they were words."""
    half = sum(map(bool, lines)) / 2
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


def advice_on_tokens(lines: Sequence[str], tokenized: bool) -> str | None:
    """Point out that --tokenized seems to be forgotten, or given by mistake."""
    ends = [line.rstrip()[-2:] for line in lines]
    joined = sum(bool(_JOINED_FULL_STOP.search(end)) for end in ends)
    split = sum(bool(_SPLIT_FULL_STOP.search(end)) for end in ends)
    if tokenized and joined > 2 * split + 2:
        return "the input does not look tokenised. For raw text, leave out --tokenized."
    if not tokenized and split > 2 * joined + 2:
        return "the input looks tokenised. To keep its tokens as they are, add --tokenized."
    return None
