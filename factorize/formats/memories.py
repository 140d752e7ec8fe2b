"""What TMX and XLIFF share: text with formatting codes in it, and a text for each language."""

import re
from collections.abc import Sequence
from functools import lru_cache

from factorize.errors import FactorizeError
from factorize.formats.languages import matching
from factorize.formats.units import Pair
from factorize.formats.xml_stream import XmlReader, on_one_line
from factorize.options import option_name

# These hold the formatting codes of the original document, not text.
_PLACEHOLDERS = frozenset({"ph", "x"})
_NATIVE_CODE = _PLACEHOLDERS | {"bpt", "ept", "it", "ut", "bx", "ex", "sc", "ec"}
_BREAK_NAME = (
    r"(?:x-|xlf:)?(?:[lpc]b|br|tab|nbsp|\w*[- ]?break|newline|line-?feed|(?:soft|hard)-?return)"
)
_BREAK_TYPE = re.compile(_BREAK_NAME)
# Breaks, tabs and spaces: in HTML, Word's and LibreOffice's XML, RTF, a program's strings, and
# as the characters themselves.
_BREAK_CODE = re.compile(
    r"(?:<|&lt;)/?(?:\w*:)?(?:hr|cr|p|div|li|[oud]l|d[dt]|t[dhr]|h[1-6])\b|<text:s\b"
    rf"""|(?:<|&lt;)/?(?:\w*:)?{_BREAK_NAME}\d*\b|type=["']{_BREAK_NAME}["']"""
    r"|&(?:amp;)?(?:nbsp|#0*(?:9|1[0-3]|160|823[23])|#x0*(?:[9a-d]|a0|202[89]));"
    r"|\\(?:line|par|tab|page|column|cell|e[mn]space)(?![a-z])|\\~"
    r"|^\{?(?:\\[nrtvf]|\\u000[9a-d]|\\u202[89]|%n)+\}?$"
    r"""|^\s+$|=["'](?:\s|\\[nrt])+["']""",
    re.IGNORECASE,
)
_HYPHEN_CODE = re.compile(r"^\\_$|noBreakHyphen")
# A placeholder that is empty or only numbered could stand for anything. It is read as a space
# where words would otherwise run together, and as {} where it stands in a word's place. XML cannot
# hold the character that marks it.
_OPAQUE_CODE = re.compile(r"""(?:\{\d*\}|<[a-z]\d+/>|<(?:x|ph) id=["']\w+["'] ?/>)?""")
_OPAQUE = "\0"
_OPAQUE_AS_WORD = re.compile(r"(?<= )\0+(?= )")
# What a program replaces by a word or a number: %s, %1$d, {name}, {{name}} or ${name}.
_VARIABLE = re.compile(r"%(?:\d+\$|\(\w+\))?[sdif@]|\$?\{\{? ?[\w.]+ ?\}?\}")
_OPAQUE_BETWEEN_WORDS = re.compile(r"(?<=[^\W\d]|[.,;:!?])\0+(?=[^\W\d])")

_CODE_PIECES_KEPT = 100
_CODES_SHOWN = 30


class Languages:
    """Picks the two languages from each unit, and remembers what else the files had."""

    def __init__(self, wanted: tuple[str, str], *, with_drafts: bool = False) -> None:
        """`with_drafts` gives unconfirmed translations too, as a system's output is one."""
        self.wanted = wanted
        self.with_drafts = with_drafts
        self._seen: set[str] = set()
        self._any_complete = False

    def pair(self, line: int, texts: dict[str, str]) -> Pair:
        """Make a pair of a unit's texts, which are given by their language codes."""
        codes = _chosen_codes(tuple(texts), self.wanted)
        if None not in codes:
            self._any_complete = True
        elif len(self._seen) < _CODES_SHOWN:
            self._seen.update(texts)
        source, target = (None if code is None else texts[code] for code in codes)
        return Pair(line, source, target)

    def require_a_pair(self, name: str) -> None:
        if not self._any_complete:
            raise FactorizeError(
                f"{name}: no unit has text in {' and '.join(dict.fromkeys(self.wanted))}. Its "
                f"languages are: {', '.join(sorted(self._seen)) or 'none'}. "
                f"Check {option_name('--language')}."
            )


@lru_cache(maxsize=1000)
def _chosen_codes(codes: tuple[str, ...], wanted: tuple[str, str]) -> Sequence[str | None]:
    """Of several variants of a language, the first is taken."""
    return [next(iter(matching(codes, language)), None) for language in wanted]


class InlineReader(XmlReader[Pair]):
    """Collects text, and puts in place of each formatting code what a reader would have seen."""

    numbers_its_tags = False  # whether {1} stands for any tag, and so is no variable
    _code_depth = 0  # of the code that is open, if one is

    def start_inline(self, tag: str, attributes: dict[str, str]) -> None:
        if self._code_depth or not self.collecting:
            return
        # Trados keeps the words that a reviser deleted.
        if tag in _NATIVE_CODE or attributes.get("mtype") == "x-sdl-deleted":
            self._code_depth = self.depth
            shown = (attributes.get(name) for name in ("equiv-text", "equiv", "disp"))
            self._code_shown = next(filter(None, shown), "")
            self._code: list[str] = []
            kinds = (attributes.get(name) for name in ("subType", "type", "ctype"))
            self._code_kind = next(filter(None, kinds), "")
        elif tag in ("br", "lb", "cp"):  # XLIFF's <cp> is a control character
            self.add_text(" ")

    def end_inline(self, tag: str) -> None:
        if self.depth == self._code_depth:
            self._code_depth = 0
            if tag in _NATIVE_CODE:
                code = "".join(self._code) or self._code_shown
                self.add_text(self._text_for_code(tag, self._code_kind, code))

    def add_text(self, text: str) -> None:
        if not self._code_depth:
            super().add_text(text)
        elif len(self._code) < _CODE_PIECES_KEPT:
            self._code.append(text)

    def take_text(self) -> str:
        text = super().take_text()
        if _OPAQUE in text:
            text = _OPAQUE_AS_WORD.sub("{}", text)
            return on_one_line(_OPAQUE_BETWEEN_WORDS.sub(" ", text).replace(_OPAQUE, ""))
        return text

    def _text_for_code(self, tag: str, kind: str, code: str) -> str:
        """Give the text that stands in the sentence where the document had a code."""
        if _BREAK_TYPE.fullmatch(kind.lower()) or _BREAK_CODE.search(code):
            return " "
        if _HYPHEN_CODE.search(code):
            return "-"
        if tag not in _PLACEHOLDERS:
            return ""
        is_opaque = _OPAQUE_CODE.fullmatch(code)
        if _VARIABLE.fullmatch(code) and not (is_opaque and self.numbers_its_tags):
            return code
        is_described = kind and not kind.isdecimal()
        return _OPAQUE if is_opaque and not is_described else ""
