"""The Moses tokeniser, run once for each distinct space-separated chunk of text."""

import re
import unicodedata
from functools import cache
from typing import cast

from sacremoses import MosesTokenizer

from factorize.memo import Memo
from factorize.text.escaping import unescape

# Moses would make tokens of these, and cut words in two: BOM, soft hyphen, zero-width space.
INVISIBLE = re.compile("[\ufeff\u00ad\u200b\x00-\x08\x0e-\x1b]")
_ESCAPED_CLITIC = re.compile(r"&apos;(s|t|d|m|re|ve|ll)|(\w|\w*qu)&apos;", re.IGNORECASE)
# Most new chunks are a word with an elision, a possessive or a mark, and need few of the rules.
_PLAIN_CHUNK = re.compile(
    r"(?P<bracket>\(?)(?P<elision>[A-Za-z]+'(?=[A-Za-zÀ-ÖØ-öø-ÿ]))??"
    r"(?P<word>[0-9A-Za-zÀ-ÖØ-öø-ÿœŒ-]+)(?P<possessive>(?<=[a-z])'s$)?(?P<mark>[.,;:?!)]?)"
)
# Normalising sorts each run of accents in quadratic time. No language has a run as long as this.
_THIRTY_MARKS = re.compile(r"([^\w\x00-\x7f]{30})")
_LONGEST_CACHED_CHUNK = 100


class _Moses(MosesTokenizer):
    """sacremoses rebuilds these two sets at every full stop."""

    _lower = frozenset(MosesTokenizer.IsLower)
    _alphabetic = frozenset(MosesTokenizer.IsAlpha)

    def islower(self, text: str) -> bool:
        return self._lower.issuperset(text)

    def isanyalpha(self, text: str) -> bool:
        return not self._alphabetic.isdisjoint(text)


class Tokenizer:
    """Gives the escaped tokens of sacremoses, but drops invisible marks and never escapes twice.

    Moses' rules see past a space in three ways only: whether the line starts or ends there,
    whether a lower-case letter or a digit follows a full stop, and whether two apostrophes face
    each other. So a chunk is tokenised between stand-ins for its neighbours, and remembered.
    """

    def __init__(self, language: str) -> None:
        self._moses = _Moses(language)
        self._inner = Memo(self._tokenize_inner)
        self._last = Memo(self._tokenize_last, limit=100_000)
        self._placed = Memo(self._tokenize_placed, limit=100_000)

    def tokenize(self, line: str) -> list[str]:
        return self.tokenize_to_text(line).split()

    def tokenize_to_text(self, line: str) -> str:
        if not line.isprintable():
            line = INVISIBLE.sub("", line)
        if not unicodedata.is_normalized("NFC", line):
            line = _composed(line)
        chunks = line.split()
        if not chunks:
            return ""
        last = len(chunks) - 1
        pieces = list(map(self._inner.__getitem__, chunks[:last]))
        pieces.append(self._last[chunks[last]] if last else None)
        if chunks[0][0] in ",'&":
            pieces[0] = None
        if all(pieces):
            return " ".join(cast("list[str]", pieces))
        for position in [position for position, piece in enumerate(pieces) if piece is None]:
            chunk = chunks[position]
            following = "" if position == last else unescape(chunks[position + 1])[0]
            if following == "'" and chunk[-1] == "'":
                return " ".join(self._moses.tokenize(unescape(line)))
            place = ("X" if position else "", chunk, self._stand_in(following))
            cached = len(chunk) <= _LONGEST_CACHED_CHUNK
            pieces[position] = self._placed[place] if cached else self._tokenize_placed(place)
        return " ".join(cast("list[str]", pieces))

    def _stand_in(self, character: str) -> str:
        if not character:
            return ""
        return "x" if self._moses.islower(character) else "1" if "0" <= character <= "9" else "X"

    def _tokenize_inner(self, chunk: str) -> str | None:
        """Tokenise a chunk in mid-line. Return None if its tokens depend on the next chunk."""
        # sacremoses turns DOTMULTI into a full stop, so such chunks take the long way.
        if chunk.isascii() and chunk.isalnum() and "MULTI" not in chunk:
            return chunk
        if chunk[-1] in ".'" or len(chunk) > _LONGEST_CACHED_CHUNK:
            return None
        return self._tokenize_placed(("X", chunk, "X"))

    def _tokenize_last(self, chunk: str) -> str | None:
        """Tokenise the chunk that ends a line. Return None if it is too long to remember."""
        if len(chunk) > _LONGEST_CACHED_CHUNK:
            return None
        return self._tokenize_placed(("X", chunk, ""))

    def _tokenize_placed(self, place: tuple[str, str, str]) -> str:
        before, chunk, after = place
        if _ESCAPED_CLITIC.fullmatch(chunk):
            return chunk
        if "MULTI" not in chunk and (plain := self._tokenize_plain(chunk, after)):
            return plain
        tokens = self._moses.tokenize(f"{before} {unescape(chunk)} {after}")
        return " ".join(tokens[len(before) : len(tokens) - len(after)])

    def _tokenize_plain(self, chunk: str, after: str) -> str | None:
        """Tokenise a chunk without most of Moses' rules. Return None if it needs them."""
        if not (plain := _PLAIN_CHUNK.fullmatch(chunk)):
            return None
        bracket, elision, word, possessive, mark = plain.groups()
        language = self._moses.lang
        if (elision and language != "fr") or (possessive and language != "en"):
            return None
        if mark == ".":
            ending = self._moses.handles_nonbreaking_prefixes(f"{word}. {after}")
            word, mark = ending.removesuffix(f" {after}"), ""
        tokens = filter(None, (bracket, elision, word, possessive, mark))
        return " ".join(tokens).replace("'", "&apos;")


def _composed(line: str) -> str:
    """Join loose accents to their letters, since Moses would split a word at one."""
    return "".join([unicodedata.normalize("NFC", part) for part in _THIRTY_MARKS.split(line)])


@cache
def tokenizer_for(language: str = "en") -> Tokenizer:
    return Tokenizer(language)
