"""Quick tests for what does not belong in a line of a corpus or of a system's output."""

import html.entities
import re

from factorize.formats.language_identification import common_words
from factorize.text.escaping import ENTITIES

# How the bytes 80 to BF, which continue a character in UTF-8, look in Latin-1 and Windows-1252.
_TAIL = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
_MOJIBAKE = re.compile(
    "|".join(
        [
            f"[ÂÃ]{_TAIL}",  # é as Ã©
            "â€|â\x80",  # ’ as â€™
            f"[ÄÅ](?<=[a-z ].){_TAIL}",  # ř as Å™
            f"[Ä-ß]{_TAIL}[Ä-ß]{_TAIL}",  # Cyrillic, Greek and Arabic
            f"[à-ï]{_TAIL}{_TAIL}[à-ï]{_TAIL}{_TAIL}",  # the scripts of Asia
            "Ã(?<= Ã) ",  # à, once its no-break space has become a space
            "√[©®†™ß¥≠±≥]",  # the same fault through Mac Roman
            "\ufffd",  # what a decoder puts for bytes that it cannot read
        ]
    )
)
# Every form has one of these, and one class of characters is found many times faster.
_MOJIBAKE_SIGN = re.compile("[\x80-\x9f¡-ª¬-º¼-ß€ƒ„†‡ˆ‰Š‹Ž˜™š›ž√\ufffd]")
# A bare <word> may be a placeholder or an address, so only HTML's own names count there.
# The UN's French has <<B>> for «B».
_TAG = re.compile(
    r"</[a-z][\w:-]{0,30}>|<[a-z][\w:-]{0,30} ?/>|<[a-z][\w:-]{0,30} +[\w:-]{1,30}=[^<>]{0,1000}>"
    r"|<(?:[abipu]|br|hr|em|strong|su[bp]|span|div|font|[uo]l|li|t[dhr]|table|h[1-6]|html|body)>(?!>)"
    r"|<!--",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7};|#x[\da-fA-F]{1,6};|[a-zA-Z][a-zA-Z\d]{1,30};)")
_WORD = re.compile(r"[^\W\d_]+")
_ENGLISH = common_words("en")


def mojibake_in(line: str) -> str | None:
    """Quote the first sign that the line was decoded in the wrong encoding, if there is one."""
    if line.isascii() or not _MOJIBAKE_SIGN.search(line):
        return None
    found = _MOJIBAKE.search(line)
    return found[0] if found else None


def tag_in(line: str) -> str | None:
    """Quote the line's first HTML or XML tag, if it has one."""
    found = _TAG.search(line) if "<" in line else None
    return found[0] if found else None


def entity_in(line: str) -> str | None:
    """Quote the line's first HTML entity, but for the escapes that Moses itself writes."""
    if "&" not in line:
        return None
    for found in _ENTITY.finditer(line):
        is_entity = found[1].startswith("#") or found[1] in html.entities.html5
        if is_entity and found[0] not in ENTITIES.values():
            return found[0]
    return None


def has_words(line: str) -> bool:
    return _WORD.search(line) is not None


def is_copy(source: str, translation: str) -> bool:
    """Whether the translation is the English source again, whatever its case and punctuation.

    A name, a code or a short heading such as "Article 5" may rightly stay as it is.
    """
    if abs(len(source) - len(translation)) > 5 + len(source) // 10:
        return False
    first, other_first = _WORD.search(source), _WORD.search(translation)
    if not first or not other_first or first[0].lower() != other_first[0].lower():
        return False  # nearly all sound pairs end here, which saves most of the time
    if _WORD.findall(source.lower()) != _WORD.findall(translation.lower()):
        return False
    words = [word.strip(".,;:!?()\"'") for word in source.split()]
    ordinary = [word for word in words if word.isalpha() and word.islower()]
    return len(ordinary) >= 3 or not _ENGLISH.isdisjoint(ordinary) or words[0] in _ENGLISH
