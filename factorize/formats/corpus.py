"""The one reader of sentence pairs, in whichever format users have them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal

from factorize.errors import FactorizeError
from factorize.formats.archives import File, Member, in_language, list_members, some_names
from factorize.formats.columns import pair_columns
from factorize.formats.lines import name_of
from factorize.formats.memories import Languages
from factorize.formats.opening import GRIDS, KIND_OF_SUFFIX, MEMORIES, Opened, open_file
from factorize.formats.opus import xces_pairs
from factorize.formats.pairs import AlignedText, is_rereadable
from factorize.formats.recovery import WholeFileError
from factorize.formats.row_languages import language_column
from factorize.formats.table_options import TableReading
from factorize.formats.units import Pair, flawed, report_flaws
from factorize.options import Warn, option_name

Columns = Sequence[str | int] | None

_HELD_OUT = re.compile(r"(?<![a-z])(?:test|dev|devtest|valid|validation)(?![a-z])")


def read_pairs(
    path: Path,
    language: str,
    *,
    columns: Columns = None,
    kind: Literal["tsv", "tmx", "xces", "archive"] | None = None,
    documents: bool | Path = False,
    tables: TableReading | None = None,
    warn: Warn | None = None,
) -> Iterable[Pair]:
    """Read the pairs of English and `language` from a file, an archive or a folder.

    `columns` are the English one and the other, by name or from 1. `kind` serves if the file
    does not show its format. `documents` asks for the `.ids` file of line-aligned text, or names
    another. A flawed unit is counted if there is a `warn` to name it, and refused if not.
    """
    tables = tables or TableReading()
    opened = open_file(path, kind or "tsv")
    listed = [documents] if isinstance(documents, Path) else []
    if opened.kind == "wmt-xml" and is_rereadable(path):
        return AlignedText([path, path, *listed], language, warn)
    if opened.kind == "xces":
        links = xces_pairs(opened.blocks, path, ("en", language))
        return report_flaws(links, opened.name, "links", warn)
    if opened.kind != "archive":
        return _read_files([opened], opened.name, language, columns, tables, warn)

    members = list_members(path)
    is_moses = kind in (None, "archive") and in_language(members, language)
    files = [] if is_moses else _bilingual_files(path, members, kind)
    if not files and len(members) != 1:
        sides: list[File] = [*_moses_sides(path, members, language, documents is True), *listed]
        return AlignedText(sides, language, warn)
    default = "tmx" if kind == "tmx" else "tsv"
    parts = (open_file(member, default) for member in files or members)
    return _read_files(parts, opened.name, language, columns, tables, warn, several=len(files) > 1)


def _bilingual_files(path: Path, members: list[Member], kind: str | None) -> list[Member]:
    """Choose an archive's memories or tables. A .json beside them only describes them."""
    files = [m for m in members if KIND_OF_SUFFIX.get(m.suffix) in (*MEMORIES, *GRIDS)]
    files = [member for member in files if member.suffix != "json"] or files
    files = [member for member in files if member.suffix == kind] or files
    held_out = [member for member in files if _HELD_OUT.search(member.name.lower())]
    if held_out and any("train" in member.name.lower() for member in set(files) - set(held_out)):
        raise FactorizeError(
            f"{name_of(path)}: it holds test sets beside its training data "
            f"({some_names(held_out)}). Name the files to read, unpacked."
        )
    return files


def _moses_sides(path: Path, members: list[Member], language: str, with_ids: bool) -> list[Member]:
    """Find the `.en`, the `.fr` and perhaps the `.ids` file among an archive's members."""
    target = _only_member(path, members, language)
    # WMT's archives hold several language pairs, each with its own English side.
    namesakes = [member for member in members if _stem(member) == _stem(target)]
    return [
        _only_member(path, in_language(namesakes, suffix) or members, suffix)
        for suffix in ("en", language, *(["ids"] if with_ids else []))
    ]


def _stem(member: Member) -> str:
    return member.plain_name.rpartition(".")[0]


def _only_member(path: Path, members: list[Member], suffix: str) -> Member:
    found = in_language(members, suffix)
    if len(found) == 1:
        return found[0]
    if found:
        remedy = f"Unpack it, and give {option_name('--source')} and {option_name('--target')}."
    elif suffix == "ids":
        remedy = f"Name the documents with {option_name('--documents')}."
    else:
        remedy = (
            f"Download the format that OPUS calls Moses, and check {option_name('--language')}."
        )
    raise FactorizeError(
        f"{name_of(path)}: expected one file that ends in .{suffix}, but it holds "
        f"{some_names(found or members)}. {remedy}"
    )


def _read_files(
    files: Iterable[Opened],
    name: str,
    language: str,
    columns: Columns,
    tables: TableReading,
    warn: Warn | None,
    *,
    several: bool = False,
) -> Iterator[Pair]:
    """Read files in turn. A pair from one of `several` has that file as its document."""
    languages = Languages(("en", language))

    def pairs() -> Iterator[Pair]:
        for opened in files:
            if opened.kind in GRIDS:
                found = _grid_pairs(opened, languages, columns, tables)
            elif opened.kind in MEMORIES:
                found = opened.memory_pairs(languages)
                found = _until_fault(found) if several else found
            else:
                raise _one_language(opened)
            if several:
                document = opened.name.removeprefix(f"{name}/")
                found = (pair._replace(document=document) for pair in found)
            yield from found

    yield from report_flaws(pairs(), name, "units", warn)
    languages.require_a_pair(name)


def _until_fault(pairs: Iterator[Pair]) -> Iterator[Pair]:
    """Count a damaged memory as one flaw, so that it does not stop the others of its archive."""
    try:
        yield from pairs
    except WholeFileError:
        raise
    except FactorizeError as error:
        yield flawed(1, f"{error} The rest of this file is left out.")


def _grid_pairs(
    opened: Opened, languages: Languages, columns: Columns, tables: TableReading
) -> Iterator[Pair]:
    language = languages.wanted[1]
    named = [str(each) for each in columns or () if not str(each).isdecimal()]
    grid = opened.grid(language, named, tables.options)
    if grid.is_empty:
        languages.note_file_without_codes()
        return
    texts = pair_columns(grid, language, columns)
    for column in texts:
        tables.note_column(grid.name, grid.title(column))
    found = (language_column(grid, each, is_source=not side) for side, each in enumerate(texts))
    language_columns = {side: each for side, each in enumerate(found) if each}
    if not language_columns:
        languages.note_file_without_codes()
    columns_read = [*texts, *(each.column for each in language_columns.values())]
    for line, cells, flaw in grid.read(columns_read):
        if flaw:
            yield flawed(line, f"{grid.name}:{line}: {flaw}")
        elif not cells:
            yield Pair(line, "", "")
        elif not language_columns:
            yield Pair(line, cells[0], cells[1])
        else:  # such an export mixes directions and languages
            codes = list(languages.wanted)
            for (side, stated), cell in zip(language_columns.items(), cells[2:], strict=True):
                codes[side] = stated.code_in(cell or "") or codes[side]
            yield languages.pair(line, {code: cells[n] or "" for n, code in enumerate(codes)})


def _one_language(opened: Opened) -> FactorizeError:
    return FactorizeError(
        f"{opened.name}: this holds no sentence pairs that can be read. Give the text of each "
        f"language to {option_name('--source')} and {option_name('--target')}."
    )
