"""Spreading each word's factors over its BPE or SentencePiece pieces."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from factorize.text.escaping import ENTITIES, split_tokens, unescape

BPE_JOINER = "@@"
WORD_START = "▁"
_BYTE_PIECES = re.compile(r"(?:<0x[0-9A-F]{2}>)+")
# SentencePiece's default rule, nmt_nfkc, is NFKC but for these.
_DROPPED = re.compile(r"[\x01-\x08\x0b\x0e-\x1f\x7f\x8f\x9f]")
_MADE_SPACES = re.compile(r"[\u061c\u1680\u200b\u200c\u200e\u200f\u2028\u2029\u2581\ufeff\ufffd]")
_FULL_WIDTH_TILDE = "\uff5e"


class SpreadError(ValueError):
    """The pieces are not those of the words."""


def spread(factored: str, segmented: str, factor_count: int) -> str:
    """From `adopted|BOUNDED` and `adop@@ ted`, make `adop@@|BOUNDED ted|BOUNDED`."""
    pieces = split_tokens(segmented)
    is_sentencepiece = segmented.count(WORD_START) > factored.count(WORD_START)
    joined = list((_sentencepiece_words if is_sentencepiece else _bpe_words)(pieces))
    spread_tokens: list[str] = []
    done = 0
    for number, token in enumerate(split_tokens(factored), 1):
        word, *factors = token.split("|")
        if len(factors) != factor_count or not (word and all(factors)):
            raise SpreadError(f"{token[:40]!r} is not a word with {factor_count} factor(s)")
        if done < len(joined) and joined[done][0] == word:
            taken = joined[done : done + 1]
        else:
            taken = joined[done : done + _words_taken(word, number, joined, done)]
        done += len(taken)
        suffix = token[len(word) :]
        spread_tokens += [_without_bars(piece) + suffix for _, own in taken for piece in own]
    if done < len(joined):
        raise SpreadError(f"the pieces go on after the last word, with {joined[done][0][:40]!r}")
    return " ".join(spread_tokens)


def _without_bars(piece: str) -> str:
    return piece.replace("|", ENTITIES["|"])


def _bpe_words(pieces: Sequence[str]) -> Iterator[tuple[str, Sequence[str]]]:
    """Each word that the pieces spell, with its pieces."""
    start = 0
    for end, piece in enumerate(pieces, 1):
        if not piece.endswith(BPE_JOINER) or end == len(pieces):
            stems = [earlier.removesuffix(BPE_JOINER) for earlier in pieces[start : end - 1]]
            yield "".join(stems) + piece, pieces[start:end]
            start = end


def _sentencepiece_words(pieces: Sequence[str]) -> Iterator[tuple[str, Sequence[str]]]:
    start = 0
    for end in range(1, len(pieces) + 1):
        if end == len(pieces) or pieces[end].startswith(WORD_START):
            word = "".join(pieces[start:end]).removeprefix(WORD_START)
            yield _BYTE_PIECES.sub(_decode_bytes, word), pieces[start:end]
            start = end


def _decode_bytes(pieces: re.Match[str]) -> str:
    """With byte fallback, a rare character is spelt `<0xC3> <0xA9>`."""
    return bytes.fromhex(re.sub("<0x|>", "", pieces[0])).decode(errors="replace")


def _normalised(word: str) -> list[str]:
    """The words that SentencePiece makes of one: none of a lone U+200B, two of `1\\xa0000`."""
    parts = _MADE_SPACES.sub(" ", _DROPPED.sub("", word)).split(_FULL_WIDTH_TILDE)
    return split_tokens(_FULL_WIDTH_TILDE.join(unicodedata.normalize("NFKC", p) for p in parts))


def _words_taken(
    word: str, number: int, joined: Sequence[tuple[str, Sequence[str]]], start: int
) -> int:
    """How many words of the pieces spell `word`, once unescaped or normalised."""
    plain = unescape(word)
    for spelling in [plain], _normalised(word), _normalised(plain):
        if spelling == [text for text, _ in joined[start : start + len(spelling)]]:
            return len(spelling)
    found = f"spell {joined[start][0][:40]!r}" if start < len(joined) else "have ended"
    raise SpreadError(f"word {number} is {word[:40]!r}, but the pieces {found}")
