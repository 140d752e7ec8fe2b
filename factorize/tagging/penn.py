"""From users' tokens to the Penn Treebank words that taggers were trained on."""

from collections.abc import Sequence
from dataclasses import dataclass

from factorize.corpus.escaping import unescape
from factorize.memo import Memo

_PLAIN_MARKS = str.maketrans("’‘ʼ´“”„«»", '\'\'\'\'"""""')
_PLACEHOLDERS = {
    "@-@": "-",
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


@dataclass(frozen=True, slots=True)
class PennWords:
    words: list[str]
    positions: Sequence[int]  # for each word, the token it came from


def _plain_word(token: str) -> str:
    return _PLACEHOLDERS.get(token) or unescape(token).translate(_PLAIN_MARKS)


plain_word = Memo(_plain_word, limit=100_000).__getitem__


def penn_words(tokens: Sequence[str]) -> PennWords:
    """Unescape, and re-split contractions: `didn &apos;t` and `didn ’ t` become `did n't`."""
    plain = list(map(plain_word, tokens))
    if "'" not in "".join(plain):
        return PennWords(plain, range(len(plain)))
    words: list[str] = []
    positions: list[int] = []
    for position, word in enumerate(plain):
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
    return PennWords(words, positions)
