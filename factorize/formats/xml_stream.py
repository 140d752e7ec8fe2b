"""Streaming XML with line numbers. No entity is expanded and no DTD is fetched."""

from collections.abc import Iterable, Iterator
from typing import Generic, NoReturn, TypeVar
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from factorize.errors import FactorizeError
from factorize.formats.lines import MAX_LINE_BYTES

Record = TypeVar("Record")

MAX_DEPTH = 200
MAX_SENTENCE_CHARACTERS = MAX_LINE_BYTES
MAX_MARKUP_BYTES = 10_000_000


def on_one_line(text: str) -> str:
    """Make each run of spaces and line ends one space. No-break spaces stay, as in plain text."""
    for character in "\n\r\t\x85\u2028\u2029":
        text = text.replace(character, " ")
    return " ".join(filter(None, text.split(" ")))


class XmlReader(Generic[Record]):
    """A subclass answers `start` and `end`, collects text, and appends to `records`."""

    def __init__(self, name: str, *, encoding: str | None = None) -> None:
        """`encoding` overrides the one that is declared."""
        self.name = name
        self.encoding = encoding
        self.records: list[Record] = []
        self.restart([], first_line=1)

    def restart(self, open_tags: list[str], first_line: int) -> None:
        """Read on inside the given elements with a new parser, as none goes on after a fault."""
        self.open_tags = open_tags.copy()
        self.depth = len(open_tags)
        self._first_line = first_line
        self.collecting = False
        self._pieces: list[str] = []
        self._characters = 0
        self._parser = parser = expat.ParserCreate(self.encoding)
        opening = "".join(f"<{tag}>" for tag in open_tags).encode(self.encoding or "utf-8")
        self._bytes_fed = len(opening)
        if opening:
            parser.Parse(opening)
        parser.buffer_text = True
        parser.XmlDeclHandler = self._declare
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self.add_text
        parser.EntityDeclHandler = parser.SkippedEntityHandler = self._refuse_entity

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        raise NotImplementedError

    def end(self, tag: str) -> None:
        pass

    @property
    def line(self) -> int:
        return self._first_line - 1 + self._parser.CurrentLineNumber

    def fail(self, message: str) -> NoReturn:
        raise FactorizeError(f"{self.name}:{self.line}: {message}")

    def add_text(self, text: str) -> None:
        if self.collecting:
            self._pieces.append(text)
            self._characters += len(text)
            if self._characters > MAX_SENTENCE_CHARACTERS:
                self.fail(
                    f"a sentence is longer than the limit of {MAX_SENTENCE_CHARACTERS:,} "
                    "characters. Split the text into sentences."
                )

    def take_text(self) -> str:
        """Stop collecting, and give the text on one line."""
        return on_one_line(self.take_raw_text())

    def take_raw_text(self) -> str:
        text = "".join(self._pieces)
        self._pieces, self._characters, self.collecting = [], 0, False
        return text

    def read(self, blocks: Iterable[bytes]) -> Iterator[Record]:
        for block in blocks:
            yield from self.feed(block)
        yield from self.feed(b"", last=True)

    def feed(self, block: bytes, *, last: bool = False) -> list[Record]:
        """Parse the next bytes, and return the records that they complete."""
        try:
            self._parser.Parse(block, last)
        except expat.ExpatError as error:
            self.fail(
                f"malformed XML at column {error.offset + 1} ({expat.ErrorString(error.code)}). "
                "Mend it there, check the encoding that it declares, or export it again."
            )
        except (LookupError, ValueError) as error:
            self.fail(f"cannot read its encoding ({error}). Save it as UTF-8.")
        self._bytes_fed += len(block)
        if not last and self._bytes_fed - self._parser.CurrentByteIndex > MAX_MARKUP_BYTES:
            self.fail(
                f"a tag or comment is longer than the limit of {MAX_MARKUP_BYTES:,} bytes. "
                "Look for a quote that is not closed."
            )
        records, self.records = self.records, []
        return records

    def _declare(self, version: str, encoding: str | None, standalone: int) -> None:
        self.encoding = self.encoding or encoding

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self.open_tags.append(tag)
        self.depth += 1
        if self.depth > MAX_DEPTH:
            self.fail(f"elements nest deeper than the limit of {MAX_DEPTH}. Close them.")
        self.start(tag.rpartition(":")[2].lower(), attributes)

    def _end(self, tag: str) -> None:
        self.end(tag.rpartition(":")[2].lower())
        self.open_tags.pop()
        self.depth -= 1

    def _refuse_entity(self, name: str, *_: object) -> None:
        self.fail(f"the entity &{name}; is not expanded, for safety. Write its text instead.")


class _TreeReader(XmlReader[None]):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.builder = TreeBuilder()

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.builder.start(tag, attributes)

    def end(self, tag: str) -> None:
        self.builder.end(tag)

    def add_text(self, text: str) -> None:
        self.builder.data(text)


def read_tree(name: str, document: bytes) -> Element:
    """Parse a small document whole, with the same guards. Tags come back in lower case."""
    reader = _TreeReader(name)
    list(reader.read([document]))
    return reader.builder.close()
