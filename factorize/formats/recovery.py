"""Reading TMX or XLIFF unit by unit, so that a malformed unit costs no other."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain

from factorize.errors import FactorizeError
from factorize.formats.memories import UnitReader
from factorize.formats.units import Pair, flawed
from factorize.formats.xml_stream import MAX_MARKUP_BYTES

_FILE_END = re.compile(rb"</(?:\w+:)?(?:tmx|xliff)\s*>")
_XLIFF_FILE = re.compile(rb"<(?:\w+:)?file\s")
_CDATA_START, _CDATA_END = b"<![CDATA[", b"]]>"
# XML forbids these, but tools write them: Word's line break is U+000B.
_CONTROL = re.compile(
    rb"&#x0*(?:[0-8bcef]|1[0-9a-f]);|&#0*(?:[0-8]|1[124-9]|2\d|3[01]);", re.IGNORECASE
)
_CONTROLS_AS_SPACES = bytes(32 if b < 32 and b not in b"\t\n\r" else b for b in range(256))


class WholeFileError(FactorizeError):
    """A unit shows that its file cannot be read as asked, so dropping the unit would not help."""


def read_units(
    blocks: Iterator[bytes], unit_tags: bytes, new_reader: Callable[[str | None], UnitReader]
) -> Iterator[Pair]:
    """Give the pairs of each unit, or a flaw in their place.

    `unit_tags` is a pattern for a unit's tag, and `new_reader` takes an encoding.
    """
    unit_start = re.compile(rb"<(?=(?:\w+:)?(?:%b)[\s>])" % unit_tags)
    unit_end = re.compile(rb"</(?:\w+:)?(?:%b)\s*>" % unit_tags)
    blocks, encoding = _without_utf16(blocks)
    reader = new_reader(encoding)
    line, is_damaged, piece = 1, False, b""
    for piece in filter(None, _rejoin_cdata(_cut_before(unit_start, blocks))):
        around_unit, is_damaged = reader.open_tags.copy(), False
        try:
            yield from reader.feed(piece)
            if reader.unit_depth:
                raise FactorizeError(
                    f"{reader.name}:{line}: this unit is not closed. Look for its end tag."
                )
        except FactorizeError as error:
            if isinstance(error, WholeFileError) or not (around_unit and unit_start.match(piece)):
                raise  # a fault in the header is no unit's
            yield from reader.records
            yield flawed(line, str(error))
            reader.records, is_damaged = [], True
            end = unit_end.search(piece)
            _read_on(reader, around_unit, piece, end.end() if end else len(piece), line)
        line += piece.count(b"\n")
    if not is_damaged:
        yield from reader.feed(b"", last=True)
    elif not _FILE_END.search(piece):
        raise FactorizeError(
            f"{reader.name}:{line}: the file is cut short. Download or export it again."
        )


def _read_on(reader: UnitReader, open_tags: list[str], piece: bytes, start: int, line: int) -> None:
    """Read what follows a damaged unit in its piece, which may close a group or open a file."""
    reader.restart(open_tags, line + piece.count(b"\n", 0, start))
    if _XLIFF_FILE.search(piece):  # it names the next units' languages, and so cannot be skipped
        if start == len(piece):
            reader.fail("the unit before this <file> is not closed. Look for its end tag.")
        reader.feed(piece[start:])
        return
    with suppress(FactorizeError):
        reader.feed(piece[start:])
        return
    reader.restart(open_tags, line + piece.count(b"\n"))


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


def _cut_before(unit_start: re.Pattern[bytes], blocks: Iterable[bytes]) -> Iterator[bytes]:
    """Give the header, then each unit with what follows it. Control characters become spaces."""
    unfinished = b""
    for block in blocks:
        text = _CONTROL.sub(b" ", unfinished + block.translate(_CONTROLS_AS_SPACES))
        # No zero byte is left in the text, so one can mark where to cut.
        *pieces, unfinished = unit_start.sub(b"\0<", text).split(b"\0")
        yield from pieces
        if len(unfinished) > MAX_MARKUP_BYTES:  # Trados puts the whole document in the header
            yield unfinished
            unfinished = b""
    yield unfinished


def _rejoin_cdata(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Undo the cuts inside a CDATA section, where a unit's tag is only text.

    If a section is never closed, the cuts stay, so that it costs only its own unit.
    """
    held: list[bytes] = []  # from the piece in which a section was left open
    held_bytes = 0
    for piece in pieces:
        if held and (
            _CDATA_START in piece.partition(_CDATA_END)[0] or held_bytes > MAX_MARKUP_BYTES
        ):
            yield from held  # the open section has no end of its own
            held, held_bytes = [], 0
        if not held and _CDATA_START not in piece:
            yield piece
            continue
        held.append(piece)
        held_bytes += len(piece)
        if piece.rfind(_CDATA_END) > piece.rfind(_CDATA_START):
            yield b"".join(held)
            held, held_bytes = [], 0
    yield from held
