"""The lines that a system plainly failed to translate, which an average hides."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from factorize.evaluation.markup import SEPARATORS
from factorize.evaluation.resampling import Resampling, sign_test
from factorize.evaluation.texts import Text
from factorize.formats.language_identification import foreign_lines
from factorize.text.dirt import is_copy
from factorize.text.missing_values import is_missing_translation
from factorize.text.numbers import numbers_differ

# A line counts under the first kind that fits it.
KINDS = {
    "empty": "empty",
    "copied": "copied from the source",
    "separator": "spoiled by a prompt's separator",
    "repeated": "repeated for different sources",
    "wrong_language": "in the wrong language",
    "too_short": "much too short",
    "too_long": "much too long or looping",
    "numbers": "wrong in their numbers",
}
# A line is much shorter than another if it has under half its characters, and this many fewer.
_MIN_GAP = 20
_LOOP = re.compile(r"(?:^| )((?:[^ ]{1,40} ){1,8}?)\1{3}")  # a phrase four times in a row
# A line that stands for so many different sentences, and resembles none, translates none.
_MIN_REPEATS = 3
_WORD = re.compile(r"\w+")
# So many failures of a kind that the baseline never has are no chance: 2 ** -5 is 3%.
_MIN_FAILURES_OF_A_NEW_KIND = 5

FailedLines = dict[str, list[int]]  # by kind, from 0


def failed_lines(
    output: Text, references: Sequence[Text], english: Sequence[str], language: str
) -> FailedLines:
    """Find an output's failures. What a reference does too is none. `english` may be empty."""
    foreign = foreign_lines(output.lines, language)
    repeated = repeated_lines(output, references, english)
    found: FailedLines = {kind: [] for kind in KINDS}
    for number, line in enumerate(output.lines):
        reference_lines = [text.lines[number] for text in references if text.lines[number]]
        if not reference_lines:
            continue
        source = english[number] if english else ""
        is_foreign = number in foreign and not foreign_lines(reference_lines, language)
        kind = _kind(
            line, reference_lines, source, is_repeated=number in repeated, is_foreign=is_foreign
        )
        if kind:
            found[kind].append(number)
    return found


def repeated_lines(output: Text, references: Sequence[Text], english: Sequence[str]) -> set[int]:
    """Find one answer that is given to different sentences, such as a model's refusal."""
    sources, repeated = english or references[0].lines, set()
    word_counts = Counter(word for line in output.lines for word in set(_WORD.findall(line)))
    places: dict[str, list[int]] = defaultdict(list)
    for number, line in enumerate(output.lines):
        reference = references[0].lines[number]
        if len(reference) >= _MIN_GAP:  # short replies may share a translation
            places[_fixed_part(line, f"{sources[number]} {reference}", word_counts)].append(number)
    for numbers in places.values():
        if len(numbers) < _MIN_REPEATS:
            continue
        unlike = [
            n
            for n in numbers
            if not any(_resembles(output.lines[n], text.lines[n]) for text in references)
        ]
        if len({sources[n] for n in unlike}) >= _MIN_REPEATS:
            repeated.update(unlike)
    return repeated


def _fixed_part(line: str, expected: str, word_counts: Counter[str]) -> str:
    """Leave out what varies in a stock answer, such as a request's id or the time.

    These are numbers, and words that no other line has, unless the `expected` text has them too.
    If too little is left to know an answer by, the whole line is given.
    """
    expected_words = set(_WORD.findall(expected))
    fixed = " ".join(
        word
        for word in _WORD.findall(line)
        if word in expected_words or (word.isalpha() and word_counts[word] > 1)
    )
    return fixed if len(fixed) >= _MIN_GAP else line


def _resembles(line: str, reference: str) -> bool:
    """Whether they share half of their runs of three characters, which needs no spaces."""
    trigrams, reference_trigrams = (
        {s[n : n + 3] for n in range(len(s) - 2)} for s in (line, reference)
    )
    return len(trigrams & reference_trigrams) >= (len(trigrams) + len(reference_trigrams)) / 4


def _kind(
    line: str, reference_lines: Sequence[str], source: str, *, is_repeated: bool, is_foreign: bool
) -> str | None:
    if not line or is_missing_translation(line):
        return "empty"
    if is_copy(source, line) and not any(is_copy(source, each) for each in reference_lines):
        return "copied"
    if SEPARATORS.stray_in(line, " ".join([source, *reference_lines])):
        return "separator"
    if is_repeated:
        return "repeated"
    if is_foreign:
        return "wrong_language"
    if all(_is_much_shorter(line, each) for each in reference_lines):
        return "too_short"
    if all(_is_much_shorter(each, line) for each in reference_lines):
        return "too_long"
    if _loops(line) and not any(map(_loops, reference_lines)):
        return "too_long"
    if all(numbers_differ(each, line) for each in (source, *reference_lines) if each):
        return "numbers"
    return None


def _is_much_shorter(line: str, other: str) -> bool:
    return len(line) < min(len(other) / 2, len(other) - _MIN_GAP)


def _loops(line: str) -> bool:
    words = line.split()
    return len(words) - len(set(words)) >= 3 and bool(_LOOP.search(f"{line} "))


def total(failed: FailedLines) -> int:
    return sum(map(len, failed.values()))


def worse_kinds(system: FailedLines, rival: FailedLines, settings: Resampling) -> list[str]:
    """Name the kinds of which a system has more than its rival, by more than chance gives.

    An empty line is a lost sentence, so one more is enough.
    """
    worse = []
    for kind in KINDS:
        own, theirs = set(system[kind]), set(rival[kind])
        by_chance = sign_test(more=len(own - theirs), fewer=len(theirs - own))
        if (
            settings.is_significant(settings.corrected(by_chance * len(KINDS)))
            or (len(own) >= _MIN_FAILURES_OF_A_NEW_KIND and not theirs)
            or (kind == "empty" and len(own) > len(theirs))
        ):
            worse.append(kind)
    return worse
