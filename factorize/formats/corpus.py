"""The one reader of sentence pairs, in whichever format users have them."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal

from factorize.errors import FactorizeError
from factorize.formats.archives import File, in_language, list_members
from factorize.formats.columns import pair_columns
from factorize.formats.memories import Languages
from factorize.formats.opening import GRIDS, MEMORIES, Opened, bilingual_files, open_file
from factorize.formats.opus import xces_pairs
from factorize.formats.pairs import AlignedText, is_rereadable, moses_sides
from factorize.formats.units import FlawedPair, Pair, report_flaws
from factorize.options import Warn, option_name

Columns = Sequence[str | int] | None


def read_pairs(
    path: Path,
    language: str,
    *,
    columns: Columns = None,
    kind: Literal["tsv", "tmx", "xces", "archive"] | None = None,
    documents: bool | Path = False,
    warn: Warn | None = None,
) -> Iterable[Pair]:
    """Read the pairs of English and `language` from a file, an archive or a folder.

    `columns` are the English one and the other, by name or from 1. `kind` serves if the file
    does not show its format. `documents` asks for the `.ids` file of line-aligned text, or names
    another. A flawed unit is counted if there is a `warn` to name it, and refused if not.
    """
    opened = open_file(path, kind or "tsv")
    listed = [documents] if isinstance(documents, Path) else []
    if opened.kind == "wmt-xml" and is_rereadable(path):
        return AlignedText([path, path, *listed], language, warn)
    if opened.kind == "xces":
        links = xces_pairs(opened.blocks, path, ("en", language))
        return report_flaws(links, opened.name, "links", warn)
    if opened.kind != "archive":
        return _read_files([opened], opened.name, language, columns, warn)

    members = list_members(path)
    is_moses = kind in (None, "archive") and in_language(members, language)
    files = [] if is_moses else bilingual_files(path, members, kind)
    if not files and len(members) != 1:
        sides: list[File] = [*moses_sides(path, members, language, documents is True), *listed]
        return AlignedText(sides, language, warn)
    default = "tmx" if kind == "tmx" else "tsv"
    parts = (open_file(member, default) for member in files or members)
    return _read_files(parts, opened.name, language, columns, warn, several=len(files) > 1)


def _read_files(
    files: Iterable[Opened],
    name: str,
    language: str,
    columns: Columns,
    warn: Warn | None,
    *,
    several: bool = False,
) -> Iterator[Pair]:
    """Read files in turn. A pair from one of `several` has that file as its document."""
    languages = Languages(("en", language))
    only_memories = True

    def pairs() -> Iterator[Pair]:
        nonlocal only_memories
        for opened in files:
            if opened.kind in GRIDS:
                only_memories = False
                found = _grid_pairs(opened, language, columns)
            elif opened.kind in MEMORIES:
                found = opened.memory_pairs(languages)
                found = _until_fault(found) if several else found
            else:
                raise _one_language(opened)
            if several:
                document = opened.name.removeprefix(f"{name}/")
                found = (pair if pair.flaw else pair._replace(document=document) for pair in found)
            yield from found

    yield from report_flaws(pairs(), name, "units", warn)
    if only_memories:
        languages.require_a_pair(name)


def _until_fault(pairs: Iterator[Pair]) -> Iterator[Pair]:
    """Count a damaged memory as one flaw, so that it does not stop the others of its archive."""
    try:
        yield from pairs
    except FactorizeError as error:
        yield FlawedPair(1, f"{error} The rest of this file is left out.")


def _grid_pairs(opened: Opened, language: str, columns: Columns) -> Iterator[Pair]:
    grid = opened.grid(language, [str(each) for each in columns or () if not str(each).isdecimal()])
    if grid.is_empty:
        return
    for line, cells, flaw in grid.read(pair_columns(grid, language, columns)):
        if flaw:
            yield FlawedPair(line, f"{grid.name}:{line}: {flaw}")
        else:
            source, target = cells or ("", "")
            yield Pair(line, source, target)


def _one_language(opened: Opened) -> FactorizeError:
    return FactorizeError(
        f"{opened.name}: this holds no sentence pairs that can be read. Give the text of each "
        f"language to {option_name('--source')} and {option_name('--target')}."
    )
