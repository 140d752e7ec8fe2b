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
# Stand-ins for a chunk's neighbours, one for each kind that Moses' rules tell apart.
_NO_WORD, _LOWER_CASE_WORD, _NUMBER, _ANY_WORD = "", "x", "1", "X"
_SPECIAL_AT_LINE_START = ",'&"  # & may begin an escaped apostrophe
# sacremoses marks "..." as DOTMULTI, and turns those letters into full stops wherever they stand.
_MOSES_MARKER = "MULTI"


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

    It is quick because it remembers the tokens of each chunk, which is the text between two
    spaces. That is exact, since Moses' rules see past a space in three ways only:

    - A comma or an apostrophe is treated apart at the start or the end of a line.
    - A full stop stays on its word if a lower-case letter follows, and sometimes if a digit does.
    - Two apostrophes that face each other across a space affect each other.

    For the first two, a chunk is tokenised between stand-ins for its neighbours. For the third,
    which is rare, Moses gets the whole line.
    """

    def __init__(self, language: str) -> None:
        self._moses = _Moses(language)
        self._in_mid_line = Memo(self._tokenize_in_mid_line)
        self._at_line_end = Memo(self._tokenize_at_line_end, limit=100_000)
        self._in_context = Memo(self._tokenize_in_context, limit=100_000)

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

        # First look each chunk up by its text alone. None marks one that needs its neighbours.
        tokenized = list(map(self._in_mid_line.__getitem__, chunks[:-1]))
        tokenized.append(self._at_line_end[chunks[-1]] if len(chunks) > 1 else None)
        if chunks[0][0] in _SPECIAL_AT_LINE_START:
            tokenized[0] = None
        if not all(tokenized):
            for position in [n for n, tokens in enumerate(tokenized) if tokens is None]:
                tokenized[position] = self._tokenize_by_neighbours(chunks, position)
                if tokenized[position] is None:
                    return " ".join(self._moses.tokenize(unescape(line)))
        return " ".join(cast("list[str]", tokenized))

    def _tokenize_by_neighbours(self, chunks: list[str], position: int) -> str | None:
        """Tokenise one chunk of a line. Return None if its apostrophe faces another."""
        chunk = chunks[position]
        is_last = position == len(chunks) - 1
        next_character = "" if is_last else unescape(chunks[position + 1])[0]
        if chunk[-1] == next_character == "'":
            return None
        before = _ANY_WORD if position else _NO_WORD
        context = (before, chunk, self._stand_in_for(next_character))
        if len(chunk) > _LONGEST_CACHED_CHUNK:
            return self._tokenize_in_context(context)
        return self._in_context[context]

    def _stand_in_for(self, next_character: str) -> str:
        if not next_character:
            return _NO_WORD
        if self._moses.islower(next_character):
            return _LOWER_CASE_WORD
        return _NUMBER if "0" <= next_character <= "9" else _ANY_WORD

    def _tokenize_in_mid_line(self, chunk: str) -> str | None:
        """Return None if the tokens depend on the next chunk, or are too long to remember."""
        if chunk.isascii() and chunk.isalnum() and _MOSES_MARKER not in chunk:
            return chunk
        if chunk[-1] in ".'" or len(chunk) > _LONGEST_CACHED_CHUNK:
            return None
        return self._tokenize_in_context((_ANY_WORD, chunk, _ANY_WORD))

    def _tokenize_at_line_end(self, chunk: str) -> str | None:
        """Return None if the chunk is too long to remember."""
        if len(chunk) > _LONGEST_CACHED_CHUNK:
            return None
        return self._tokenize_in_context((_ANY_WORD, chunk, _NO_WORD))

    def _tokenize_in_context(self, context: tuple[str, str, str]) -> str:
        """Tokenise a chunk between two stand-ins, and leave out their tokens."""
        before, chunk, after = context
        if _ESCAPED_CLITIC.fullmatch(chunk):  # it has been tokenised already
            return chunk
        if _MOSES_MARKER not in chunk and (tokenized := self._tokenize_plain(chunk, after)):
            return tokenized
        tokens = self._moses.tokenize(f"{before} {unescape(chunk)} {after}")
        return " ".join(tokens[1 if before else 0 : -1 if after else None])

    def _tokenize_plain(self, chunk: str, after: str) -> str | None:
        """Tokenise a word with a mark or a clitic directly. Return None for any other chunk."""
        if not (plain := _PLAIN_CHUNK.fullmatch(chunk)):
            return None
        bracket, elision, word, possessive, mark = plain.groups()
        language = self._moses.lang
        if (elision and language != "fr") or (possessive and language != "en"):
            return None
        if mark == ".":  # Moses knows whether this one belongs to an abbreviation
            with_stand_in = self._moses.handles_nonbreaking_prefixes(f"{word}. {after}")
            word, mark = with_stand_in.removesuffix(f" {after}"), ""
        tokens = filter(None, (bracket, elision, word, possessive, mark))
        return " ".join(tokens).replace("'", "&apos;")


def _composed(line: str) -> str:
    """Join loose accents to their letters, since Moses would split a word at one."""
    return "".join([unicodedata.normalize("NFC", part) for part in _THIRTY_MARKS.split(line)])


@cache
def tokenizer_for(language: str = "en") -> Tokenizer:
    return Tokenizer(language)
