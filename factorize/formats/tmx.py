"""Translation memories in TMX."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.formats.archives import (
    File,
    is_archive,
    list_members,
    name_of_file,
    read_file,
    some_names,
)
from factorize.formats.lines import name_of
from factorize.formats.pairs import FlawedPair, Pair, report_flaws
from factorize.formats.sentences import Warn
from factorize.formats.xml_stream import MAX_MARKUP_BYTES, XmlReader, is_language, on_one_line

# These hold the formatting codes of the original document, not text. `x` is XLIFF's `ph`.
_PLACEHOLDERS = frozenset({"ph", "x"})
_NATIVE_CODE = _PLACEHOLDERS | {"bpt", "ept", "it", "ut"}
_BREAK_NAME = (
    r"(?:x-)?(?:[lpc]b|br|tab|nbsp|\w*[- ]?break|newline|line-?feed|(?:soft|hard)-?return)"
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
# where words would otherwise run together. XML cannot hold the character that marks it.
_OPAQUE_CODE = re.compile(r"""(?:\{\d*\}|<[a-z]\d+/>|<(?:x|ph) id=["']\w+["'] ?/>)?""")
_OPAQUE = "\0"
_OPAQUE_BETWEEN_WORDS = re.compile(r"(?<=[^\W\d]|[.,;:!?])\0+(?=[^\W\d])")

_UNIT_START = re.compile(rb"<(?=tu[\s>])")
_FILE_END = re.compile(rb"</tmx\s*>")
# XML forbids these, but tools write them: Word's line break is U+000B.
_CONTROL = re.compile(
    rb"&#x0*(?:[0-8bcef]|1[0-9a-f]);|&#0*(?:[0-8]|1[124-9]|2\d|3[01]);", re.IGNORECASE
)
_CONTROLS_AS_SPACES = bytes(32 if b < 32 and b not in b"\t\n\r" else b for b in range(256))


def _text_for_code(tag: str, kind: str, code: str) -> str:
    """Give the text that stands in the sentence where the document had a formatting code."""
    if _BREAK_TYPE.fullmatch(kind.lower()) or _BREAK_CODE.search(code):
        return " "
    if _HYPHEN_CODE.search(code):
        return "-"
    is_described = kind and not kind.isdecimal()
    is_opaque = tag in _PLACEHOLDERS and not is_described and _OPAQUE_CODE.fullmatch(code)
    return _OPAQUE if is_opaque else ""


class _Units(XmlReader[Pair]):
    def __init__(
        self,
        name: str,
        languages: tuple[str, str],
        codes_seen: set[str],
        *,
        encoding: str | None,
        first_line: int = 1,
    ) -> None:
        super().__init__(name, encoding=encoding, first_line=first_line)
        self.open_unit_line = 0  # 0 between units
        self._codes_seen = codes_seen
        self._languages = languages
        self._segments: dict[str, str] = {}
        self._language_code = ""
        self._code_depth = 0  # of the formatting code that is open, if one is
        self._code_kind = ""
        self._code: list[str] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if self.depth == 1 and tag != "tmx":
            self.fail(f"not TMX, as it starts with <{tag}>. An XCES alignment goes to --xces.")
        if tag == "tu":
            self.open_unit_line, self._segments = self.line, {}
        elif tag == "tuv":
            # TMX 1.1 has `lang`.
            self._language_code = attributes.get("xml:lang") or attributes.get("lang", "")
            if len(self._codes_seen) < 30:
                self._codes_seen.add(self._language_code)
        elif tag == "seg":
            self.collecting = True
        elif tag in _NATIVE_CODE and self.collecting and not self._code_depth:
            self._code_depth, self._code = self.depth, []
            self._code_kind = attributes.get("type") or attributes.get("ctype", "")
        elif tag in ("br", "lb"):
            self.add_text(" ")

    def add_text(self, text: str) -> None:
        if self._code_depth:
            self._code.append(text)
        elif self.collecting:
            super().add_text(text)

    def end(self, tag: str) -> None:
        if self.depth == self._code_depth:
            self._code_depth = 0
            self.add_text(_text_for_code(tag, self._code_kind, "".join(self._code)))
        elif tag == "seg":
            text = self.take_text()
            if _OPAQUE in text:
                text = on_one_line(_OPAQUE_BETWEEN_WORDS.sub(" ", text).replace(_OPAQUE, ""))
            for language in self._languages:
                if is_language(self._language_code, language):
                    self._segments.setdefault(language, text)
        elif tag == "tu":
            source, target = map(self._segments.get, self._languages)
            self.records.append(Pair(self.open_unit_line, source, target))
            self.open_unit_line = 0


def read_tmx(path: Path, languages: tuple[str, str], warn: Warn | None = None) -> Iterator[Pair]:
    """Read a pair for each unit of a TMX file, or of those in a zip, a tar or a folder.

    Of several variants of a language, the first is taken.
    """
    name = name_of(path)
    files: list[File] = [path]
    if is_archive(path):
        members = list_members(path)
        files = [member for member in members if member.has_suffix("tmx")]
        if not files:
            raise FactorizeError(
                f"{name}: it holds no file that ends in .tmx, but {some_names(members)}. "
                "Line-aligned text goes to --zip."
            )
    codes_seen: set[str] = set()

    def pairs() -> Iterator[Pair]:
        for file in files:
            try:
                yield from _read_units(file, languages, codes_seen)
            except FactorizeError as error:
                if len(files) == 1:
                    raise
                yield FlawedPair(1, f"{error} The rest of this file is left out.")

    any_complete = False
    for pair in report_flaws(pairs(), name, "units", warn):
        any_complete = any_complete or None not in pair
        yield pair
    if not any_complete:
        raise FactorizeError(
            f"{name}: no unit has both {' and '.join(languages)}. Its languages are: "
            f"{', '.join(sorted(codes_seen)) or 'none'}. Check --language."
        )


def _read_units(file: File, languages: tuple[str, str], codes_seen: set[str]) -> Iterator[Pair]:
    """Read one file. XML's parser cannot go on after a fault, so a new one takes the next unit."""
    name = name_of_file(file)
    blocks, encoding = _without_utf16(read_file(file))
    pieces = _cut_before_units(blocks, name)
    units = _Units(name, languages, codes_seen, encoding=encoding)
    piece = next(pieces)
    yield from units.feed(piece)  # a fault in the header is no unit's, and ends the run
    line, encoding = 1 + piece.count(b"\n"), units.encoding
    is_damaged = False
    for piece in filter(None, pieces):
        if is_damaged:
            units = _Units(name, languages, codes_seen, encoding=encoding, first_line=line)
            units.feed(b"<tmx><body>")
        try:
            yield from units.feed(piece)
            if units.open_unit_line:
                raise FactorizeError(f"{name}:{line}: this unit is not closed. Look for its </tu>.")
            is_damaged = False
        except FactorizeError as error:
            yield from units.records
            yield FlawedPair(line, str(error))
            is_damaged = True
        line += piece.count(b"\n")
    if not is_damaged:
        yield from units.feed(b"", last=True)
    elif not _FILE_END.search(piece):
        raise FactorizeError(f"{name}:{line}: the file is cut short. Download or export it again.")


def _without_utf16(blocks: Iterator[bytes]) -> tuple[Iterator[bytes], str | None]:
    """Recode UTF-16, whose bytes cannot be searched for units. Also return any new encoding."""
    start = next(blocks, b"")
    blocks = chain([start], blocks)
    encodings = {
        codecs.BOM_UTF16_LE: "utf-16",
        codecs.BOM_UTF16_BE: "utf-16",
        b"<\0": "utf-16-le",
        b"\0<": "utf-16-be",
    }
    if start[:2] not in encodings:
        return blocks, None
    # Half a character becomes U+FFFF, which the parser refuses, so that only its unit is lost.
    texts = codecs.iterdecode(blocks, encodings[start[:2]], errors="replace")
    return (text.replace("\ufffd", "\uffff").encode() for text in texts), "UTF-8"


def _cut_before_units(blocks: Iterable[bytes], name: str) -> Iterator[bytes]:
    """Give the header, then each unit with what follows it. Control characters become spaces."""
    unfinished = b""
    for block in blocks:
        text = _CONTROL.sub(b" ", unfinished + block.translate(_CONTROLS_AS_SPACES))
        # No zero byte is left in the text, so one can mark where to cut.
        *pieces, unfinished = _UNIT_START.sub(b"\0<", text).split(b"\0")
        yield from pieces
        if len(unfinished) > MAX_MARKUP_BYTES:
            raise FactorizeError(
                f"{name}: no <tu> starts within the limit of {MAX_MARKUP_BYTES:,} bytes. "
                "Is this TMX?"
            )
    yield unfinished
