"""Deciding which pairs are dropped, and the keys by which copies are found without their text."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from hashlib import blake2b
from itertools import compress, count

import numpy as np
from numpy.typing import NDArray

from factorize.formats.language_identification import foreign_lines
from factorize.preparation.settings import SOURCE_LANGUAGE, Limits
from factorize.text.amounts import amount_changed
from factorize.text.dirt import entity_in, has_words, is_copy, mojibake_in, tag_in
from factorize.text.missing_values import is_missing_source, is_missing_translation

# Each of these has one entry for each pair.
Keys = NDArray[np.uint64]
Decisions = NDArray[np.uint8]
Mask = NDArray[np.bool_]

# Each reason's name and meaning, in the order in which they are tried. The braces take a
# manifest's settings.
DROP_REASONS = {
    "flawed": "its unit or document could not be read",
    "unaligned": "one language is missing",
    "unconfirmed": "its file has it as a draft, a match, a rejection or a copy of the source",
    "markup": "it is an ICU message, or has a mark that is not known",
    "empty": "a side is empty",
    "misaligned": "the sides are out of step around it",
    "too_short": "a side has under {min_tokens} tokens",
    "too_long": "a side has over {max_tokens} tokens",
    "ratio": "a side is over {max_ratio:g} times as long as the other",
    "mojibake": "a side was decoded wrongly, as in Ã©",
    "html": "a side has a tag or an entity",
    "no_words": "a side has no letter",
    "untranslated": "the target is a copy of the source",
    "language": "a side is in another language",
    "numbers": "each side has a number that the other lacks",
    "duplicate": "the same pair is kept elsewhere",
    "held_out": "its source or document is in the tune or test set",
    "not_sampled": "beyond --train-size",
}

# A paragraph's number or letter: 12. or 3.1 or (b) or iv), with or without a tokeniser's spaces.
_NUMBERING = re.compile(
    r"\W*(?:(?:\d{1,4}(?:\.\d{1,3})*|[a-zA-Z]|[ivxl]{2,6}|[IVXL]{2,6}) ?[.)](?!\d)\W*"
    r"|\d{1,4}(?:\.\d{1,3})*\s\W*(?=[A-Z])){0,3}"
)
_LETTERS_A_WORD = {
    re.compile("[\u3040-\u30ff\u3400-\u9fff]"): 2,  # Chinese and Japanese
    re.compile("[\u0e00-\u109f\u1780-\u17ff]"): 5,  # Thai, Lao, Tibetan, Burmese and Khmer
}
_CHARACTERS_HASHED = 5000  # since a long run of accents takes quadratic time to normalise
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_ASCII_NOT_ALPHANUMERIC = bytes(code for code in range(128) if not chr(code).isalnum())


class Decision(IntEnum):
    """The split that a pair goes to, or the reason for dropping it."""

    TRAIN = 0
    TUNE = 1
    TEST = 2
    FLAWED = 3
    UNALIGNED = 4
    EMPTY = 5
    MISALIGNED = 6
    TOO_SHORT = 7
    TOO_LONG = 8
    RATIO = 9
    MOJIBAKE = 10
    HTML = 11
    NO_WORDS = 12
    UNTRANSLATED = 13
    LANGUAGE = 14
    NUMBERS = 15
    DUPLICATE = 16
    HELD_OUT = 17
    NOT_SAMPLED = 18
    UNCONFIRMED = 19
    MARKUP = 20

    @classmethod
    def named(cls, name: str) -> "Decision":
        """Find a decision by its name in a manifest, such as `tune` or `too_long`."""
        return cls[name.upper()]


def count_decisions(decisions: Decisions, names: Iterable[str]) -> dict[str, int]:
    return {name: int(np.count_nonzero(decisions == Decision.named(name))) for name in names}


def token_counts(lines: Sequence[str]) -> NDArray[np.int64]:
    return np.array([line.count(" ") + 1 if line else 0 for line in lines], dtype=np.int64)


def judge(sources: Sequence[str], targets: Sequence[str], limits: Limits) -> Decisions:
    """Decide on tokenised pairs as Moses' clean-corpus-n.perl does, but for text without spaces."""
    source_lengths, target_lengths = token_counts(sources), token_counts(targets)
    decisions = _by_length(source_lengths, target_lengths, limits)
    # A whole clause of Chinese or Japanese is one token, so such a target only seems short.
    seems_short = np.isin(decisions, [Decision.TOO_SHORT, Decision.RATIO])
    for place in np.flatnonzero(seems_short).tolist():
        words = target_lengths[place] + _unspaced_words(targets[place])
        target_lengths[place] = min(words, limits.max_tokens)
    return _by_length(source_lengths, target_lengths, limits)


