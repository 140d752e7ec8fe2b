"""JSON lines. A nested field is named like `translation.en`."""

import json
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from factorize.errors import FactorizeError
from factorize.formats.columns import MAX_COLUMNS, SAMPLED_ROWS, Grid, Row
from factorize.formats.lines import peek
from factorize.formats.xml_stream import on_one_line

_NO_OBJECT = "it is not a valid JSON object, or nests too deep."


def jsonl_grid(lines: Iterator[str], name: str) -> Grid:
    start, lines = peek(lines, SAMPLED_ROWS)
    sampled = [_fields(line) for line in start if line.strip()]
    keys = dict.fromkeys(key for fields in sampled for key in fields)
    headings = list(islice(keys, MAX_COLUMNS))  # the keys of an inner object may be data
    if sampled and not headings:
        raise FactorizeError(
            f"{name}:1: {_NO_OBJECT} Give one a line: `jq -c '.[]'` converts a list."
        )
    values = ([fields.get(heading) for heading in headings] for fields in sampled)
    sample = [[value if isinstance(value, str) else "" for value in row] for row in values]

    def read(columns: Sequence[int]) -> Iterator[Row]:
        chosen = [headings[column] for column in columns]
        for number, line in enumerate(lines, 1):
            if line.strip():
                yield _row(number, _fields(line), chosen)

    return Grid(name, headings, sample, read)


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


def _fields(line: str) -> dict[str, Any]:
    """Give the fields of a line. It has none if it is not JSON, or nests too deep."""
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    if not isinstance(record, dict):
        return {"text": record} if isinstance(record, str) else {}
    fields = {}
    for key, value in record.items():
        if isinstance(value, dict):
            fields.update({f"{key}.{inner}": each for inner, each in value.items()})
        else:
            fields[key] = value
    return fields


def _row(number: int, fields: dict[str, Any], chosen: list[str]) -> Row:
    try:
        return Row(number, [cell_of(fields[heading]) for heading in chosen])
    except KeyError as error:
        return Row(number, (), f"it has no field {error}." if fields else _NO_OBJECT)
    except ValueError as error:
        return Row(number, (), f"a field is not text ({error}).")
