"""What TMX and XLIFF share: text with codes and marks in it, and a text for each language."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from factorize.errors import FactorizeError
from factorize.formats.inline_codes import Code, reference_to, without_codes
from factorize.formats.languages import matching
from factorize.formats.segment_states import names_state
from factorize.formats.units import Pair, Withheld
from factorize.formats.xml_stream import XmlReader, on_one_line
from factorize.options import option_name

# These elements stand for the codes of the original document, and what they hold is no text.
_PLACEHOLDERS = frozenset({"ph", "x"})
_PAIRED_CODES = frozenset({"bpt", "ept", "it", "ut", "bx", "ex", "sc", "ec"})
# What these hold is text. <em> ends the mark that an <sm> began.
_SPANS = frozenset({"g", "pc", "em"})
_MARKS = frozenset({"mrk", "sm", "hi"})
# The kinds of mark whose words are part of the sentence.
_NAMES_OF_MARKS = (
    # XLIFF 1.2
    "abbrev abbreviated-form abbreviation acronym appellation collocation common-name datetime "
    "equation expanded-form formula head-term initialism international-scientific-term "
    "internationalism logical-expression materials-management-unit name near-synonym part-number "
    "phrase phraseological-unit protected romanized-form seg set-phrase short-form sku "
    "standard-text symbol synonym synonymous-phrase term transcribed-form transliterated-form "
    "truncated-term variant "
    # XLIFF 2 and TMX
    "generic comment its:generic mtc:match bold italic ulined link "
    # Trados and memoQ
    "x-sdl-added x-sdl-comment x-sdl-location x-sdl-feedback-added x-sdl-feedback-comment "
    "x-mq-range x-mq-tc:ins"
)
_MARKS_OF_TEXT = frozenset(_NAMES_OF_MARKS.split())
_MARKS_OF_DELETION = frozenset({"x-sdl-deleted", "x-sdl-feedback-deleted", "x-mq-tc:del"})
# Phrase writes a span as text: {b>bold<b}, {^>raised<^} or {1>linked<1}.
_PHRASE_SPAN = re.compile(r"\{(?:[biu^_]{1,4}|\d+)>|<(?:[biu^_]{1,4}|\d+)\}")
# An ICU message holds several wordings, as in {n, plural, one {…} other {…}}.
_ICU = re.compile(r"\{\s*[\w.]+\s*,\s*(?:plural|select|selectordinal|choice)\s*,")
# An argument with a format, as in {n, number, percent}, is a plain placeholder.
_ICU_ARGUMENT = re.compile(r"\{\s*([\w.]+)\s*,\s*(?:number|date|time)\s*(?:,[^{}]*)?\}")
_UNKNOWN_MARK = re.compile("\2([^\3]*)\3")  # in collected text, as XML cannot hold these
_SIGN_OF_MARKUP = re.compile("[\0\2{}]")

_NAMES_OF_PROPERTY = ("type", "prop-type", "context-type", "category", "key", "name")

_CHARACTERS_QUOTED = 600
_CODE_PIECES_KEPT = 100
_CODES_SHOWN = 30


class Languages:
    """Picks the two languages from each unit, and remembers what else the files had."""

    def __init__(self, wanted: tuple[str, str], *, with_drafts: bool = False) -> None:
        """`with_drafts` withholds no translation, since a system's output is judged as it is."""
        self.wanted = wanted
        self.with_drafts = with_drafts
        self._seen: set[str] = set()
        self._any_complete = self._any_untranslated = self._any_file_without_codes = False
        self.first_withheld = ""  # its line and the reason

    def pair(
        self, line: int, texts: Mapping[str, str | None], withheld: Withheld | None = None
    ) -> Pair:
        """Make a pair of a unit's texts, which are given by their language codes.

        A text is None if it is yet to be translated, or is `withheld`.
        """
        source_code, target_code = codes = _chosen_codes(tuple(texts), self.wanted)
        source = None if source_code is None else texts[source_code]
        target = None if target_code is None else texts[target_code]
        if source is not None and target is not None:
            self._any_complete = True
        elif None in codes:
            if len(self._seen) < _CODES_SHOWN:
                self._seen.update(texts)
        elif withheld:
            self.first_withheld = self.first_withheld or f"line {line}, {withheld.explanation}"
            return Pair(line, source, target, withheld=withheld)
        else:
            self._any_untranslated = True
        return Pair(line, source, target)

    def note_file_without_codes(self) -> None:
        """Keep `require_a_pair` from refusing: a table that names no language may have any."""
        self._any_file_without_codes = True

    def require_a_pair(self, name: str) -> None:
        if self._any_complete or self._any_file_without_codes:
            return
        if self.first_withheld:
            raise FactorizeError(
                f"{name}: none of its translations is confirmed and readable. Confirm them in the "
                f"tool that made the file, and export it again. At {self.first_withheld}"
            )
        if self._any_untranslated:
            raise FactorizeError(
                f"{name}: nothing in it is translated yet. Give the file that the translator "
                "sent back."
            )
        raise FactorizeError(
            f"{name}: no unit has text in {' and '.join(dict.fromkeys(self.wanted))}. Its "
            f"languages are: {', '.join(sorted(self._seen)) or 'none'}. "
            f"Check {option_name('--language')}."
        )


@lru_cache(maxsize=1000)
def _chosen_codes(codes: tuple[str, ...], wanted: tuple[str, str]) -> Sequence[str | None]:
    """If both sides of an XLIFF unit or a row are in one language, the first is taken."""
    return [next(iter(matching(codes, language)), None) for language in wanted]


