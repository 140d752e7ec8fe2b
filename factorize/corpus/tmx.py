"""Translation memories in TMX."""

from collections.abc import Iterator
from pathlib import Path

from factorize.corpus.lines import name_of, read_blocks
from factorize.corpus.pairs import Pair
from factorize.corpus.xml_stream import XmlReader
from factorize.errors import FactorizeError

# These hold the formatting codes of the original document, not text.
_NATIVE_CODE = frozenset({"bpt", "ept", "it", "ph", "ut"})


def is_language(code: str, language: str) -> bool:
    """`EN-GB` is `en`, but `pt-PT` is not `pt_BR`."""
    code, language = (name.strip().lower().replace("_", "-") for name in (code, language))
    return f"{code}-".startswith(f"{language}-")


class _Units(XmlReader[Pair]):
    def __init__(self, name: str, languages: tuple[str, str]) -> None:
        super().__init__(name)
        self.codes_seen: set[str] = set()
        self._languages = languages
        self._unit_line = 0
        self._segments: dict[str, str] = {}
        self._code = ""
        self._muted_at = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if self.depth == 1 and tag != "tmx":
            self.fail(f"not TMX, as it starts with <{tag}>. An XCES alignment goes to --xces.")
        if tag == "tu":
            self._unit_line, self._segments = self.line, {}
        elif tag == "tuv":
            self._code = attributes.get("xml:lang") or attributes.get("lang", "")  # TMX 1.1
            if len(self.codes_seen) < 30:
                self.codes_seen.add(self._code)
        elif tag == "seg":
            self.collecting = True
        elif tag in _NATIVE_CODE and self.collecting:
            self.collecting, self._muted_at = False, self.depth

    def end(self, tag: str) -> None:
        if self.depth == self._muted_at:
            self.collecting, self._muted_at = True, 0
        elif tag == "seg":
            text = self.take_text()
            for language in self._languages:
                if is_language(self._code, language):
                    self._segments.setdefault(language, text)
        elif tag == "tu":
            source, target = map(self._segments.get, self._languages)
            self.records.append(Pair(self._unit_line, source, target))


def read_tmx(path: Path, languages: tuple[str, str]) -> Iterator[Pair]:
    """A pair for each unit. Of several variants of a language, the first is taken."""
    units = _Units(name_of(path), languages)
    any_complete = False
    for pair in units.read(read_blocks(path)):
        any_complete = any_complete or None not in pair
        yield pair
    if not any_complete:
        raise FactorizeError(
            f"{units.name}: no unit has both {' and '.join(languages)}. Its languages are: "
            f"{', '.join(sorted(units.codes_seen)) or 'none'}. Check --language."
        )
