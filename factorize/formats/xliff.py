"""Translated documents in XLIFF 1.2 and 2, as agencies, their tools and Angular write them."""

import re
from collections.abc import Iterator
from functools import partial

from factorize.formats.inline_codes import Code, is_angular_name
from factorize.formats.languages import is_language
from factorize.formats.memories import Languages, UnitReader
from factorize.formats.recovery import read_units
from factorize.formats.segment_states import State, names_state, states_in, unconfirmed_state
from factorize.formats.units import Pair

_SIDES = ("source", "seg-source", "target")
# These hold suggestions, terms and earlier versions, whose states are not the translation's.
_OTHER_TEXTS = (
    "alt-trans",
    "matches",
    "glossary",
    "changetrack",
    "historical-unit",
    "insertedmatch",
)
_WHOLE = ""  # in place of a segment's id
# Phrase writes a code as its number, and {j} where two segments were joined.
_PHRASE_CODE = re.compile(r"\{(\d+|j)\}")
_PHRASE_NAMESPACE = "http://www.memsource.com/mxlf/"
_ANGULAR_ORIGINALS = ("ng2.template", "ng.template")
_ANGULAR_TAGS = ("START_", "CLOSE_", "TAG_", "LINE_BREAK", "HORIZONTAL_RULE")


def xliff_pairs(blocks: Iterator[bytes], name: str, languages: Languages) -> Iterator[Pair]:
    """Give a pair for each segment. One that has no confirmed translation lacks that side."""
    return read_units(blocks, b"trans-unit|unit", partial(_Units, name, languages))