class UnitReader(XmlReader[Pair]):
    """Collects a unit's texts with references to its codes, and makes pairs of plain text."""

    def __init__(self, name: str, languages: Languages, encoding: str | None) -> None:
        super().__init__(name, encoding=encoding)
        self.languages = languages
        self.unit_line = 0
        self.state_name = ""
        self._codes: list[Code] = []

    def restart(self, open_tags: list[str], first_line: int) -> None:
        super().restart(open_tags, first_line)
        self.unit_depth = 0  # 0 between units
        self._hidden_depth = 0  # of the code or deletion that is open, if one is
        self._open_code: Code | None = None
        self._hidden_text: list[str] = []

    def open_unit(self) -> None:
        self.unit_depth, self.unit_line, self._codes = self.depth, self.line, []

    def start_inline(self, tag: str, attributes: dict[str, str]) -> None:
        if self._hidden_depth or tag in _SPANS:
            return
        if tag in _PLACEHOLDERS or tag in _PAIRED_CODES:
            self._hidden_depth, self._open_code = self.depth, self.code_of(tag, attributes)
        elif tag in ("br", "lb", "cp"):  # XLIFF's <cp> is a control character
            self.add_text(" ")
        elif tag not in _MARKS:
            self.add_unknown_mark(f"<{tag}>")
        elif (kind := _kind_of_mark(attributes)) in _MARKS_OF_DELETION and tag != "sm":
            self._hidden_depth = self.depth
        elif kind not in _MARKS_OF_TEXT:
            self.add_unknown_mark(kind)

    def end_inline(self) -> None:
        if self.depth != self._hidden_depth:
            return
        code, data = self._open_code, "".join(self._hidden_text)
        self._hidden_depth, self._open_code, self._hidden_text = 0, None, []
        if code:
            self.add_text(self.reference(code._replace(data=data or code.data)))

    def add_text(self, text: str) -> None:
        if not self._hidden_depth:
            super().add_text(text)
        elif len(self._hidden_text) < _CODE_PIECES_KEPT:
            self._hidden_text.append(text)

    def start_state(self, tag: str, attributes: dict[str, str]) -> bool:
        """Start to collect an element's text if that is a state, and say whether it is.

        It may be named <status>, or be a property of that kind, as <prop type="x-status"> is.
        """
        names = (tag, *(attributes.get(each, "") for each in _NAMES_OF_PROPERTY))
        self.state_name = next(filter(names_state, names), "")
        self.collecting = bool(self.state_name)
        return self.collecting

    def add_unknown_mark(self, name: str) -> None:
        self.add_text(f"\2{name}\3")

    def reference(self, code: Code) -> str:
        """Keep a code of this unit, and give what stands for it in the text."""
        self._codes.append(code)
        return reference_to(len(self._codes) - 1)

    def code_of(self, tag: str, attributes: dict[str, str]) -> Code:
        types = (attributes.get(name) for name in ("subType", "type", "ctype"))
        return Code(
            id=attributes.get("id") or attributes.get("x", ""),
            type=next(filter(None, types), ""),
            equivalent=attributes.get("equiv", attributes.get("equiv-text")),
            display=attributes.get("disp", ""),
            is_paired=tag in _PAIRED_CODES,
        )

    def completed(self, code: Code) -> Code:
        """Add to a code what the rest of its unit or file says about it."""
        return code

    def plain(self, texts: dict[str, str]) -> tuple[dict[str, str], str | None]:
        """Turn a segment's collected texts, given by their language codes, into plain text.

        Also name any markup in them that leaves the sentence in doubt.
        """
        joined = " ".join(texts.values())
        if not _SIGN_OF_MARKUP.search(joined):
            return texts, None  # the usual case, and quickly
        unreadable_markup = (
            "it is an ICU message with several wordings" if _ICU.search(joined) else None
        )
        if unknown := _UNKNOWN_MARK.search(joined):
            unreadable_markup = f"it has the mark {unknown[1]}, which is not known"
        cleared = [
            _ICU_ARGUMENT.sub(r"{\1}", _PHRASE_SPAN.sub("", _UNKNOWN_MARK.sub("", text)))
            for text in texts.values()
        ]
        shown = without_codes(cleared, lambda number: self.completed(self._codes[number]))
        return dict(zip(texts, map(on_one_line, shown), strict=True)), unreadable_markup

    def add_pair(
        self,
        texts: Mapping[str, str | None],
        translated: str,
        state: str | None,
        markup: str | None,
    ) -> None:
        """Add a pair of plain texts. `translated` is the language code of the translation.

        That is withheld if the segment has an unconfirmed `state`, or `markup` that cannot be read.
        """
        withheld, translation = None, texts.get(translated)
        if translation and not self.languages.with_drafts:
            if state:
                withheld = Withheld("unconfirmed", f"{state}: {translation[:_CHARACTERS_QUOTED]}")
            elif markup:
                withheld = Withheld("markup", f"{markup}: {translation[:_CHARACTERS_QUOTED]}")
        usable = {**texts, translated: None} if withheld else texts
        self.records.append(self.languages.pair(self.unit_line, usable, withheld))


def _kind_of_mark(attributes: dict[str, str]) -> str:
    kind = attributes.get("mtype") or attributes.get("type", "generic")
    # memoQ has one kind of mark for tracked changes, and says apart which change it is.
    changes = [value for name, value in attributes.items() if name.endswith("tctype")]
    return ":".join([kind, *changes])
