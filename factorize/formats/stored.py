"""Reading the JSON that factorize stores, which may have been damaged or edited since."""

import json
from pathlib import Path
from typing import Any

from factorize.errors import FactorizeError
from factorize.formats.lines import name_of

MAX_JSON_BYTES = 200_000_000
MAX_JSON_DEPTH = 50


def read_json(path: Path, remedy: str = "") -> Any:
    """Read a file of JSON. Every fault is a message that names the file and ends in `remedy`."""
    try:
        with path.open("rb") as stream:
            stored = stream.read(MAX_JSON_BYTES + 1)
    except OSError as error:
        message = f"{name_of(path)}: cannot read it ({error.strerror}). {remedy}"
        raise FactorizeError(message.strip()) from error
    return parse_json(stored, name_of(path), remedy)


def parse_json(text: str | bytes, where: str, remedy: str = "") -> Any:
    """Parse JSON within the limits of size and depth. `where` starts the message of a fault."""
    too_deep = f"it nests deeper than the limit of {MAX_JSON_DEPTH}"
    try:
        if len(text) > MAX_JSON_BYTES:
            raise ValueError(f"it is longer than the limit of {MAX_JSON_BYTES:,} bytes")
        value = json.loads(text)
        if _is_too_deep(value):
            raise ValueError(too_deep)
    except (ValueError, RecursionError) as error:
        cause = too_deep if isinstance(error, RecursionError) else error
        message = f"{where}: cannot read this as JSON ({cause}). {remedy}"
        raise FactorizeError(message.strip()) from error
    return value


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_JSON_DEPTH + 1):
        containers = [each for each in level if isinstance(each, (dict, list))]
        if not containers:
            return False
        level = [
            inner
            for container in containers
            for inner in (container.values() if isinstance(container, dict) else container)
        ]
    return True
