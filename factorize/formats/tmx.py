"""Translation memories in TMX."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from factorize.errors import FactorizeError
from factorize.formats.memories import InlineReader, Languages
from factorize.formats.units import Pair, flawed
from factorize.formats.xml_stream import MAX_MARKUP_BYTES

_UNIT_START = re.compile(rb"<(?=tu[\s>])")
_FILE_END = re.compile(rb"</tmx\s*>")
# XML forbids these, but tools write them: Word's line break is U+000B.
_CONTROL = re.compile(
    rb"&#x0*(?:[0-8bcef]|1[0-9a-f]);|&#0*(?:[0-8]|1[124-9]|2\d|3[01]);", re.IGNORECASE
)
_CONTROLS_AS_SPACES = bytes(32 if b < 32 and b not in b"\t\n\r" else b for b in range(256))


class _Units(InlineReader):
    numbers_its_tags = True

    def __init__(
        self, name: str, languages: Languages, *, encoding: str | None, first_line: int = 1
    ) -> None:
        super().__init__(name, encoding=encoding, first_line=first_line)
        self.open_unit_line = 0  # 0 between units
        self._languages = languages
        self._texts: dict[str, str] = {}
        self._language_code = ""

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if self.depth == 1 and tag != "tmx":
            self.fail(f"not TMX, as it starts with <{tag}>.")
        if tag == "tu":
            self.open_unit_line, self._texts = self.line, {}
        elif tag == "tuv":
            # TMX 1.1 has `lang`.
            self._language_code = attributes.get("xml:lang") or attributes.get("lang", "")
        elif tag == "seg":
            self.collecting = True
        else:
            self.start_inline(tag, attributes)

    def end(self, tag: str) -> None:
        self.end_inline(tag)
        if tag == "seg":
            self._texts.setdefault(self._language_code, self.take_text())
        elif tag == "tu":
            self.records.append(self._languages.pair(self.open_unit_line, self._texts))
            self.open_unit_line = 0


def tmx_pairs(blocks: Iterator[bytes], name: str, languages: Languages) -> Iterator[Pair]:
    """Give a pair for each unit. A parser cannot go on after a fault, so a new one takes over."""
    blocks, encoding = _without_utf16(blocks)
    pieces = _cut_before_units(blocks, name)
    units = _Units(name, languages, encoding=encoding)
    piece = next(pieces)
    yield from units.feed(piece)  # a fault in the header is no unit's, and ends the run
    line, encoding = 1 + piece.count(b"\n"), units.encoding
    is_damaged = False
    for piece in filter(None, pieces):
        if is_damaged:
            units = _Units(name, languages, encoding=encoding, first_line=line)
            units.feed(b"<tmx><body>")
        try:
            yield from units.feed(piece)
            if units.open_unit_line:
                raise FactorizeError(f"{name}:{line}: this unit is not closed. Look for its </tu>.")
            is_damaged = False
        except FactorizeError as error:
            yield from units.records
            yield flawed(line, str(error))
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
