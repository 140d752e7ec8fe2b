"""Translated documents in XLIFF 1.2 and 2, as agencies deliver them."""

from collections.abc import Iterable, Iterator

from factorize.formats.languages import is_language
from factorize.formats.memories import InlineReader, Languages
from factorize.formats.units import Pair

# XLIFF 1.2 has a pair in each <trans-unit>, and XLIFF 2 in each <segment>.
_UNITS = ("trans-unit", "segment")
_SIDES = ("source", "seg-source", "target")
# A target in these states is a copy of the source or a suggestion.
_NOT_TRANSLATED = ("new", "needs-translation")
_WHOLE = ""  # in place of a segment's id


def xliff_pairs(blocks: Iterable[bytes], name: str, languages: Languages) -> Iterator[Pair]:
    """Give a pair for each segment. One that has no translation lacks that side."""
    return _Units(name, languages).read(blocks)


class _Units(InlineReader):
    def __init__(self, name: str, languages: Languages) -> None:
        super().__init__(name)
        self._languages = languages
        self._source_code, self._target_code = "en", ""
        self._unit_depth = self._unit_line = 0  # 0 between units
        self._texts: dict[str, dict[str, str]] = {}  # by side, then by segment
        self._side = ""
        self._side_code = ""  # the language that the unit's <target> states
        self._segment, self._segment_depth = _WHOLE, 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if self.depth == 1 and tag != "xliff":
            self.fail(f"not XLIFF, as it starts with <{tag}>.")
        if tag in ("xliff", "file"):
            source = attributes.get("source-language") or attributes.get("srcLang")
            if source:
                self._source_code = source
                self._target_code = attributes.get("target-language") or attributes.get(
                    "trgLang", ""
                )
        elif tag in _UNITS and not self._unit_depth:
            self._unit_depth, self._unit_line, self._texts = self.depth, self.line, {}
        # The suggestions in <alt-trans> lie deeper.
        elif tag in _SIDES and self._unit_depth and self.depth == self._unit_depth + 1:
            if attributes.get("state") not in _NOT_TRANSLATED:
                self._side, self.collecting = tag, True
                self._side_code = attributes.get("xml:lang", "")
                self._texts[tag] = {}
        elif self._side and tag == "mrk" and attributes.get("mtype") == "seg":
            self.take_text()  # what lies between segments
            self._segment, self._segment_depth = attributes.get("mid", "?"), self.depth
            self.collecting = True
        else:
            self.start_inline(tag, attributes)

    def end(self, tag: str) -> None:
        self.end_inline(tag)
        if self.depth == self._segment_depth:
            self._texts[self._side][self._segment] = self.take_text()
            self._segment_depth = 0
        elif self._side and self.depth == self._unit_depth + 1:
            whole = self.take_text()
            self._texts[self._side] = self._texts[self._side] or {_WHOLE: whole}
            self._side = ""
        elif self.depth == self._unit_depth:
            self._unit_depth = 0
            self.records += self._pairs()

    def _pairs(self) -> Iterator[Pair]:
        """Pair a unit's segments by their ids, or its whole texts if the ids do not match."""
        sources = self._texts.get("seg-source") or self._texts.get("source", {})
        targets = self._texts.get("target", {})
        if targets.keys() - sources.keys():
            sources, targets = ({_WHOLE: " ".join(side.values())} for side in (sources, targets))
        # A file need not name its target language.
        others = (
            each for each in self._languages.wanted if not is_language(self._source_code, each)
        )
        target_code = self._target_code or self._side_code or next(others, "")
        for segment, source in sources.items():
            texts = {self._source_code: source}
            if targets.get(segment):
                texts.setdefault(target_code, targets[segment])
            if any(texts.values()):  # tools make units of bare formatting codes
                yield self._languages.pair(self._unit_line, texts)
