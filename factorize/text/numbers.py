"""Telling that a translation has other numbers than its source, however each side writes them."""

import re
import unicodedata

_DIGITS = re.compile(r"\d+")
_ASCII_DIGITS = re.compile("[0-9][0-9]*")  # `re` skips to a first character that stands alone
_OTHER_DIGIT = re.compile(r"[^\D0-9]|[¹²³⁰⁴-⁹₀-₉]")
# Digits in groups of three, then perhaps decimals: 1,000.5 or 1 000,5 or 1'000.
_NUMBER = re.compile(r"(\d{1,3}(?:(?:[,.'’٬\s]| ?, )\d{3}(?!\d))+|\d+)(?:[.,·٫](\d+))?")
_HYPHENATED = re.compile(r"(?<!\d)\d+(?: ?[-‑–] ?\d+)+")
_HOUR = re.compile(r"\b(\d\d?)(?:[.:]\d\d)?\s?(?:[ap]\.?\s?m\b|o['’]clock)", re.IGNORECASE)
_MIDNIGHT = re.compile(r"\b00? ?[h.:] ?\d\d")
_YEAR = re.compile(r"(?:1[89]|20)(\d\d)")
# Numbers with fewer significant digits are often written in words, as vingt or deux cents.
_DIGITS_NEVER_SPELT_OUT = 3
_CHARACTERS_READ = 5000


def numbers_differ(source: str, translation: str) -> bool:
    """Whether a number was changed, or one that nobody spells out was lost or added."""
    lost, added = unmatched_numbers(source, translation)
    if lost and added:
        return True
    return any(len(_significant(number)) >= _DIGITS_NEVER_SPELT_OUT for number in lost + added)


def number_changed(source: str, translation: str) -> bool:
    """Whether each side has a number that the other lacks.

    People rightly add and omit numbers, as in "1996" for "last year", so that is no sign.
    """
    in_source = set(_ASCII_DIGITS.findall(source))
    if not in_source or in_source <= set(_ASCII_DIGITS.findall(translation)):
        return False  # the usual case, and quickly
    return all(unmatched_numbers(source, translation))


def unmatched_numbers(source: str, translation: str) -> tuple[list[str], list[str]]:
    """List the numbers in digits that only the source has, and those only in the translation."""
    if _DIGITS.findall(source) == _DIGITS.findall(translation):
        return [], []  # the usual case, and quickly
    source, translation = _with_plain_digits(source), _with_plain_digits(translation)
    return _missing(source, _readings(translation)), _missing(translation, _readings(source))


def _with_plain_digits(text: str) -> str:
    """Turn the digits of other scripts, and raised ones as in m², into ASCII."""
    return _OTHER_DIGIT.sub(lambda each: str(unicodedata.digit(each[0])), text[:_CHARACTERS_READ])


def _missing(text: str, known: set[str]) -> list[str]:
    """A number is there whole, or in its parts, as 12.30 is in 12 h 30."""
    return [
        number[0]
        for number in _NUMBER.finditer(text)
        if _value(*number.groups()) not in known
        and not all(_value(part) in known for part in _DIGITS.findall(number[0]))
    ]


def _readings(text: str) -> set[str]:
    """Give every value that a number of the text may have in a translation."""
    values = {_value(*number.groups()) for number in _NUMBER.finditer(text)}
    values.update(map(_value, _HYPHENATED.findall(text)))  # corpora lose hyphens, as in 20062007
    values.add(_value("0"))  # as in 15:00 for 15 heures
    for digits in _DIGITS.findall(text):
        values.add(_value(digits))
        if year := _YEAR.fullmatch(digits):  # the 1990s are les années 90
            values.add(_value(year[1]))
        elif len(digits) == 2:
            values.update(_value(century + digits) for century in ("18", "19", "20"))
        if len(digits) <= 2 and 12 < int(digits) <= 24:  # 15 heures is 3 p.m.
            values.add(_value(str(int(digits) - 12)))
    values.update(_value(str(int(hour) + 12)) for hour in _HOUR.findall(text))
    values.update(_value(hour) for hour in ("12", "24") if _MIDNIGHT.search(text))
    return values


def _value(whole: str, decimals: str | None = None) -> str:
    """Write a value without its thousands, so that 1.5 million, 1 500 000 and 1,500 are one.

    That also settles whether the comma of 1,500 marks thousands or decimals.
    """
    whole = "".join(_DIGITS.findall(whole))
    digits = whole + (decimals or "")
    leading_zeros = len(digits) - len(digits.lstrip("0"))
    magnitude = (len(whole) - leading_zeros) % 3
    return f"{digits.strip('0')}e{magnitude}" if digits.strip("0") else "0"


def _significant(number: str) -> str:
    return "".join(_DIGITS.findall(number)).strip("0")
