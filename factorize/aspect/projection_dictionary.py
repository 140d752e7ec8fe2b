"""A bilingual dictionary, which confirms that two aligned verbs translate each other."""

import base64
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from factorize.corpus.lines import read_blocks, read_lines
from factorize.errors import FactorizeError

Dictionary = Mapping[str, set[str]]

_MAX_ENTRY_BYTES = 10_000
_DICTD_LINE = re.compile(r"([^\t]*)\t([A-Za-z0-9+/]{1,12})\t([A-Za-z0-9+/]{1,12})(?:\t|$)")
_HEADWORD = re.compile(r"(?:to )?([^\W\d_]+(?:-[^\W\d_]+)?)")
_REMARKS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|<[^<>]*>")


def read_dictionary(path: Path) -> Dictionary:
    """English verbs and the Czech words that may translate them.

    Either lines of `English<TAB>Czech`, or FreeDict's dictd files, named by their `.index`.
    """
    entries = _dictd_entries(path) if path.suffix == ".index" else _tabbed_entries(path)
    translations: dict[str, set[str]] = defaultdict(set)
    for english, czech in entries:
        # `give up` counts for `give`: the verb alone is looked up.
        if headword := _HEADWORD.match(english.strip().lower()):
            translations[headword[1]].update(re.findall(r"\w+", _REMARKS.sub("", czech).lower()))
    if not translations:
        raise FactorizeError(f"{path}: the dictionary is empty. Give lines of English, tab, Czech.")
    return dict(translations)


def _tabbed_entries(path: Path) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(read_lines(path), 1):
        english, tab, czech = line.partition("\t")
        if tab:
            yield english, czech
        elif line.strip():
            raise FactorizeError(
                f"{path}:{number}: expected an English verb, a tab and its Czech translation, but "
                f"found {line[:40]!r}. For FreeDict, name the .index file."
            )


def _dictd_entries(index: Path) -> Iterator[tuple[str, str]]:
    """An index line is a headword, then its entry's offset and length in base 64."""
    text = b"".join(read_blocks(index.with_suffix(".dict.dz")))
    for number, line in enumerate(read_lines(index), 1):
        if not (fields := _DICTD_LINE.match(line)):
            raise FactorizeError(
                f"{index}:{number}: not a line of a dictd index. Install it again."
            )
        start, length = _base64_number(fields[2]), _base64_number(fields[3])
        entry = text[start : start + min(length, _MAX_ENTRY_BYTES)].decode(errors="replace")
        yield fields[1], entry.partition("\n")[2]


def _base64_number(digits: str) -> int:
    return int.from_bytes(base64.b64decode(digits.rjust(12, "A")))
