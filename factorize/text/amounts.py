"""Telling a changed number from one that a translator converted, or wrote in another way."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal

from factorize.text.numbers import number_changed

_CHARACTERS_READ = 2000
_NUMBER = r"(?<![\d.,])\d{1,3}(?:[,. ]\d{3}){1,5}(?:[.,]\d{1,6})?(?!\d)|\d{1,15}(?:[.,]\d{1,6})?"
_ANY_NUMBER = re.compile(_NUMBER)
_DIGIT_GROUPS = re.compile(r"\d+(?:[ .-]\d+)*")
_DIGITS_OF_A_TELEPHONE = 7

# Chinese, Japanese and Korean count in ten thousands, and South Asia in lakhs and crores.
_SMALL_SCALES = {"百": 100, "백": 100, "千": 1000, "천": 1000}
_LARGE_SCALES = (
    dict.fromkeys(["割", "成"], 10)  # tenths, so 3割 is 30%
    | dict.fromkeys(["万", "萬", "만"], 10**4)
    | dict.fromkeys(["lakh", "लाख"], 10**5)
    | dict.fromkeys(["crore", "करोड़"], 10**7)
    | dict.fromkeys(["亿", "億", "억"], 10**8)
    | dict.fromkeys(["兆", "万亿", "萬億", "조"], 10**12)
)
_SCALE = "|".join(sorted([*_SMALL_SCALES, *_LARGE_SCALES], key=len, reverse=True))
_ANY_SCALE = re.compile(_SCALE)
# 多 and 余 mean "more than", and stand between a number and its scale.
_SCALED_PART = re.compile(rf"({_NUMBER})? ?[多余餘여]? ?({_SCALE})|({_NUMBER})")
_SCALED_NUMBER = re.compile(
    rf"(?:(?:{_NUMBER}) ?[多余餘여]? ?(?:{_SCALE})+ ?){{1,8}}(?:{_NUMBER})?"
)

# The words for large numbers in the languages of Europe and in Arabic, with their powers of ten.
# A billion is 10**9 or 10**12 by country, so either is accepted outside English.
_ENGLISH_POWERS = {"million": 6, "billion": 9, "bn": 9, "trillion": 12}
_POWERS_OF_WORD = {
    r"mil{1,2}[ijyh]?(?:[oóõ]|ão)\w*|mio\b|mln\b|м[иі]л[лиь]*[ой]\w*|млн|مليون\w*|ملايين": (6,),
    r"mil{1,2}[ijy]i?[aá]r\w*|mrd\b|mld\b|mds?\b|м[иі]л[лиь]*[ая]рд\w*|млрд|مليار\w*": (9,),
    r"bil{1,2}[ijyh]?(?:[oóõ]|ão)\w*": (9, 12),
    r"tril{1,2}[ijyh]?(?:[oóõ]|ão)\w*|триллион\w*|трлн|تريليون\w*": (12, 18),
}
# `(?ai:` ignores the case of ASCII only. Turkish İ would match i, but is no i in lower case.
_ENGLISH_LARGE_NUMBER = re.compile(
    rf"(?=\d)({_NUMBER})[ -]?(?ai:({'|'.join(_ENGLISH_POWERS)})s?)\b"
)
_LARGE_WORD = "|".join(_POWERS_OF_WORD)
# As in 5 milliards, 5 mil millones and 5 millones de millones.
_LARGE_NUMBER = re.compile(
    rf"(?=\d)({_NUMBER}) ?(mil |mille )?(?:de )?({_LARGE_WORD})(?: (?:de )?({_LARGE_WORD}))?",
    re.IGNORECASE,
)
_SPLIT_DECIMALS = re.compile(r"(?<!\d)\d{1,3}[,.] \d")  # corpora have 1, 5 for 1,5
# The metric unit that takes the place of an English one, in the same languages and in East Asia.
_METRIC_UNITS = {
    r"miles?|mph": r"kms?|(?:k|qu|ch)il[oóô]m\w+|км|километр\w*|كم|كيلومتر\w*|公里|千米|キロ",
    r"feet|foot|ft": r"m|m[eèé]t(?:re|er|ro|ri)\w*|м|метр\w*|متر\w*|أمتار|米|メートル",
    r"inch(?:es)?": r"cm|[cz]ent[ií]m\w+|см|сантиметр\w*|سم|厘米|センチ",
    r"pounds?|lbs?": r"kg|kilos?|kilogram\w*|кг|килограмм\w*|公斤|千克|キロ",
    r"acres?": r"he[ck]t[aá]r\w*|га|гектар\w*|هكتار\w*|公顷|ヘクタール",
}
_SIGN_OF_SCALE_OR_UNIT = re.compile(
    rf"[0-9][ -]?(?ai:{'|'.join([*_ENGLISH_POWERS, *_METRIC_UNITS])})"
)

# How many of the usual metric units one English unit is.
_METRIC_FACTORS = {
    r"square (?:miles?)|sq\.? ?mi": (2.59,),
    r"square (?:feet|foot)|sq\.? ?ft": (0.0929,),
    r"nautical miles?|knots?": (1.852,),
    r"miles?|mph|mi": (1.609, 1609, 0.447),
    r"yards?|yds?": (0.9144,),
    r"feet|foot|ft": (0.3048, 30.48, 0.0003048),
    r"inch(?:es)?|ins?(?![a-z ])": (2.54, 25.4, 0.0254),
    r"acres?": (0.4047, 4047, 0.004047),
    r"pounds?|lbs?": (0.4536, 453.6, 0.0004536),
    r"stones?": (6.35,),
    r"ounces?|oz|fl\.? ?oz": (28.35, 29.57),
    r"gallons?": (3.785, 4.546),
    r"pints?": (0.473, 0.568),
}
_FAHRENHEIT = r"degrees?|° ?F?|F|Fahrenheit"
# A number or a range before its unit: "50 miles", "2 to 4 inches", "a 20-degree fall".
_MEASURE = re.compile(
    r"(?=\d)"  # which spares trying the rest at every letter
    rf"(?:({_NUMBER}) ?(?:to|and|or|by|x|[-–]) ?)?({_NUMBER})(?: million)?[ -]?"
    rf"({'|'.join([*_METRIC_FACTORS, _FAHRENHEIT])})(?![^\W\d])",
    re.IGNORECASE,
)
_HEIGHT = re.compile(r"\b(\d)[ -]?(?:foot|feet|ft|['’′])[ ,-]{0,2}(\d\d?)\b")
# Translators round what they convert: 50 miles are 80 km, and 3 inches are 8 cm.
_ROUNDING = 0.1

_SMALL_NUMBERS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_MONTHS = "january february march april may june july august september october november december"
# Many languages write these English words in digits, as 5月 for May.
_VALUE_OF_WORD = {
    word: step * place
    for words, first, step in [
        (_SMALL_NUMBERS, 1, 1),
        (_TENS, 2, 10),
        (_ORDINALS, 1, 1),
        (_MONTHS, 1, 1),
    ]
    for place, word in enumerate(words.split(), first)
}
_CENTURY = re.compile(r"\b(\d\d)\d0s\b")


def amount_changed(english: str, translation: str) -> bool:
    """Whether each side has a number that the other lacks, in any unit or notation."""
    if _SIGN_OF_SCALE_OR_UNIT.search(english):
        plain = _plain(english), _plain(translation)
        if _scale_changed(*plain) or _unit_swapped(*plain):
            return True
    if not number_changed(english, translation):
        return False  # nearly all pairs end here
    as_written = _plain(english), _plain(translation)
    english, translation = _without_regrouped(*as_written)
    # A scale's character has other senses too, so the text is also tried as it stands.
    for source, target in {(english, translation), (_unscaled(english), _unscaled(translation))}:
        source, target = _without_conversions(source, target)
        unexplained = source, _without_spelt_out(source, target)
        if unexplained != as_written and not number_changed(*unexplained):
            return False
    return True


def _scale_changed(english: str, translation: str) -> bool:
    """Whether a number kept its digits but not its size, as 5 billion and 5 millions.

    Nothing is concluded from a word for a large number that is not known here.
    """
    if _SPLIT_DECIMALS.search(english) or _SPLIT_DECIMALS.search(translation):
        return False
    stated = {
        value * 10 ** _ENGLISH_POWERS[word.lower()]
        for number, word in _ENGLISH_LARGE_NUMBER.findall(english)
        for value in _values(number)[:1]
    }
    large = list(_large_numbers(translation))
    lost = stated.difference(*large, *map(_values, _ANY_NUMBER.findall(translation)))
    known = stated.union(*_large_numbers(english), *map(_values, _ANY_NUMBER.findall(english)))
    added = (value for values in large if known.isdisjoint(values) for value in values)
    return not set(map(_significant_digits, lost)).isdisjoint(map(_significant_digits, added))


def _large_numbers(translation: str) -> Iterator[list[Decimal]]:
    """Give the possible values of each number that has a word or a character for its size."""
    for number, thousand, *words in _LARGE_NUMBER.findall(translation):
        values = [value * (1000 if thousand else 1) for value in _values(number)]
        for word in filter(None, words):
            name = next(each for each in _POWERS_OF_WORD if re.fullmatch(each, word, re.IGNORECASE))
            values = [value * 10**power for value in values for power in _POWERS_OF_WORD[name]]
        yield values
    for written in _SCALED_NUMBER.findall(translation):
        yield [_scaled_value(written)]


def _significant_digits(value: Decimal) -> tuple[int, ...]:
    return value.normalize().as_tuple().digits


def _unit_swapped(english: str, translation: str) -> bool:
    """Whether a measure got a metric unit but kept its number, as 10 miles and 10 km."""
    counts = Counter(_ANY_NUMBER.findall(english))
    # What a translator converted explains a number, whichever measure it came from.
    english, translation = _without_conversions(english, translation)
    for english_unit, metric_unit in _METRIC_UNITS.items():
        measures = re.findall(rf"({_NUMBER})[ -]?(?ai:{english_unit})\b", english)
        metric = re.findall(rf"({_NUMBER}) ?(?:{metric_unit})(?![a-zà-ÿа-я'’])", translation)
        unconverted = {_values(number)[0] for number in measures if counts[number] == 1}
        if any(value and value in unconverted for each in metric for value in _values(each)):
            return True
    return False


def _plain(text: str) -> str:
    """Write digits, spaces and separators as ASCII has them."""
    text = unicodedata.normalize("NFKC", text[:_CHARACTERS_READ]).replace("٫", ".")
    return re.sub(r"[^\D0-9]", lambda digit: str(unicodedata.digit(digit[0])), text)


def _values(number: str) -> list[Decimal]:
    """Give the values of a written number. 1,500 has two, as its comma may mark decimals."""
    *groups, last = re.split("[,. ]", number)
    whole = "".join(groups)
    values = [Decimal(whole + last)] if not groups or len(last) == 3 else []
    return [*values, Decimal(f"{whole}.{last}")] if groups else values


def _without_regrouped(english: str, translation: str) -> tuple[str, str]:
    """Take out long numbers whose digits are only grouped in another way, as telephones' are."""

    def digits(found: re.Match[str]) -> str:
        return re.sub(r"\D", "", found[0])

    first, second = (set(map(digits, _DIGIT_GROUPS.finditer(t))) for t in (english, translation))
    shared = {each for each in first & second if len(each) >= _DIGITS_OF_A_TELEPHONE}

    def without_shared(text: str) -> str:
        return _DIGIT_GROUPS.sub(lambda found: "" if digits(found) in shared else found[0], text)

    return without_shared(english), without_shared(translation)


