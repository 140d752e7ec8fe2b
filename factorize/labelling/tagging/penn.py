"""From users' tokens to the Penn Treebank words that taggers were trained on."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import cast

from factorize.memo import Memo
from factorize.text.escaping import unescape

# Moses writes this for the hyphen of `re-elected`, when it is told to split hyphens.
SPLIT_HYPHEN = "@-@"

_PLAIN_MARKS = str.maketrans("’‘ʼ´“”„«»", '\'\'\'\'"""""')
_PLACEHOLDERS = {
    SPLIT_HYPHEN: "-",
    "@/@": "/",
    "@,@": ",",
    "@.@": ".",
    "``": '"',
    "''": '"',
    "-LRB-": "(",
    "-RRB-": ")",
    "-lrb-": "(",
    "-rrb-": ")",
}
_CLITICS = frozenset({"s", "t", "d", "m", "re", "ve", "ll"})
# These are often typed without the apostrophe. `it's`, `we're` and `she'd` are not listed,
# since without it they are other words.
_CONTRACTIONS = """
didn't don't doesn't wasn't weren't isn't aren't ain't hadn't hasn't haven't couldn't wouldn't
shouldn't mustn't can't won't I've you've we've they've who've could've would've should've must've
might've I'm you're they're you'd they'd he's she's that's there's what's who's
"""
_WITH_APOSTROPHE = {
    spelling.replace("'", typed): spelling
    for word in _CONTRACTIONS.split()
    # Other contractions in capitals may be acronyms, such as `IM`.
    for spelling in (word.lower(), word.capitalize(), word.upper() if "n't" in word else word)
    for typed in ("", "`")
}
# Moses leaves a full stop on its word before a lower-case letter, and a quote at a line's end.
_JOINED_MARKS = re.compile(r"([a-z][a-z-]*[a-z])(\.|'|\.'|'\.)")
_ABBREVIATION = re.compile(
    r"(mr|mrs|ms|dr|prof|st|mt|jr|sr|gen|gov|sen|rep|rev|lt|col|capt|sgt|inc|ltd|co|corp|dept"
    r"|etc|vs|cf|al|viz|ibid|op|cit|approx|no|nos|art|arts|paras?|pp|vol|fig|chap|sect|doc|ft|lb"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\."
)


@dataclass(frozen=True, slots=True)
class PennWords:
    words: list[str]
    positions: Sequence[int]  # for each word, the token it came from; of several, the last


def _plain_word(token: str) -> str:
    if token.isascii() and token.isalnum():
        return token
    return _PLACEHOLDERS.get(token) or unescape(token).translate(_PLAIN_MARKS)


plain_word = Memo(_plain_word, limit=100_000).__getitem__


def without_joined_marks(word: str) -> str:
    """Return the `failed` of `failed.`, and any other word, such as `etc.`, as it is."""
    match = word.endswith((".", "'")) and _JOINED_MARKS.fullmatch(word)
    return match[1] if match and not _ABBREVIATION.fullmatch(word) else word


def _with_apostrophe(word: str) -> str:
    """Return `didn't` for `didnt`, and any other word as it is."""
    return _WITH_APOSTROPHE.get(word, word)


def _whole_word(token: str) -> str | None:
    """Return the word of a token that is one Penn word whatever its neighbours, or else None."""
    word = _with_apostrophe(plain_word(token))
    is_whole = "'" not in word and token != SPLIT_HYPHEN and without_joined_marks(word) == word
    return word if is_whole else None


_whole_words = Memo(_whole_word, limit=100_000)


def penn_words(tokens: Sequence[str]) -> PennWords:
    """Unescape the tokens, and cut them into words as the Penn Treebank does.

    `didn &apos;t`, `didn ’ t` and `didnt` become `did n't`. `re @-@ elected` becomes `re-elected`.
    """
    whole = list(map(_whole_words.__getitem__, tokens))
    if all(whole):
        return PennWords(cast("list[str]", whole), range(len(whole)))
    words: list[str] = []
    positions: list[int] = []
    for position, word in _with_hyphens_joined(tokens):
        if whole[position] and (not words or words[-1] != "'"):
            words.append(word)
            positions.append(position)
        elif (bare := without_joined_marks(word)) != word and bare not in _CLITICS:
            parts = [bare, *word[len(bare) :]]
            words += parts
            positions += [position] * len(parts)
        else:
            _append_contraction(_with_apostrophe(word), position, words, positions)
    return PennWords(words, positions)


def hyphenated_span(tokens: Sequence[str], position: int) -> range:
    """Return the positions of `re @-@ elected`, given that of `elected`."""
    first = position
    while first >= 2 and tokens[first - 1] == SPLIT_HYPHEN:
        first -= 2
    return range(first, position + 1)


def _with_hyphens_joined(tokens: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Yield each plain word with the position of its last token."""
    if SPLIT_HYPHEN not in tokens:
        yield from enumerate(map(plain_word, tokens))
        return
    last = 0
    while last < len(tokens):
        first = last
        while last + 2 < len(tokens) and tokens[last + 1] == SPLIT_HYPHEN:
            last += 2
        yield last, "".join(map(plain_word, tokens[first : last + 1]))
        last += 1


def _append_contraction(word: str, position: int, words: list[str], positions: list[int]) -> None:
    """Append a word that may hold or follow an apostrophe, and re-cut the word before it."""
    if word.lower() in _CLITICS and len(words) > 1 and words[-1] == "'":
        word, position = words.pop() + word, positions.pop()
    stem, apostrophe, clitic = word.rpartition("'")
    if apostrophe and clitic.lower() in _CLITICS and word.lower() != "n't":
        if stem:
            words.append(stem)
            positions.append(position)
        word = apostrophe + clitic
        if clitic in "tT" and words and words[-1][-1] in "nN":
            word, words[-1] = words[-1][-1] + word, words[-1][:-1]
            if not words[-1]:
                del words[-1], positions[-1]
    words.append(word)
    positions.append(position)