def _by_length(first: NDArray[np.int64], second: NDArray[np.int64], limits: Limits) -> Decisions:
    shorter, longer = np.minimum(first, second), np.maximum(first, second)
    faults = {
        Decision.EMPTY: (shorter == 0) & (limits.min_tokens > 0),
        Decision.TOO_SHORT: shorter < limits.min_tokens,
        Decision.TOO_LONG: longer > limits.max_tokens,
        Decision.RATIO: longer > limits.max_ratio * np.maximum(shorter, 1),
    }
    return np.select(list(faults.values()), list(faults), Decision.TRAIN).astype(np.uint8)


def _unspaced_words(line: str) -> int:
    """Estimate how many words a line has in scripts that put no spaces between them."""
    return sum(len(script.findall(line)) // letters for script, letters in _LETTERS_A_WORD.items())


def drop_dirty(
    decisions: Decisions, sources: Sequence[str], targets: Sequence[str], language: str
) -> None:
    """Drop those of the raw pairs that would teach a system something wrong."""

    def drop(reason: Decision, places: Iterable[int]) -> None:
        chosen = np.fromiter(places, np.intp)
        decisions[chosen[decisions[chosen] == Decision.TRAIN]] = reason

    def where(test: Callable[..., object], *sides: Sequence[str]) -> Iterable[int]:
        return compress(count(), map(test, *sides))

    drop(Decision.EMPTY, where(is_missing_source, sources))
    drop(Decision.EMPTY, where(is_missing_translation, targets))
    for reason, test in (
        (Decision.MOJIBAKE, mojibake_in),
        (Decision.HTML, tag_in),
        (Decision.HTML, entity_in),
        (Decision.NO_WORDS, lambda line: not has_words(line) and line.strip()),
    ):
        drop(reason, where(test, sources))
        drop(reason, where(test, targets))
    drop(Decision.UNTRANSLATED, where(is_copy, sources, targets))
    drop(Decision.LANGUAGE, foreign_lines(sources, SOURCE_LANGUAGE))
    drop(Decision.LANGUAGE, foreign_lines(targets, language))
    # Numbers take longest to compare, so pairs that are dropped already are spared.
    kept = np.flatnonzero(decisions == Decision.TRAIN).tolist()
    drop(Decision.NUMBERS, (n for n in kept if amount_changed(sources[n], targets[n])))


def keys_of(texts: Iterable[str]) -> Keys:
    """Hash each text to 64 bits.

    Among 13 million texts, two share a key in one corpus in 200,000.
    """
    digests = [blake2b(text.encode(), digest_size=8).digest() for text in texts]
    return np.frombuffer(b"".join(digests), dtype="<u8")


def sentence_keys(tokenized: Iterable[str]) -> Keys:
    """Hash sentences without their case and spacing. These keys decide what a seed draws."""
    return keys_of(line.lower().replace(" ", "") for line in tokenized)


def wording_keys(raw: Iterable[str]) -> Keys:
    """Hash sentences by their letters and digits, so that near copies have one key."""
    return keys_of(map(_wording, raw))


def _wording(line: str) -> str:
    line = line[:_CHARACTERS_HASHED]
    if "&" in line:
        line = html.unescape(html.unescape(line))  # twice, for &amp;quot;
    if line.isascii():  # as most English is, and bytes are many times quicker to sift
        unnumbered = _NUMBERING.sub("", line, count=1)
        return unnumbered.encode().translate(None, _ASCII_NOT_ALPHANUMERIC).lower().decode()
    plain = unicodedata.normalize("NFKC", line)
    unnumbered = _NUMBERING.sub("", plain, count=1)
    return _NOT_ALPHANUMERIC.sub("", unnumbered.casefold().replace("œ", "oe").replace("æ", "ae"))
