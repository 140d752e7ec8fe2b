"""The frame that every report shares: one HTML page that runs no script and fetches nothing.

A report's template extends `frame.html`, and takes its tables and plots from `parts.html`.
"""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import jinja2

from factorize import __version__
from factorize.evaluation.marking import Piece


@dataclass(frozen=True)
class ShownSentence:
    line: int  # from 1
    remark: str
    rows: dict[str, list[Piece]]


@dataclass(frozen=True)
class Listing:
    title: str
    colour: str  # `better`, `worse` or `unclear`
    examples: list[ShownSentence]
    total: int
    other_lines: Sequence[int] = ()  # from 1


def render_page(package: str, template: str, *, title: str, **values: Any) -> str:
    """Fill a template that lies in the folder of `package`. Every value is escaped."""
    return templates_of(package).get_template(template).render(title=title, **values)


def templates_of(package: str) -> jinja2.Environment:
    folders = [jinja2.PackageLoader(name, ".") for name in (package, __package__)]
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(folders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(base64=_as_base64, split_mark=split_mark)
    environment.globals.update(version=__version__)
    return environment


def split_mark(cell: str) -> tuple[str, str]:
    """Separate a figure from the footnote mark after it."""
    figure = cell.rstrip("*†‡§¶#")
    return figure, cell[len(figure) :]


def _as_base64(image: bytes) -> str:
    return base64.b64encode(image).decode()