class _Units(UnitReader):
    """XLIFF 1.2 has its texts in a <trans-unit>, and XLIFF 2 in each <segment> of a <unit>."""

    def __init__(self, name: str, languages: Languages, encoding: str | None) -> None:
        super().__init__(name, languages, encoding)
        self._source_code, self._target_code = "en", ""
        self._is_phrase = self._is_angular = False
        # The original document's codes by their ids. Trados lists them for a whole file.
        self._codes_of_file: dict[str, str] = {}
        self._codes_of_unit: dict[str, str] = {}
        self._code_id = ""
        self._states_of_unit: list[State] = []
        self._state_in_attributes = ""  # of an element that may give its state as text instead

    def restart(self, open_tags: list[str], first_line: int) -> None:
        super().restart(open_tags, first_line)
        self._texts_depth = 0  # of the element that holds the sides
        self._side = ""
        self._segment, self._segment_depth = _WHOLE, 0
        self._definition_depth = self._state_depth = self._other_text_depth = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if self.depth == 1 and tag != "xliff":
            self.fail(f"not XLIFF, as it starts with <{tag}>.")
        if self._side:
            self._start_in_side(tag, attributes)
        elif self._definition_depth or self._state_depth or self._other_text_depth:
            return
        elif self.unit_depth:
            self._start_in_unit(tag, attributes)
        elif tag in ("trans-unit", "unit", "segment"):
            self.open_unit()
            self._codes_of_unit, self._states_of_unit = {}, states_in(attributes)
            if tag != "unit":
                self._open_texts()
        elif tag in ("xliff", "file"):
            self._start_file(attributes)
        elif tag == "tag":  # Trados: <tag id="1"><ph>the code</ph></tag>
            self._code_id = attributes.get("id", "")
        elif tag == "ph":
            self._start_definition()

    def _start_file(self, attributes: dict[str, str]) -> None:
        if source := attributes.get("source-language") or attributes.get("srcLang"):
            self._source_code = source
            self._target_code = attributes.get("target-language") or attributes.get("trgLang", "")
        self._is_phrase |= any(each.startswith(_PHRASE_NAMESPACE) for each in attributes.values())
        self._is_angular = attributes.get("original") in _ANGULAR_ORIGINALS
        self._codes_of_file = {}

    def _start_in_unit(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in _OTHER_TEXTS:
            self._other_text_depth = self.depth
        elif tag in _SIDES and self._texts_depth and self.depth == self._texts_depth + 1:
            self._side, self.collecting, self._texts[tag] = tag, True, {}
            if tag == "target":
                self._target_language = attributes.get("xml:lang", "")
                self._add_states(_WHOLE, states_in(attributes))
        elif tag == "segment" and not self._texts_depth:
            self._open_texts()
            self._add_states(_WHOLE, states_in(attributes))
        elif tag == "seg" and self._texts_depth:  # Trados' record of a segment
            level = attributes.get("conf", "Unspecified")
            self._add_states(attributes.get("id", ""), [("conf", level)])
        elif tag == "data" and self.depth == self.unit_depth + 2:
            self._code_id = attributes.get("id", "")
            self._start_definition()
        elif tag == "mark":  # Phrase: <m:mark id="1"><m:content>the code</m:content></m:mark>
            self._code_id = attributes.get("id", "")
        elif tag == "content" and self.depth == self.unit_depth + 3:
            self._start_definition()
        else:
            states = states_in(attributes)
            self._states_of_unit += states
            if not any(names_state(name) for name, _ in states) and self.start_state(
                tag, attributes
            ):
                self._state_depth = self.depth
                self._state_in_attributes = attributes.get("value") or " ".join(attributes.values())

    def _add_states(self, segment: str, states: list[State]) -> None:
        if states:
            self._states.setdefault(segment, []).extend(states)

    def _start_in_side(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "mrk" and attributes.get("mtype") == "seg" and not self._segment_depth:
            self.take_text()  # what lies between segments
            # Trados numbers the halves of a split segment "3 a" and "3 b", and escapes the space.
            self._segment = attributes.get("mid", "?").replace("_x0020_", " ")
            self._segment_depth, self.collecting = self.depth, True
        else:
            self.start_inline(tag, attributes)
        if tag in ("mrk", "sm"):
            self._add_states(
                self._segment if self._segment_depth else _WHOLE, states_in(attributes)
            )

    def _open_texts(self) -> None:
        self._texts_depth, self.unit_line, self._target_language = self.depth, self.line, ""
        self._texts: dict[str, dict[str, str]] = {}  # by side, then by segment
        self._states: dict[str, list[State]] = {}  # by segment

    def _start_definition(self) -> None:
        self._definition_depth, self.collecting = self.depth, True

    def end(self, tag: str) -> None:
        if self.depth == self._definition_depth:
            codes = self._codes_of_unit if self.unit_depth else self._codes_of_file
            codes.setdefault(self._code_id, self.take_raw_text())
            self._definition_depth = 0
        elif self.depth == self._other_text_depth:
            self._other_text_depth = 0
        elif self.depth == self._state_depth:
            state = self.take_text() or self._state_in_attributes
            self._states_of_unit.append((self.state_name, state))
            self._state_depth = 0
        elif self.depth == self._segment_depth:
            self._texts[self._side][self._segment] = self.take_text()
            self._segment_depth, self.collecting = 0, True
        elif self._side and self.depth == self._texts_depth + 1:
            whole = self.take_text()
            self._texts[self._side] = self._texts[self._side] or {_WHOLE: whole}
            self._side = ""
        elif self._side:
            self.end_inline()
        else:
            if self.depth == self._texts_depth:
                self._texts_depth = 0
                self._add_pairs()
            if self.depth == self.unit_depth:
                self.unit_depth = 0

    def code_of(self, tag: str, attributes: dict[str, str]) -> Code:
        code = super().code_of(tag, attributes)
        # Angular puts a code's name in `id`, or in `equiv`, and a piece of its program beside it.
        name, program = (
            (code.equivalent, code.display) if tag == "ph" else (code.id, code.equivalent)
        )
        if name and (self._is_angular or is_angular_name(name)):
            if name.startswith("START_BLOCK_"):  # @if and @else, which choose among wordings
                self.add_unknown_mark(name)
            return Code(
                id=name,
                data=program or "",
                type=code.type,
                is_paired=name.startswith(("START_", "CLOSE_")),
                is_variable=not name.startswith(_ANGULAR_TAGS),
            )
        if "dataRef" in attributes:
            return code._replace(data=self._codes_of_unit.get(attributes["dataRef"], ""))
        # Trados moves locked words to a unit of their own.
        is_locked = attributes.get("xid", "").startswith("lockTU_")
        return code._replace(data=self._codes_of_file.get(code.id, ""), is_variable=is_locked)

    def completed(self, code: Code) -> Code:
        if self._is_phrase and not code.data:  # Phrase defines its codes after the texts
            return code._replace(data=self._codes_of_unit.get(code.id, ""))
        return code

    def _add_pairs(self) -> None:
        """Pair a unit's segments by their ids, or its whole texts if the ids do not match."""
        sources = self._texts.get("seg-source") or self._texts.get("source", {})
        targets = self._texts.get("target", {})
        if targets.keys() - sources.keys():
            sources, targets = ({_WHOLE: " ".join(side.values())} for side in (sources, targets))
        # A file need not name its target language.
        wanted = self.languages.wanted
        others = (each for each in wanted if not is_language(self._source_code, each))
        target_code = self._target_code or self._target_language or next(others, "")
        for segment, source in sources.items():
            collected = {target_code: targets.get(segment, ""), self._source_code: source}
            if self._is_phrase:
                collected = {
                    code: self._with_phrase_codes(text) for code, text in collected.items()
                }
            texts, markup = self.plain(collected)
            source, target = texts[self._source_code], texts[target_code]
            if not (source or target):
                continue
            state = self._unconfirmed_state(segment)
            # Tools fill a new target with its source, and often leave no other sign of that.
            if source == target and wanted[0] != wanted[1]:
                state = state or "it is a copy of the source"
            sides = {self._source_code: source, target_code: target or None}
            self.add_pair(sides, target_code, state, markup)

    def _with_phrase_codes(self, text: str) -> str:
        return _PHRASE_CODE.sub(
            lambda code: " " if code[1] == "j" else self.reference(Code(id=code[1])), text
        )

    def _unconfirmed_state(self, segment: str) -> str | None:
        # A segment with no record of its own answers for all, as the ids may not match.
        has_record = segment != _WHOLE and segment in self._states
        keys = (_WHOLE, segment) if has_record else self._states
        own = [state for key in keys for state in self._states.get(key, ())]
        return unconfirmed_state(self._states_of_unit + own)
