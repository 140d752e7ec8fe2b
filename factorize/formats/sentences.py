"""The one reader of the sentences that users give, in whichever format they have them."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress
from pathlib import Path
from typing import NamedTuple

from factorize.errors import FactorizeError
from factorize.formats import wmt
from factorize.formats.archives import (
    File,
    Member,
    in_language,
    list_members,
    name_of_file,
    some_names,
)
from factorize.formats.columns import output_column, sentence_column
from factorize.formats.documents import read_document, read_documents
from factorize.formats.languages import base_language
from factorize.formats.lines import (
    name_of,
    require_one_stdin,
    require_same_length,
    split_lines,
    zip_aligned,
)
from factorize.formats.memories import Languages
from factorize.formats.opening import GRIDS, MEMORIES, Opened, open_file
from factorize.formats.row_languages import language_column
from factorize.formats.table_options import TableOptions, TableReading
from factorize.formats.units import report_flaws
from factorize.formats.wmt import Role
from factorize.options import Warn

# The sides that a WMT file holds for a role, or the sentences of any other file.
_Sentences = list[wmt.WmtSide] | Iterator[str]


class Version(NamedTuple):
    author: str  # the system or the translator, if a WMT file names one
    lines: list[str]


@dataclass(frozen=True)
class Texts:
    """Line-aligned files, read whole. All but the first two fields come from WMT's files."""

    of_file: list[list[Version]]
    columns: list[str]  # the column or field read from each file, or "" if it has none
    domains: list[str] | None  # of each line
    source: list[str] | None  # the English, whether or not a file was given as the source
    kept: list[bool]  # for each segment of the whole test set


@dataclass(frozen=True)
class _Request:
    """What is wanted from a file."""

    role: Role
    target_language: str | None
    warn: Warn
    tables: TableReading
    field: str | None = None
    fallback_field: str | None = None  # read only if the file does not say which has the role
    warn_of_flaws: Warn | None = None  # without it, a flawed unit is refused
    system: str = ""  # its name, which may head a column
    holds_systems: bool = False  # whether systems' outputs are read from this file

    @property
    def language(self) -> str | None:
        return "en" if self.role == "source" else self.target_language


def read_sentences(
    path: Path,
    role: Role = "source",
    *,
    language: str | None = None,
    field: str | None = None,
    tables: TableReading | None = None,
    warn: Warn | None = None,
    xml: bool = False,
    keep_markup: bool = False,
) -> Iterator[str]:
    """Read the sentences of one language from a file of any format. `-` is stdin.

    `role`, the target's `language` and `field` choose among the sides that a file holds. A flawed
    document or unit is dropped if there is a `warn` to name it, and refused if not. `xml` says
    that a file is XML whatever its name, and `keep_markup` that other HTML or XML is text.
    """
    request = _Request(
        role, language, warn or _ignore, tables or TableReading(), field, warn_of_flaws=warn
    )
    opened = open_file(path, "document" if xml else "tsv" if field else "text")
    if keep_markup and opened.kind == "page":
        opened = replace(opened, kind="text")
    found = _read(opened, request)
    if isinstance(found, list):
        segments = wmt.only_side(found, request.warn).segments
        yield from (text for text in segments.values() if text is not None)
    else:
        yield from found


def read_parallel(
    files: Sequence[tuple[Path, Role]],
    *,
    language: str | None = None,
    field: str | None = None,
    tables: TableReading | None = None,
    warn: Warn | None = None,
) -> Iterator[tuple[str, ...]]:
    """Read several files as `read_sentences` does, and give a row for each sentence.

    A flawed document is refused, since dropping it from one file would mispair the rest.
    """
    return zip_aligned(*named_lines(files, language, field, warn, tables))


