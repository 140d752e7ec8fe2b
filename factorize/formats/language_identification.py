"""Telling that a line, or a whole text, is not in the language that it should be in."""

import re
import tempfile
from collections import Counter
from collections.abc import Sequence
from functools import cache
from types import ModuleType

from factorize.formats.files import writing_to
from factorize.formats.languages import base_language

# Frequent in one language and rare in its neighbours, unlike "a", "in", "de" or "la".
_COMMON_WORDS = {
    "en": "the The and that with this This which from have has were it It you are be not would "
    "they there been their should must our his she had can what who about but these your We",
    "fr": "et est une dans pour du aux au à avec sur pas été les Les nous Nous vous qui Je ce "
    "cette Cette sont être ont elle Elle ils leur peut doit aussi très était avait fait ces c'est "
    "C'est",
    "es": "y los las por su sus más fue pero el El una con como también hay muy sobre",
}
# The identifier mixes up the members of each group.
_CLOSE_LANGUAGES = [
    {"bs", "hr", "sr"},
    {"da", "nb", "nn", "no"},
    {"id", "ms"},
    {"wuu", "yue", "zh"},
    {"ar", "ary", "arz"},
    {"an", "es", "ext"},
    {"en", "pcm"},
]
_NO_LANGUAGE = "zxx"
_CHARACTERS_READ = 300
_LINES_READ = 1000
_CHARACTERS_OF_A_TEXT = 5000
_LEAD_IN_COMMON_WORDS = 5
# Names, codes and addresses belong to no language, and a line needs this many letters besides.
_FEWEST_LETTERS = 12
_WORD = re.compile(r"[(«“\"]?([^\W\d_]+(?:['’-][^\W\d_]+)*)\W*")
# How far another language must lead, in log probability for each root of the line's bytes.
_CLEAR_LEAD = 3.0


def common_words(language: str) -> frozenset[str]:
    """Give words that show a line to be in the language, if it is English, French or Spanish."""
    return frozenset(_COMMON_WORDS.get(language, "").split())


def foreign_lines(lines: Sequence[str], language: str) -> dict[int, str]:
    """Find the lines that are plainly in another language. Give its code by each one's index.

    The identifier is slow to load and to run, so it sees only the lines without a common word.
    """
    expected = base_language(language)
    common = common_words(expected) or _learn_common_words(lines, expected)
    to_identify = ((n, line) for n, line in enumerate(lines) if common.isdisjoint(line.split()))
    found = {n: _other_language(line[:_CHARACTERS_READ], expected) for n, line in to_identify}
    return {n: code for n, code in found.items() if code}


def other_language(lines: Sequence[str], language: str) -> str | None:
    """Name the language of a text, if most of its sentences are plainly not in `language`."""
    step = max(len(lines) // _LINES_READ, 1)
    sentences = [line for line in lines[::step] if _has_ordinary_words(line[:_CHARACTERS_READ])]
    common = common_words(base_language(language))
    if 2 * sum(not common.isdisjoint(line.split()) for line in sentences) >= len(sentences):
        return None  # the usual case, which need not wait for the identifier
    found = Counter(foreign_lines(sentences, language).values())
    return found.most_common(1)[0][0] if 2 * found.total() > len(sentences) else None


def english_of(first: Sequence[str], second: Sequence[str]) -> int | None:
    """Give 0 or 1 for the one of two texts that is English, or None if that is not plain."""
    if (english := english_by_common_words(first, second)) is not None:
        return english  # the usual case, which need not wait for the identifier
    starts = (" ".join(each)[:_CHARACTERS_OF_A_TEXT] for each in (first, second))
    is_english = [_identifier().classify(start)[0] in _identified_as("en") for start in starts]
    return is_english.index(True) if sum(is_english) == 1 else None


def english_by_common_words(first: Sequence[str], second: Sequence[str]) -> int | None:
    """Do as `english_of` does, but without the identifier, which can err on a few short lines."""
    common = common_words("en")
    signs = [sum(not common.isdisjoint(line.split()) for line in each) for each in (first, second)]
    is_clear = max(signs) > _LEAD_IN_COMMON_WORDS * min(signs) and 4 * max(signs) >= len(first)
    return signs.index(max(signs)) if is_clear else None


def _learn_common_words(lines: Sequence[str], language: str) -> frozenset[str]:
    """Take those of the text's most frequent words that the identifier gives to the language."""
    counts = Counter(word for line in lines[:_LINES_READ] for word in line.split())
    frequent = [word for word, count in counts.most_common(200) if count >= 5 and word.isalpha()]
    return frozenset(
        word for word in frequent if _identifier().classify(f" {word} ")[0] == language
    )


def _has_ordinary_words(line: str) -> bool:
    if not line.isascii() and sum(each > "\u0900" and each.isalpha() for each in line) >= 8:
        return True  # the scripts of Asia have no capitals, and may have no spaces
    words = (match[1] for match in map(_WORD.fullmatch, line.split()) if match)
    return sum(len(word) for word in words if not word[0].isupper()) >= _FEWEST_LETTERS


def _other_language(line: str, expected: str) -> str | None:
    if not _has_ordinary_words(line) or not (alike := _identified_as(expected)):
        return None
    best, best_score = _identifier().classify(line)
    if best in alike:
        return None  # nearly always, and ranking all languages takes three times as long
    lead = best_score - max(score for code, score in _identifier().rank(line) if code in alike)
    is_clear = lead > _CLEAR_LEAD * len(line.encode()) ** 0.5
    return best if is_clear and best != _NO_LANGUAGE else None


@cache
def _identified_as(language: str) -> set[str]:
    """Give the identifier's codes for a language, which are none if it does not know it."""
    alike = {language}.union(*(group for group in _CLOSE_LANGUAGES if language in group))
    return alike.intersection(code for code, _ in _identifier().rank("a text"))


@cache
def _identifier() -> ModuleType:
    import py3langid

    with writing_to(tempfile.gettempdir()):  # where the first call unpacks its model
        py3langid.classify("a text")
    return py3langid
