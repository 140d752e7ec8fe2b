"""Translation memories in TMX."""

import re
from collections.abc import Iterator
from functools import partial

from factorize.formats.inline_codes import Code
from factorize.formats.memories import Languages, UnitReader
from factorize.formats.recovery import read_units
from factorize.formats.segment_states import unconfirmed_state
from factorize.formats.units import Pair

# Tools write {1} for any tag, so in TMX it is no variable.
_NUMBERED_TAG = re.compile(r"\{\d+\}")


def tmx_pairs(blocks: Iterator[bytes], name: str, languages: Languages) -> Iterator[Pair]:
    """Give a pair for each unit."""
    return read_units(blocks, b"tu", partial(_Units, name, languages))


class _Units(UnitReader):
    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if self.depth == 1 and tag != "tmx":
            self.fail(f"not TMX, as it starts with <{tag}>.")
        if self.collecting:
            self.start_inline(tag, attributes)
        elif tag == "tu":
            self.open_unit()
            self._texts: dict[str, str] = {}
            self._language_code = self._state = ""
        elif not self.unit_depth:
            return
        elif tag == "tuv":
            # TMX 1.1 has `lang`.
            self._language_code = attributes.get("xml:lang") or attributes.get("lang", "")
        # Trados exports a segment's state as this property.
        elif tag == "seg" or (tag == "prop" and attributes.get("type") == "x-ConfirmationLevel"):
            self.collecting, self._text_depth = True, self.depth

    def end(self, tag: str) -> None:
        if not self.collecting:
            if self.depth == self.unit_depth:
                self.unit_depth = 0
                self._finish_unit()
        elif self.depth > self._text_depth:
            self.end_inline()
        elif tag == "seg":
            self._texts.setdefault(self._language_code, self.take_text())
        else:
            self._state = self.take_text()

    def completed(self, code: Code) -> Code:
        return code._replace(data="") if _NUMBERED_TAG.fullmatch(code.data) else code

    def _finish_unit(self) -> None:
        wanted = self.languages.wanted_codes(tuple(self._texts))
        texts, markup = self.plain({code: self._texts[code] for code in wanted})
        state = unconfirmed_state({"conf": self._state}) if self._state else None
        # Nothing is withheld from one language that is read alone, as for labelling.
        is_pair = len(texts) == 2
        self.add_pair(self._texts | texts, wanted[-1] if is_pair else "", state, markup)
