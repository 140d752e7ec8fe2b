"""Writing English numbers, amounts and times of day as a target language does."""

import re
from dataclasses import dataclass

from factorize.formats.languages import base_language
from factorize.text.english_values import CURRENCY, PERCENT, SCALE, hour_and_minute
from factorize.text.typography import NO_BREAK_SPACE

_QUANTITY = re.compile(
    rf"""
    (?P<sign>[-−–+±]?\s?) (?:(?P<currency>{CURRENCY})\s?)?
    (?P<number>[-−]?[0-9](?:[-–,.\s]?[0-9])*+) (?P<unit>.*)
    """,
    re.VERBOSE,
)
_SHORT_SCALES = {"m": "million", "bn": "billion"}


@dataclass(frozen=True)
class NumberStyle:
    """How a language with a decimal comma writes values."""

    # For each English word: its singular, its plural, and the start of any other spelling.
    scales: dict[str, tuple[str, ...]]
    percent: str  # the word that may stand for the sign
    time: str = "{hour}:{minute:02}"
    whole_hour: str = "{hour}:00"
    singular_below_two: bool = False  # as in 1,5 million


def _scales(million: str, billion: str, trillion: str) -> dict[str, tuple[str, ...]]:
    words = {"million": million, "billion": billion, "trillion": trillion}
    return {english: tuple(forms.split("/")) for english, forms in words.items()}


_STYLES = {
    "fr": NumberStyle(
        _scales("million/millions", "milliard/milliards", "billion/billions"),
        percent="pour cent",
        time=f"{{hour}}{NO_BREAK_SPACE}h{NO_BREAK_SPACE}{{minute:02}}",
        whole_hour=f"{{hour}}{NO_BREAK_SPACE}h",
        singular_below_two=True,
    ),
    "es": NumberStyle(
        _scales("millón/millones", "mil millones/mil millones", "billón/billones"), "por ciento"
    ),
    "ru": NumberStyle(
        _scales("млн/млн/миллион", "млрд/млрд/миллиард", "трлн/трлн/триллион"), "процент"
    ),
    "cs": NumberStyle(
        _scales("mil./mil./milion", "mld./mld./miliard", "bil./bil./bilion"), "procent"
    ),
    "de": NumberStyle(
        _scales("Million/Millionen", "Milliarde/Milliarden", "Billion/Billionen"), "Prozent"
    ),
    "it": NumberStyle(
        _scales("milione/milioni", "miliardo/miliardi", "bilione/bilioni"), "per cento"
    ),
    "nl": NumberStyle(_scales("miljoen/miljoen", "miljard/miljard", "biljoen/biljoen"), "procent"),
    "pl": NumberStyle(_scales("mln/mln/milion", "mld/mld/miliard", "bln/bln/bilion"), "proc"),
    # Brazil and Portugal name the larger scales differently, so those stay in English.
    "pt": NumberStyle({"million": ("milhão", "milhões")}, "por cento"),
}


def number_style(language: str) -> NumberStyle | None:
    """Give the language's style. Without one, values are written as in English."""
    return _STYLES.get(base_language(language))


def in_target_form(english: str, language: str, space_before: dict[str, str]) -> str:
    """Write a value as the language does. In French, `10,000` would be ten.

    `space_before` holds the spaces that the typography puts before `%` and `€`.
    """
    if not (style := number_style(language)):
        return english
    if time := hour_and_minute(english):
        hour, minute = time
        return (style.time if minute else style.whole_hour).format(hour=hour, minute=minute)
    parts = _QUANTITY.fullmatch(english)
    assert parts, english
    number = re.sub(r"[,\s]", NO_BREAK_SPACE, parts["number"]).replace(".", ",")
    unit = parts["unit"]
    scale = (_SHORT_SCALES.get(unit, unit) if parts["currency"] else unit).strip().lower()
    if scale in style.scales:
        singular, plural, *_ = style.scales[scale]
        is_singular = re.fullmatch(r"[01](,.*)?" if style.singular_below_two else "1", number)
        unit = NO_BREAK_SPACE + (singular if is_singular else plural)
    elif re.fullmatch(SCALE, scale):
        return english
    elif re.fullmatch(PERCENT, scale, re.VERBOSE):
        unit = space_before.get("%", "") + "%"
    currency = NO_BREAK_SPACE + parts["currency"] if parts["currency"] else ""
    return parts["sign"] + number + unit + currency
