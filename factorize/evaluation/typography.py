"""Writing the same words in the same way, whatever their quotes, dashes, spaces and entities."""

import html
import re
import unicodedata

_APOSTROPHE = re.compile("[‘’‚‛ʼ´`′‹›]")
_QUOTE = re.compile("[“”„‟«»″]")
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")
# The spaces of French typography. German, which writes »so«, has none inside its guillemets.
_FRENCH_SPACE = re.compile(r"(?<=«)(?<![\w.,!?]«) | (?=»(?!\w))| (?=[;:!?])")
_OPEN_ELISION = re.compile(r"\b([cdjlmnst]|\w{0,6}qu) ?' ?(?=\w)", re.IGNORECASE)
# Without its semicolon, as in `R&D` or `?a=1&copy=2`, it is no entity. Some tools escape twice.
_ENTITY = re.compile(r"&(?:amp;)*(#?\w{1,10};)")

# Each pattern, in this order, and what replaces it.
_COMPARISON_RULES = [
    (re.compile("[\u200e\u200f\u202a-\u202e]"), ""),  # direction marks
    (re.compile(" ?(?:@-@|[-‐‑‒–—―−]+) ?"), "-"),
    (re.compile(" @([,.])@ "), r"\1"),
    (re.compile("œ"), "oe"),
    (re.compile("Œ"), "Oe"),
    (re.compile("ё"), "е"),  # most Russian leaves out the dots
    (re.compile("Ё"), "Е"),
    (
        re.compile(r"' (?:(?=hui\b)|(?<=\bO' ))| '(?=(?:s|t|d|m|re|ve|ll)\b)"),
        "'",
    ),  # as Moses splits them
    (re.compile(r"''|'(?:(?<!\w')|(?!\w))|\""), ' " '),  # any quote but an apostrophe in a word
    (re.compile(r" (?:(?<=\d )(?=\d{3}\b)|(?=[ .,;:!?%$€£°/)\]]))"), ""),
    (re.compile(r"([(\[/$€£]) +"), r"\1"),
]


def plain_typography(line: str) -> str:
    """Write apostrophes, quotes, spaces and accents in one way, which people can still read."""
    line = unicodedata.normalize("NFC", _INVISIBLE.sub("", line))
    line = _FRENCH_SPACE.sub("", " ".join(line.split()))
    line = _QUOTE.sub('"', _APOSTROPHE.sub("'", line))
    return _OPEN_ELISION.sub(r"\1'", line) if "'" in line else line


def plain_text(line: str) -> str:
    """As `plain_typography`, with each entity as its character."""
    return plain_typography(_ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]}"), line))


def comparison_form(line: str) -> str:
    """Give a form that two lines share if only their typography differs. It is not for reading."""
    line = unicodedata.normalize("NFKC", plain_text(line))
    for pattern, replacement in _COMPARISON_RULES:
        line = pattern.sub(replacement, line)
    return line.strip()