def named_lines(
    files: Sequence[tuple[File, Role]],
    language: str | None,
    field: str | None,
    warn: Warn | None,
    tables: TableReading | None = None,
) -> list[tuple[str, Iterable[str]]]:
    """Give each file's name and sentences. They are streamed, unless a WMT file leaves some out."""
    warn = warn or _ignore
    found = _read_each(files, _requests(files, language, field, tables or TableReading(), warn))
    found = [[wmt.only_side(each, warn)] if isinstance(each, list) else each for each in found]
    matched = wmt.Matched([each[0] for each in found if isinstance(each, list)], warn)
    texts: list[tuple[str, Iterable[str]]] = []
    for (file, _), each in zip(files, found, strict=True):
        if isinstance(each, list) or not all(matched.kept):
            texts.append((name_of_file(file), _versions(each, matched)[0].lines))
        else:
            texts.append((name_of_file(file), each))
    return texts


def read_texts(
    files: Sequence[tuple[Path, Role]],
    *,
    language: str | None = None,
    field: str | None = None,
    systems: Sequence[str] = (),
    table_options: TableOptions | None = None,
    warn: Warn | None = None,
) -> Texts:
    """Read what `read_parallel` does, but with every system and reference of a WMT file.

    `systems` has for each file the name of its system, or "". It picks the column of that name.
    """
    warn = warn or _ignore
    # One file may be given several times, so each request notes its own column.
    requests = [
        replace(request, system=system, tables=TableReading(table_options))
        for request, system in zip(
            _requests(files, language, field, TableReading(), warn),
            systems or [""] * len(files),
            strict=True,
        )
    ]
    found = _read_each(files, requests)
    matched = wmt.Matched([side for each in found if isinstance(each, list) for side in each], warn)
    names = [name_of(path) for path, _ in files]
    of_file = [_versions(each, matched) for each in found]
    require_same_length(zip(names, (len(versions[0].lines) for versions in of_file), strict=True))
    columns = ["".join(chain(*request.tables.columns.values())) for request in requests]
    return Texts(of_file, columns, matched.domains(), matched.english(), matched.kept)


def _ignore(message: str) -> None:
    pass


def _versions(found: _Sentences, matched: wmt.Matched) -> list[Version]:
    if isinstance(found, list):
        return [Version(side.author, matched.lines_of(side)) for side in found]
    lines = list(found)
    # A system may have translated the whole source, or only what is scored.
    is_whole = len(lines) == len(matched.kept)
    return [Version("", list(compress(lines, matched.kept)) if is_whole else lines)]


def _requests(
    files: Sequence[tuple[File, Role]],
    language: str | None,
    field: str | None,
    tables: TableReading,
    warn: Warn,
) -> list[_Request]:
    """Say what is wanted from each file. `field` names the translations, and others if need be."""
    require_one_stdin([file for file, _ in files])
    paths = [os.path.realpath(str(file)) for file, _ in files]
    of_systems = {
        path for (_, role), path in zip(files, paths, strict=True) if role == "translation"
    }
    requests = []
    for (_, role), path in zip(files, paths, strict=True):
        request = _Request(role, language, warn, tables, holds_systems=path in of_systems)
        if role == "translation":
            request = replace(request, field=field)
        elif paths.count(path) == 1:  # or a translation could be taken for its own reference
            request = replace(request, fallback_field=field)
        requests.append(request)
    return requests


def _read_each(files: Sequence[tuple[File, Role]], requests: list[_Request]) -> list[_Sentences]:
    """Start to read each file."""
    return [_read(open_file(file), each) for (file, _), each in zip(files, requests, strict=True)]


def _read(opened: Opened, request: _Request) -> _Sentences:
    name, blocks = opened.name, opened.blocks
    if opened.kind == "archive":
        assert isinstance(opened.file, Path)
        return _read_archive(opened.file, request)
    if opened.kind == "wmt-sgml":
        return wmt.read_sgml(blocks, name, request.role)
    if opened.kind == "wmt-xml":
        return wmt.read_xml(blocks, name, request.role, request.language, request.warn)
    if opened.kind == "xces":
        raise FactorizeError(
            f"{name}: this is an alignment, which holds no text. Give it to `prepare --corpus`."
        )
    if opened.kind in ("document", "page"):
        return read_document(blocks, name)
    if opened.kind in MEMORIES:
        return _side_of_memory(opened, request)
    if opened.kind in GRIDS:
        return _column_of_grid(opened, request)
    return split_lines(blocks, name)


