"""How a target language writes its quotes and spaces, which normalising a corpus takes away."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from factorize.formats.languages import base_language

NO_BREAK_SPACE = "\u00a0"
HIGH_MARKS, UNITS = ":;!?", "%€"
_SPACES = (NO_BREAK_SPACE, "\u202f", "\u2009", " ")
ANGLE_QUOTES = ("<<", ">>")  # as much of the UN's corpus writes « and »
_CLOSING_QUOTE = {'"': '"', "«": "»", "»": "«", "“": "”", "„": "“", "<<": ">>"}
# A habit that the corpus shows less often than this leaves the language's usual rule in place.
_ENOUGH = 5

# Each pattern starts with the mark itself, which `re` skips to. Those inside a URL do not count.
_SPACED_MARK = re.compile(rf"[{HIGH_MARKS}](?!\S)|[{UNITS}](?:(?<=\d.)|(?<=\d\s.))(?!\w)")
_OPENING_QUOTE = re.compile(rf"(?:{'|'.join(_CLOSING_QUOTE)})(?<![^\s(<].)(?=[^\S\n]?\w)")


@dataclass(frozen=True)
class Typography:
    quotes: tuple[str, str] = ('"', '"')
    space_in_quotes: str = ""
    apostrophe: str = "'"
    space_before: dict[str, str] = field(default_factory=dict)  # by mark; the default is none
    inverted_marks: bool = False  # ¿ and ¡


@dataclass(frozen=True)
class PunctuationRules:
    """What a language fixes, whatever its corpus does. By default, the source is followed."""

    dash: str | None = None  # between words
    inner_quotes: tuple[str, str] | None = None  # for a quotation inside another
    stop_follows_quote: bool = False


_USUAL = {
    "fr": Typography(
        ("«", "»"), NO_BREAK_SPACE, space_before=dict.fromkeys(HIGH_MARKS + UNITS, NO_BREAK_SPACE)
    ),
    "es": Typography(
        ("«", "»"), space_before=dict.fromkeys(UNITS, NO_BREAK_SPACE), inverted_marks=True
    ),
    "cs": Typography(("„", "“"), space_before=dict.fromkeys(UNITS, NO_BREAK_SPACE)),
    "de": Typography(("„", "“"), space_before=dict.fromkeys(UNITS, NO_BREAK_SPACE)),
    "ru": Typography(("«", "»"), space_before={"€": NO_BREAK_SPACE}),
}
_RULES = {"ru": PunctuationRules(dash="—", inner_quotes=("„", "“"), stop_follows_quote=True)}


def usual_typography(language: str) -> Typography:
    return _USUAL.get(base_language(language), Typography())


def punctuation_rules(language: str) -> PunctuationRules:
    return _RULES.get(base_language(language), PunctuationRules())


def count_habits(lines: Iterable[str]) -> Counter[str]:
    """Count how raw lines write each mark. The counts of a corpus's batches can be added up."""
    text = "\n".join(lines)
    counts = Counter({sign: text.count(sign) for sign in ("'", "’", "¿", "“", "”", ",", " ,")})
    for mark in _SPACED_MARK.finditer(text):
        counts[f"before {mark[0]}{_if_space(text[mark.start() - 1])}"] += 1
    for quote in _OPENING_QUOTE.finditer(text):
        counts[f"opening {quote[0]}{_if_space(text[quote.end()])}"] += 1
    return counts


def _if_space(character: str) -> str:
    return character if character in _SPACES else ""


def learn_typography(counts: Mapping[str, int], language: str) -> Typography:
    """Follow the majority in the counts of `count_habits`."""
    seen, usual = Counter(counts), usual_typography(language)
    if seen[" ,"] > seen[","] / 2:  # a tokenised corpus has lost its typography
        return usual

    def uses(*habits: str) -> int:
        return sum(seen[habit + space] for habit in habits for space in ("", *_SPACES))

    def space_of(*habits: str) -> str:
        """Decide first whether there is a space, since its kinds split the vote."""
        if sum(seen[habit] for habit in habits) >= uses(*habits) / 2:
            return ""
        return max(_SPACES, key=lambda space: sum(seen[habit + space] for habit in habits))

    space_before = dict(usual.space_before)
    for family in HIGH_MARKS, UNITS:
        for mark in family:
            own, related = [f"before {mark}"], [f"before {other}" for other in family]
            habits = own if uses(*own) >= _ENOUGH else related
            if uses(*habits) >= _ENOUGH:
                space_before[mark] = space_of(*habits)

    quotes, space_in_quotes = usual.quotes, usual.space_in_quotes
    opening = max(_CLOSING_QUOTE, key=lambda quote: uses(f"opening {quote}"))
    if uses(f"opening {opening}") >= _ENOUGH:
        is_polish_pair = opening == "„" and seen["”"] > seen["“"]
        quotes = opening, "”" if is_polish_pair else _CLOSING_QUOTE[opening]
        space_in_quotes = space_of(f"opening {opening}")

    questions = uses("before ?")
    return Typography(
        quotes,
        space_in_quotes,
        apostrophe="’" if seen["’"] > max(seen["'"], _ENOUGH - 1) else usual.apostrophe,
        space_before={mark: space for mark, space in space_before.items() if space},
        inverted_marks=seen["¿"] > questions / 2 if questions >= _ENOUGH else usual.inverted_marks,
    )
