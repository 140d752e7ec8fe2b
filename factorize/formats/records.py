"""JSON, as lines or as one array. A nested field is named like `translation.en`."""

import codecs
import json
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from factorize.errors import FactorizeError
from factorize.formats.delimited import header_of
from factorize.formats.grid import MAX_COLUMNS, Grid, Row, take_sample
from factorize.formats.lines import MAX_LINE_BYTES, split_lines
from factorize.formats.table_options import TableOptions
from factorize.formats.xml_stream import on_one_line

_NO_OBJECT = "it is not a valid JSON object, or nests too deep."
_STARTS_ARRAY = re.compile(rb"(?:\xef\xbb\xbf)?\s*\[")
_SPACE = re.compile(r"[ \t\r\n]*")
_UNSPACED_PHRASE = re.compile("[\u0e00-\U0003ffff]{6}")  # in the scripts of East Asia

# A field's name, or its place from 1 in a record that is an array itself.
_Key = str | int


def json_grid(
    blocks: Iterator[bytes],
    name: str,
    language: str | None,
    named: Collection[str],
    options: TableOptions | None,
) -> Grid:
    """Offer the fields. The last three arguments help to find the header of an array of rows."""
    start = next(blocks, b"")
    blocks = chain([start], blocks)
    if _STARTS_ARRAY.match(start):
        records = ((line, _fields(value)) for line, value in _ArrayReader(blocks, name))
    else:
        lines = enumerate(split_lines(blocks, name), 1)
        records = ((number, _fields_of_line(line)) for number, line in lines if line.strip())
    sampled = take_sample(records, lambda record: len(str(record)))
    found = dict.fromkeys(key for _, fields in sampled for key in fields)
    keys = list(islice(found, MAX_COLUMNS))  # the keys of an inner object may be data
    if sampled and (not keys or (not sampled[0][1] and start.split(b"\n")[0].strip() == b"{")):
        raise FactorizeError(
            f"{name}:1: {_NO_OBJECT} Give one object a line, or one array of objects. "
            "`jq .data` takes an array out of the field `data`."
        )
    values = [[_unwrapped(fields.get(key)) for key in keys] for _, fields in sampled]
    nested = [
        _printable(str(key))
        for key, column in zip(keys, zip(*values, strict=True), strict=True)
        if any(map(_nests_phrases, column))
    ]
    sample = [[value if isinstance(value, str) else "" for value in row] for row in values]
    headings = ["" if isinstance(key, int) else _printable(key) for key in keys]
    if keys and not any(headings):
        # On one line, all rows have the same line number, so here they go by their place.
        place, header = header_of(list(enumerate(sample, 1)), name, language, named, options)
        headings = list(map(_printable, header)) or headings
        sampled, sample = sampled[place:], sample[place:]

    def read(columns: Sequence[int]) -> Iterator[Row]:
        chosen = [keys[column] for column in columns]
        for line, fields in chain(sampled, records):
            yield _row(line, fields, chosen)

    return Grid(name, headings, sample, read, nested)


def cell_of(value: Any) -> str | None:
    """Give a value as one line of text. Raises ValueError, with the cause, if it is no text."""
    value = _unwrapped(value)
    if isinstance(value, list | dict | bytes):
        raise ValueError("it holds a list, an object or bytes")
    if value is None or value != value:  # pandas writes NaN for an empty cell
        return None
    text = str(value)
    text.encode()  # JSON can spell half a character
    return on_one_line(text) if "\n" in text or "\r" in text else text


def _unwrapped(value: Any) -> Any:
    """Take the item out of a list of one, as tools that can give several outputs write it."""
    while isinstance(value, list) and len(value) == 1:
        value = value[0]
    return value


def _nests_phrases(value: Any) -> bool:
    """Whether a list or an object has more than single words anywhere inside it."""
    unseen = [value] if isinstance(value, list | dict) else []
    while unseen:
        item = unseen.pop()
        if isinstance(item, list | dict):
            unseen.extend(item.values() if isinstance(item, dict) else item)
        elif isinstance(item, str) and (" " in item.strip() or _UNSPACED_PHRASE.search(item)):
            return True
    return False


def _printable(key: str) -> str:
    return key.encode(errors="backslashreplace").decode()


def _fields_of_line(line: str) -> dict[_Key, Any]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return {} if isinstance(record, list) else _fields(record)


def _fields(record: Any) -> dict[_Key, Any]:
    if isinstance(record, list):
        return dict(enumerate(record, 1))
    if not isinstance(record, dict):
        return {"text": record} if isinstance(record, str) else {}
    fields: dict[_Key, Any] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            fields.update({f"{key}.{inner}": each for inner, each in value.items()})
        else:
            fields[key] = value
    return fields


def _row(line: int, fields: dict[_Key, Any], chosen: list[_Key]) -> Row:
    cells = []
    for key in chosen:
        if key not in fields:
            return Row(line, (), f"it has no field {key!r}." if fields else _NO_OBJECT)
        try:
            cells.append(cell_of(fields[key]))
        except ValueError as error:
            return Row(line, (), f"the field {key!r} is not text ({error}).")
    return Row(line, cells)


class _ArrayReader:
    """Gives each item of a JSON array with its line, and holds little more than one item."""

    def __init__(self, blocks: Iterator[bytes], name: str) -> None:
        self._name = name
        self._pieces = codecs.iterdecode(blocks, "utf-8-sig")
        self._text, self._position, self._line = "", 0, 1

    def __iter__(self) -> Iterator[tuple[int, Any]]:
        decoder = json.JSONDecoder()
        self._take("[")
        is_closed = self._take("]")
        while not is_closed:
            self._skip_space()
            try:
                item, end = decoder.raw_decode(self._text, self._position)
            except (ValueError, RecursionError) as error:
                raise self._fault("this item is not valid JSON, or is too long or deep") from error
            yield self._line, item
            self._advance(end)
            is_closed = self._take("]")
            if not (is_closed or self._take(",")):
                raise self._fault("expected a comma or the end of the array")
        self._skip_space()
        if self._position < len(self._text):
            raise self._fault("something follows the end of the array")

    def _take(self, mark: str) -> bool:
        self._skip_space()
        is_next = self._text.startswith(mark, self._position)
        if is_next:
            self._position += 1
        return is_next

    def _skip_space(self) -> None:
        """Move to the next mark or item, and have as much text after it as an item may take."""
        while True:
            if len(self._text) - self._position < MAX_LINE_BYTES:
                self._read_on()
            space = _SPACE.match(self._text, self._position)
            if not (space and space[0]):
                return
            self._advance(space.end())

    def _read_on(self) -> None:
        try:
            while len(self._text) - self._position < MAX_LINE_BYTES:
                if (piece := next(self._pieces, None)) is None:
                    return
                self._text, self._position = self._text[self._position :] + piece, 0
        except UnicodeDecodeError as error:
            line = self._line + self._text.count("\n", self._position)
            line += error.object.count(b"\n", 0, error.start)
            raise FactorizeError(
                f"{self._name}:{line}: not valid UTF-8. Save the file as UTF-8."
            ) from error

    def _advance(self, end: int) -> None:
        self._line += self._text.count("\n", self._position, end)
        self._position = end

    def _fault(self, cause: str) -> FactorizeError:
        return FactorizeError(
            f"{self._name}:{self._line}: {cause}. The file may be cut short. Give one array, or "
            f"one object a line, with at most {MAX_LINE_BYTES:,} characters in an item."
        )