def _side_of_memory(opened: Opened, request: _Request) -> Iterator[str]:
    """Give a line for each unit, so that the two sides of one file stay aligned.

    The line of a translation that is withheld is empty.
    """
    language = request.language or ""
    languages = Languages((language, language), with_drafts=request.role == "translation")
    units = opened.memory_pairs(languages)
    withheld = 0
    for pair in report_flaws(units, opened.name, "units", request.warn_of_flaws):
        withheld += pair.withheld is not None
        if not pair.flaw:
            yield pair.source or ""
    languages.require_a_pair(opened.name)
    if withheld:
        request.warn(
            f"{opened.name}: translations that are unconfirmed, or whose markup cannot be read, "
            f"count as empty lines. It has {withheld:,}, the first at {languages.first_withheld}"
        )


def _column_of_grid(opened: Opened, request: _Request) -> Iterator[str]:
    """Give a line for each row. A flawed one is refused, as the output must match the rows."""
    requested = (request.field, request.fallback_field, request.system)
    named = [name for name in requested if name and not name.isdecimal()]
    grid = opened.grid(request.target_language, named, request.tables.options)
    if grid.is_empty:
        return
    if request.role == "translation":
        column = output_column(grid, request.language, request.system, request.field)
    else:
        column = sentence_column(
            grid,
            request.role,
            request.language,
            request.field,
            fallback_field=request.fallback_field,
            holds_systems=request.holds_systems,
        )
    request.tables.note_column(grid.name, grid.title(column))
    stated = language_column(grid, column, is_source=request.role == "source")
    first_code = ""
    for row in grid.read([column, stated.column] if stated else [column]):
        if row.flaw:
            raise FactorizeError(f"{grid.name}:{row.line}: {row.flaw}")
        if stated and row.cells and (code := stated.code_in(row.cells[1] or "")):
            first_code = first_code or code
            if base_language(code) != base_language(first_code):
                raise FactorizeError(
                    f"{grid.name}:{row.line}: the column {grid.title(stated.column)} says that "
                    f"this text is in {code}, and an earlier one in {first_code}. Give a file "
                    "with the rows of one language pair."
                )
        if row.cells:
            yield row.cells[0] or ""
        elif len(grid.headings) == 1:  # the empty cell of a lone column is an empty sentence
            yield ""


def _read_archive(path: Path, request: _Request) -> _Sentences:
    members = _members_to_read(path, request.language, request.warn)
    if len(members) == 1:
        return _read(open_file(members[0]), request)
    return read_documents(members, name_of(path), request.warn_of_flaws)


def _members_to_read(path: Path, language: str | None, warn: Warn) -> list[Member]:
    """Choose the one text that an archive or a folder holds in a language, or its XML documents."""
    members = list_members(path)
    texts = in_language(members, language) if language else []
    documents = [member for member in members if member.suffix == "xml"]
    if len(members) == 1:
        return members
    # One XML file beside the texts is their alignment, as in OPUS' Moses download.
    if len(texts) == 1 and len(documents) <= 1:
        return texts
    if len(texts) >= len(documents):
        raise FactorizeError(
            f"{name_of(path)}: expected XML documents or one text, but it holds "
            f"{some_names(texts or members)}. Name the file to read, unpacked."
        )
    # MultiUN and OPUS keep each language in a folder named after it, and OPUS has each document
    # in raw/ and again, tokenised, in xml/.
    chosen = documents
    for folder in language, "raw":
        chosen = [member for member in chosen if f"/{folder}/" in f"/{member.name}"] or chosen
    if len(chosen) < len(documents):
        warn(
            f"{name_of(path)}: only {len(chosen):,} of its {len(documents):,} XML files are read, "
            f"starting with {chosen[0].name}. The others are in another language, or tokenised."
        )
    return chosen
