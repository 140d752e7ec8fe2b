"""Moses' punctuation rules, run over many lines at once."""

import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from operator import methodcaller

from factorize.formats.languages import base_language

Rule = Callable[[str], str]

# A prepared folder records the version, so that new text meets the rules that its corpus met.
NORMALIZER_VERSION = 2

# Rules restated to start with a literal, which `re` skips to, and to stop at the end of a line.
_RESTATED: dict[str, Rule] = {
    r" +": partial(re.compile("  +").sub, " "),
    r"(\d) %": partial(re.compile(r" %(?<=\d %)").sub, "%"),
    r'(\.+)"(\s*[^<])': partial(
        re.compile(r'(\.\.*)(?:"([^\S\n]*[^<\n]))?').sub,
        lambda match: f'"{match[1]}{match[2]}' if match[2] else match[1],
    ),
}
# A later rule turns every curly apostrophe into a straight one anyway.
_REDUNDANT = {"([a-zA-Z])‘([a-zA-Z])", "([a-zA-Z])’([a-zA-Z])"}
# Moses' rules that change what a text says, and what version 2 does in their place.
_CORRECTED: dict[str, Rule] = {
    # It deletes a carriage return, which joins two words or numbers.
    r"\r": lambda text: text.replace("\r", " "),
    # It makes 3,000 of the French 3 000, where a comma is the decimal mark, and 3.000 in English.
    "(\\d)\u00a0(\\d)": partial(re.compile("\u00a0(?<=\\d\u00a0)(?=\\d)").sub, " "),
    # It moves a full stop before the quotation mark, even that of ".5".
    r'"([,.]+)': partial(re.compile(r'"(?!\.\d)([,.]+)').sub, r'\1"'),
}

_ELIDED = ("[cdjlmnst]", "qu", "jusqu", "(?:quel|lors|puis|quoi|pres)qu", "aujourd")
_FRENCH_VOWEL = "(?=(?i:[aeiouyhàâæéèêëîïôœùû]))"
# What follows the apostrophe in an English contraction, unless it is quoted, as in `an 's'`.
_ENGLISH_CLITIC = r"(?=(?:s|t|d|m|re|ve|ll)(?![\w-]| ?'))"


def _closing(apostrophe: str, words: Sequence[str], following: str) -> Rule:
    """Make a rule that closes up a spaced apostrophe between one of `words` and `following`."""
    after_a_word = "|".join(f"(?<={word}{apostrophe})" for word in words)
    return partial(re.compile(f"{apostrophe}(?i:{after_a_word}){following}").sub, "'")


def _apostrophe_rules(language: str, version: int) -> list[Rule]:
    """Close up spaced apostrophes. Left apart, `l' Union` is tokenised unlike `l'Union`."""
    spacings = (" ' ", " &apos; ", "' ", " '")
    if language == "fr":
        words = [rf"\b{word}" for word in _ELIDED]
        spacings_closed = spacings if version > 1 else ("' ",)
        return [_closing(spacing, words, _FRENCH_VOWEL) for spacing in spacings_closed]
    if language == "en" and version > 1:
        return [_closing(spacing, ["[a-z]"], _ENGLISH_CLITIC) for spacing in spacings]
    return []


def _rule(pattern: str, replacement: str, version: int) -> Rule:
    """Give the quickest way to apply one of Moses' rules to many lines."""
    if version > 1 and pattern in _CORRECTED:
        return _CORRECTED[pattern]
    if pattern in _RESTATED:
        return _RESTATED[pattern]
    substitute: Rule = partial(re.compile(pattern).sub, replacement)
    if set(pattern).isdisjoint("\\[](){}.*+?^$|"):
        substitute = methodcaller("replace", pattern, replacement)
    # One character is found many times faster than several, and these are rare in most texts.
    if rare := next((character for character in pattern if not character.isascii()), None):
        return lambda text: substitute(text) if rare in text else text
    return substitute


@cache
def _rules(language: str, version: int) -> list[Rule]:
    from sacremoses import MosesPunctNormalizer  # slow to import

    rules = [
        _rule(pattern, replacement, version)
        for pattern, replacement in MosesPunctNormalizer(language).substitutions
        if pattern not in _REDUNDANT
    ]
    return rules + _apostrophe_rules(language, version)


def normalize(lines: Sequence[str], language: str, version: int = NORMALIZER_VERSION) -> list[str]:
    """Normalise the punctuation of each line.

    The result is that of sacremoses, except that spaced apostrophes are closed up and, from
    version 2, numbers keep their values.
    """
    if not lines:
        return []
    text = "\n".join(lines)
    for rule in _rules(base_language(language), version):
        text = rule(text)
    return [new.strip() for new, _ in zip(text.split("\n"), lines, strict=True)]
