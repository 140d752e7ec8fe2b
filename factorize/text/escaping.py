"""The characters that Moses reserves, and how it splits a tokenised line."""

import re

ENTITIES = {
    "&": "&amp;",
    "|": "&#124;",
    "<": "&lt;",
    ">": "&gt;",
    "'": "&apos;",
    '"': "&quot;",
    "[": "&#91;",
    "]": "&#93;",
}
_CHARACTERS = {entity: character for character, entity in ENTITIES.items()}
_ENTITY = re.compile("|".join(_CHARACTERS))
# Quotes are missing on purpose: the tokeniser escapes them, but Moses reads them as they are.
RESERVED = re.compile(r"[|<>\[\]]|&(?!amp;|#124;|lt;|gt;|apos;|quot;|#91;|#93;)")
_TOKEN = re.compile(r"[^ \t\n\r\f\v]+")


def unescape(text: str) -> str:
    return _ENTITY.sub(lambda match: _CHARACTERS[match[0]], text) if "&" in text else text


def escape_reserved(text: str) -> str:
    """Escape what would corrupt a factored corpus, and leave escaped text as it is."""
    # Looking for six characters is several times as quick as the pattern, and seldom finds one.
    if not any(map(text.__contains__, "&|<>[]")):
        return text
    return RESERVED.sub(lambda match: ENTITIES[match[0]], text)


def split_tokens(line: str) -> list[str]:
    """Split at ASCII white space. To Moses, a no-break space is part of its token."""
    return line.split() if line.isprintable() else _TOKEN.findall(line)
