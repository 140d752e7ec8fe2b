"""Telling a file's format from its first bytes and its name."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.formats.archives import File, Member, name_of_file, read_file, starts_archive
from factorize.formats.delimited import delimited_grid
from factorize.formats.files import STANDARD_STREAM, compression_suffix
from factorize.formats.grid import Grid
from factorize.formats.lines import split_lines
from factorize.formats.memories import Languages
from factorize.formats.parquet import parquet_grid
from factorize.formats.records import json_grid
from factorize.formats.table_options import TableOptions
from factorize.formats.tmx import tmx_pairs
from factorize.formats.units import Pair
from factorize.formats.xliff import xliff_pairs

MEMORIES = ("tmx", "xliff")
GRIDS = ("tsv", "csv", "jsonl", "parquet")

# The first element, after any declaration, document type and comments.
_ROOT = re.compile(r"\s*(?:(?:<!--(?s:.*?)-->|<[?!][^<>]*>)\s*)*+<(?:\w+:)?(?P<tag>\w+)[\s>]")
_KIND_OF_ROOT = {"tmx": "tmx", "xliff": "xliff", "cesalign": "xces"} | dict.fromkeys(
    ["srcset", "refset", "tstset", "mteval"], "wmt-sgml"
)
KIND_OF_SUFFIX = (
    {kind: kind for kind in (*MEMORIES, *GRIDS)}
    | dict.fromkeys(["xlf", "sdlxliff", "mqxliff", "mxliff"], "xliff")
    | {"ndjson": "jsonl", "json": "jsonl", "xml": "document"}
)
# A first line alone may be a system's error, so a second must follow unless the file ends.
_JSON_LINES = re.compile(r'\s*\{\s*"[^"\n]*"\s*:.*\}[ \t\r]*+(?:\n\s*+\{|\s*+\Z)')
_JSON_DOCUMENT = re.compile(r'\s*(?:\[\s*\{|\{[ \r]*\n)\s*"[^"\n]*"\s*:')


@dataclass(frozen=True)
class Opened:
    file: File
    name: str
    kind: str
    blocks: Iterator[bytes]

    def memory_pairs(self, languages: Languages) -> Iterator[Pair]:
        read = tmx_pairs if self.kind == "tmx" else xliff_pairs
        return read(self.blocks, self.name, languages)

    def grid(
        self, language: str | None, named: Collection[str], options: TableOptions | None
    ) -> Grid:
        """Read as rows and columns. The target's `language` and `named` help to find a header."""
        if self.kind == "parquet":
            return parquet_grid(self.file, self.blocks, self.name)
        if self.kind == "jsonl":
            return json_grid(self.blocks, self.name, language, named, options)
        lines = split_lines(self.blocks, self.name)
        return delimited_grid(lines, self.name, language, named, options, is_csv=self.kind == "csv")


def open_file(file: File, default: str = "text") -> Opened:
    """Start to read a file. It is of the `default` kind unless its content or its name tells."""
    name = name_of_file(file)
    if isinstance(file, Path) and file != STANDARD_STREAM and file.is_dir():
        return Opened(file, name, "archive", iter(()))
    blocks = read_file(file)
    start = next(blocks, b"")
    suffix = Path(name.removesuffix(compression_suffix(name))).suffix[1:].lower()
    kind = _kind_of_content(start, suffix) or KIND_OF_SUFFIX.get(suffix, default)
    if kind == "archive" and isinstance(file, Member):
        raise FactorizeError(f"{name}: this is an archive in an archive. Unpack the outer one.")
    return Opened(file, name, kind, chain([start], blocks))


def _kind_of_content(start: bytes, suffix: str) -> str | None:
    if starts_archive(start):
        return "archive"
    if start.startswith(b"PAR1\x15"):  # the mark, and the first byte of a page or of the footer
        return "parquet"
    # Without its zero bytes, the markup of UTF-16 reads like that of UTF-8.
    text = start.replace(b"\0", b"").decode(errors="ignore").removeprefix("\ufeff")
    if _JSON_LINES.match(text) or _JSON_DOCUMENT.match(text):
        return "jsonl"
    root = opening["tag"].lower() if (opening := _ROOT.match(text[:4096])) else ""
    if root in _KIND_OF_ROOT:
        return _KIND_OF_ROOT[root]
    if root and suffix in ("sgm", "sgml"):
        return "wmt-sgml"
    if root == "dataset" and "<seg" in text:
        return "wmt-xml"
    is_markup = root == "html" or (root and text.startswith("<?xml "))
    return "page" if is_markup and suffix != "xml" else None
