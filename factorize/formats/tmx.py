"""Translation memories in TMX."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial

from factorize.formats.inline_codes import Code
from factorize.formats.languages import matching
from factorize.formats.memories import Languages, UnitReader
from factorize.formats.recovery import WholeFileError, read_units
from factorize.formats.segment_states import State, unconfirmed_state
from factorize.formats.units import Pair
from factorize.options import option_name

# Tools write {1} for any tag, so in TMX it is no variable.
_NUMBERED_TAG = re.compile(r"\{\d+\}")


def tmx_pairs(blocks: Iterator[bytes], name: str, languages: Languages) -> Iterator[Pair]:
    """Give a pair for each unit."""
    return read_units(blocks, b"tu", partial(_Units, name, languages))


class _Units(UnitReader):
    _source_of_file = ""  # the language code that the header gives as the source

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if self.depth == 1 and tag != "tmx":
            self.fail(f"not TMX, as it starts with <{tag}>.")
        if self.collecting:
            self.start_inline(tag, attributes)
        elif tag == "header":
            self._source_of_file = attributes.get("srclang", "")
        elif tag == "tu":
            self.open_unit()
            self._versions: list[tuple[str, str]] = []  # each language code with its text
            self._states: dict[str, list[State]] = {}  # by language code, or "" for the unit's
            self._language_code = ""
            self._source_code = attributes.get("srclang", self._source_of_file)
        elif not self.unit_depth:
            return
        elif tag == "tuv":
            # TMX 1.1 has `lang`.
            self._language_code = attributes.get("xml:lang") or attributes.get("lang", "")
        elif tag == "seg" or self.start_state(tag, attributes):
            self.collecting, self._text_depth = True, self.depth

    def end(self, tag: str) -> None:
        if not self.collecting:
            if tag == "tuv":
                self._language_code = ""
            elif self.depth == self.unit_depth:
                self.unit_depth = 0
                self._finish_unit()
        elif self.depth > self._text_depth:
            self.end_inline()
        elif tag == "seg":
            self._versions.append((self._language_code, self.take_text()))
        elif state := self.take_text():
            self._states.setdefault(self._language_code, []).append((self.state_name, state))

    def completed(self, code: Code) -> Code:
        if _NUMBERED_TAG.fullmatch(code.data):
            return code._replace(id=code.id or code.data, data="")
        return code

    def _finish_unit(self) -> None:
        found = [self._version_in(language) for language in self.languages.wanted]
        texts, markup = self.plain(dict(filter(None, found)))
        if not all(found):  # the other codes go into the message, if no unit has both languages
            self.add_pair(dict(self._versions) | texts, "", None, None)
            return
        translated = list(texts)[-1]
        state = unconfirmed_state([*self._states.get("", ()), *self._states.get(translated, ())])
        # English that is read alone, as for labelling, is no translation to withhold.
        is_english_alone = self.languages.wanted == ("en", "en")
        self.add_pair(texts, "" if is_english_alone else translated, state, markup)

    def _version_in(self, language: str) -> tuple[str, str] | None:
        """Choose the unit's text in a language, with its code. Their order never decides."""
        codes = _matching(tuple(code for code, _ in self._versions), language)
        found = [(code, text) for code, text in self._versions if code in codes]
        if len(found) > 1:
            found = [each for each in found if each[1]] or found
        for named in language, self._source_code:
            if len(found) > 1:
                found = [each for each in found if each[0].lower() == named.lower()] or found
        if len({text for _, text in found}) <= 1:
            return found[0] if found else None
        variants = list(dict.fromkeys(code for code, _ in found))
        if len(variants) == 1:
            self.fail(f"this unit has several texts in {variants[0]}. Keep one of them.")
        remedy = f"Choose one with {option_name('--language')}."
        if language == "en":
            remedy = "Export the memory with one of them, or name one as srclang in its header."
        raise WholeFileError(
            f"{self.name}:{self.unit_line}: this unit has different texts in "
            f"{' and '.join(variants)}. {remedy}"
        )


@lru_cache(maxsize=1000)
def _matching(codes: tuple[str, ...], language: str) -> list[str]:
    return matching(codes, language)