def _unscaled(text: str) -> str:
    """Write 1億2500万 as 125000000."""
    if not _ANY_SCALE.search(text):
        return text
    return _SCALED_NUMBER.sub(lambda found: f"({_scaled_value(found[0]):f})", text)


def _scaled_value(written: str) -> Decimal:
    total = group = Decimal(0)  # a group is what a large scale multiplies, as 3千5百 in 3千5百万
    for number, scale, bare in _SCALED_PART.findall(written):
        value = _values(number or bare or "0")[0]
        group += value * _SMALL_SCALES.get(scale, 1)
        if scale in _LARGE_SCALES:
            total, group = total + group * _LARGE_SCALES[scale], Decimal(0)
    return (total + group).normalize()


def _without_conversions(english: str, translation: str) -> tuple[str, str]:
    """Take each English measure whose metric value the translation has out of both texts."""
    if not (measures := list(_measures(english))):
        return english, translation
    numbers = [(found, _values(found[0])) for found in _ANY_NUMBER.finditer(translation)]
    for place, metric_values in measures:
        for found, values in numbers:
            if any(_is_rounded(float(v), exact) for v in values for exact in metric_values):
                english = _blanked(english, place)
                translation = _blanked(translation, found.span())
    return english, translation


def _measures(english: str) -> Iterator[tuple[tuple[int, int], list[float]]]:
    """Give the place of each number that has an English unit, and its possible metric values."""
    for height in _HEIGHT.finditer(english):
        metres = int(height[1]) * 0.3048 + int(height[2]) * 0.0254
        yield height.span(), [metres, metres * 100]
    for measure in _MEASURE.finditer(english):
        for group in (1, 2):
            if measure[group]:
                yield measure.span(group), _in_metric(float(_values(measure[group])[0]), measure[3])


def _in_metric(value: float, unit: str) -> list[float]:
    for names, factors in _METRIC_FACTORS.items():
        if re.fullmatch(names, unit, re.IGNORECASE):
            return [value * factor for factor in factors]
    # A temperature, one below zero, or a difference of two.
    return [abs(value - 32) / 1.8, (value + 32) / 1.8, value / 1.8]


def _is_rounded(written: float, exact: float) -> bool:
    return abs(written - exact) <= _ROUNDING * exact or written == round(exact) > 0


def _blanked(text: str, span: tuple[int, int]) -> str:
    start, end = span
    return text[:start] + "_" * (end - start) + text[end:]


def _without_spelt_out(english: str, translation: str) -> str:
    """Take out the translation's numbers that the English has as a word, a month or a century."""
    words = re.findall("[a-z]+", english.lower())
    implied = {str(_VALUE_OF_WORD[word]) for word in words if word in _VALUE_OF_WORD}
    implied.update(str(int(hundreds) + 1) for hundreds in _CENTURY.findall(english))
    if not implied:
        return translation
    implied.difference_update(_ANY_NUMBER.findall(english))
    return _ANY_NUMBER.sub(lambda found: "_" if found[0] in implied else found[0], translation)
