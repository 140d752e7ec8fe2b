"""JSON lines, and a JSON array of the same records. A nested field is named `translation.en`."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from factorize.errors import FactorizeError
from factorize.formats.columns import MAX_COLUMNS, SAMPLED_ROWS, Grid, Row
from factorize.formats.lines import peek
from factorize.formats.stored import MAX_JSON_BYTES, parse_json
from factorize.formats.xml_stream import on_one_line

_REMEDY = "Give one JSON object a line."


def jsonl_grid(lines: Iterator[str], name: str) -> Grid:
    start, lines = peek(lines, SAMPLED_ROWS)
    sample = [record for _, record in _parsed(start)]
    if sample and not any(isinstance(record, dict | str) for record in sample):
        parse_json(next(filter(str.strip, start)), f"{name}:1", _REMEDY)  # this names the cause
    return _grid(name, sample, _parsed(lines))


def array_grid(blocks: Iterable[bytes], name: str) -> Grid:
    """Read an array, which cannot be streamed and so has a limit of size."""
    text = bytearray()
    for block in blocks:
        text += block
        if len(text) > MAX_JSON_BYTES:
            break
    records = parse_json(bytes(text), name, _REMEDY)
    if not isinstance(records, list):
        raise FactorizeError(f"{name}: this JSON is not a list of records. {_REMEDY}")
    return _grid(name, records[:SAMPLED_ROWS], enumerate(records, 1))


def cell_of(value: Any) -> str | None:
    """Give a value as one line of text. Raises ValueError, with the cause, if it is no text."""
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    if isinstance(value, list | dict | bytes):
        raise ValueError("it holds a list, an object or bytes")
    if value is None or value != value:  # pandas writes NaN for an empty cell
        return None
    text = str(value)
    text.encode()  # JSON can spell half a character
    return on_one_line(text) if "\n" in text or "\r" in text else text


def _parsed(lines: Iterable[str]) -> Iterator[tuple[int, Any]]:
    """Give each line's number and its value, which is None if it is not JSON."""
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                yield number, json.loads(line)
            except (ValueError, RecursionError):
                yield number, None


def _fields(record: Any) -> dict[str, Any]:
    if isinstance(record, str):
        return {"text": record}
    fields = {}
    for key, value in record.items() if isinstance(record, dict) else ():
        if isinstance(value, dict):
            fields.update({f"{key}.{inner}": each for inner, each in value.items()})
        else:
            fields[key] = value
    return fields


def _grid(name: str, first: Sequence[Any], records: Iterable[tuple[int, Any]]) -> Grid:
    sampled = list(map(_fields, first))
    keys = dict.fromkeys(key for fields in sampled for key in fields)
    headings = list(islice(keys, MAX_COLUMNS))  # the keys of an inner object may be data
    if first and not headings:
        raise FactorizeError(f"{name}: its records have no named fields. {_REMEDY}")
    values = ([fields.get(heading) for heading in headings] for fields in sampled)
    sample = [[value if isinstance(value, str) else "" for value in row] for row in values]

    def read(columns: Sequence[int]) -> Iterator[Row]:
        chosen = [headings[column] for column in columns]
        for number, record in records:
            fields = _fields(record)
            try:
                yield Row(number, [cell_of(fields[heading]) for heading in chosen])
            except KeyError as error:
                flaw = f"it has no field {error}." if fields else f"it is no JSON object. {_REMEDY}"
                yield Row(number, (), flaw)
            except ValueError as error:
                yield Row(number, (), f"a field is not text ({error}).")

    return Grid(name, headings, sample, read)
