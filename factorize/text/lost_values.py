"""Finding the values and names of an English sentence that a decoder has changed or left out.

A phrase table pairs whatever stood side by side in its corpus, so it may give `16 05` for
`4.45 p.m.`, one year for another, or `millions` for `billion`.
"""

import re
import unicodedata
from collections import Counter

from factorize.text.english_values import (
    HALF_OF_DAY,
    HOUR,
    PERCENT,
    SCALE,
    WORD_START,
    hour_and_minute,
)
from factorize.text.escaping import unescape
from factorize.text.number_styles import NumberStyle, number_style
from factorize.text.verbatim import STAND_IN, WORD_WITH_APOSTROPHE

_VALUE = re.compile(
    rf"""
    (?<![\w.:]) (?P<time>{HOUR}(?:\.[0-5][0-9])?\s?{HALF_OF_DAY})
  | \b12[ ](?:noon|midnight)\b                    # a translation may have the word alone
  | (?:{WORD_START}(?P<dash>[-−–])\s*+)?
    (?P<number>0sym[0-9]+x|(?<![0-9])(?!{STAND_IN.pattern})[0-9]++)
    (?: (?P<ending>(?:st|nd|rd|th|['’]?s)\b) | \s*+(?P<unit>{PERCENT}|{SCALE}|[$€£¥]) )?
  | {STAND_IN.pattern}
    """,
    re.VERBOSE,
)
_NUMBER = re.compile(rf"{STAND_IN.pattern}|\d+")


def lost_numbers(masked: str, tokens: str, language: str) -> set[str]:
    """Give the number of each value in a masked sentence that the decoder's tokens lack."""
    translation, style = unescape(tokens), number_style(language)
    lost, in_words = set[str](), set[str]()
    for value in _VALUE.finditer(masked):
        if value["time"]:
            translation, is_kept = _without_time(translation, value["time"], style)
            if not is_kept:
                lost.add(value["time"])
        elif value["number"] and not _has_sign_and_unit(translation, value, style):
            lost.add(value["number"])
    unmatched = Counter(map(_plain, _NUMBER.findall(translation)))
    for value in _VALUE.finditer(masked):
        if not (number := value["number"]):
            continue
        if unmatched[_plain(number)]:
            unmatched[_plain(number)] -= 1
        elif value["ending"]:
            in_words.add(number)
        elif not STAND_IN.fullmatch(number):  # one that is lost goes at the end of the line
            lost.add(number)
    # `21st` and `1990s` may be `XXIe` and `années 90`. Only another number shows a fault there.
    expected = {number[-2:] for number in in_words}
    others = (number for number in +unmatched if not STAND_IN.fullmatch(number))
    return lost | in_words if any(number not in expected for number in others) else lost


def broken_words(masked: str, tokens: str) -> set[str]:
    """Give each word such as `O'Brien` whose second token, `'Brien`, the decoder has only copied.

    It has then translated the `O` by itself. A name that it knows, as `Côte d'Ivoire`, is fine.
    """
    copied = set(re.findall(r"(?<!\S)'(\w+)", unescape(tokens).lower()))
    words = WORD_WITH_APOSTROPHE.finditer(masked)
    return {word[0] for word in words if word["tail"].lower() in copied}


def _plain(number: str) -> str:
    """Write a number in ASCII digits and without leading zeros, so that `01` is `1`."""
    if STAND_IN.fullmatch(number):
        return number
    return "".join(str(unicodedata.digit(digit)) for digit in number).lstrip("0")


def _without_time(translation: str, english: str, style: NumberStyle | None) -> tuple[str, bool]:
    """Take this time out of the translation, and tell whether it was there by the 24-hour clock."""
    time = hour_and_minute(english)
    assert time, english
    hour, minute = time
    hours = r"[ ]?(?:h|ч|Uhr)[^\W\d]*+"  # heures, horas, hodin, часов
    written = rf"{hours}[ ]?{minute:02}" if minute else rf"{hours}(?![ ]?\d)"
    # In French, which writes `10 h 15`, `10.15` is only a copy of the English.
    if not style or style.time.startswith("{hour}:"):
        written = rf"(?:{written}|[.:]{minute:02})"
    rest, count = re.subn(rf"(?<![\w.:])0?{hour}{written}(?!\d)", "", translation, count=1)
    return rest, bool(count)


def _has_sign_and_unit(translation: str, value: re.Match[str], style: NumberStyle | None) -> bool:
    unit = value["unit"] or ""
    spellings: tuple[str, ...] = (unit,)
    if unit.startswith(("%", "per")):
        spellings = ("%", style.percent) if style else ("%",)
    elif unit.isalpha():
        # Where the language's word is not known, no translation can be told to be wrong.
        spellings = style.scales.get(unit.lower(), ("",)) if style else ("",)
    has_dash = not value["dash"] or re.search(rf"[-−–] ?{value['number']}(?!\d)", translation)
    endings = "|".join(map(re.escape, spellings))
    has_unit = not unit or re.search(rf"(?<!\d){value['number']} ?(?:{endings})", translation)
    return bool(has_dash and has_unit)
