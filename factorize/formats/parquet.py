"""Parquet, read in small batches so that memory stays flat however large its row groups are."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, Any

from factorize.errors import FactorizeError, import_extra
from factorize.formats.archives import File
from factorize.formats.columns import Grid, Row
from factorize.formats.files import writing_to
from factorize.formats.lines import BLOCK_BYTES, MAX_LINE_BYTES, check_expansion
from factorize.formats.records import cell_of

_BATCH_ROWS = 256


def parquet_grid(file: File, blocks: Iterable[bytes], name: str) -> Grid:
    """Offer the columns of text. One in a struct is named like `translation.en`."""
    parquet = import_extra("pyarrow.parquet", extra="parquet", needed_for="Reading Parquet")
    stream = _seekable(file, blocks)
    size = stream.seek(0, os.SEEK_END)
    with _naming_faults(name):
        # Without these options pyarrow holds a whole row group, which may be the whole file.
        table = parquet.ParquetFile(stream, buffer_size=BLOCK_BYTES, pre_buffer=False)
        stored = table.metadata
        groups = range(stored.num_row_groups)
        expanded = sum(stored.row_group(group).total_byte_size for group in groups)
        check_expansion(name, compressed=size, expanded=expanded)
        headings = [
            column.path
            for column in table.schema
            if column.logical_type.type == "STRING" and column.max_repetition_level == 0
        ]
        if not headings:
            raise FactorizeError(f"{name}: none of its columns holds one text a row.")
        dictionaries = parquet.ParquetFile(
            stream, buffer_size=BLOCK_BYTES, pre_buffer=False, read_dictionary=headings
        )

    def rows(chosen: list[str]) -> Iterator[tuple[str | None, ...]]:
        with _naming_faults(name):
            for group in groups:
                _refuse_long_repeats(dictionaries, group, chosen, name)
                for batch in table.iter_batches(_BATCH_ROWS, [group], chosen, use_threads=False):
                    yield from zip(*(a.to_pylist() for a in _arrays(batch, chosen)), strict=True)

    def read(columns: Sequence[int]) -> Iterator[Row]:
        characters = 0
        with stream:
            for number, values in enumerate(rows([headings[n] for n in columns]), 1):
                length = sum(map(len, filter(None, values)))
                if length > MAX_LINE_BYTES:
                    raise _too_long(f"{name}:{number}")
                characters += length + len(values)
                check_expansion(name, compressed=size, expanded=characters)
                yield Row(number, list(map(cell_of, values)))

    sample = [[value or "" for value in row] for row in islice(rows(headings), _BATCH_ROWS)]
    return Grid(name, headings, sample, read)


def _seekable(file: File, blocks: Iterable[bytes]) -> IO[bytes]:
    """Parquet's index is at its end, so what comes from a pipe or an archive is copied first."""
    path = file if isinstance(file, Path) else file.archive / file.name.lstrip("/")
    if path.suffix == ".parquet" and path.is_file():
        return path.open("rb")
    copy = tempfile.TemporaryFile()  # noqa: SIM115 (it is closed when its rows have been read)
    with writing_to(tempfile.gettempdir()):
        copy.writelines(blocks)
        copy.flush()
    return copy


@contextmanager
def _naming_faults(name: str) -> Iterator[None]:
    from pyarrow import ArrowException

    try:
        yield
    except (ArrowException, OSError, ValueError) as error:
        raise FactorizeError(
            f"{name}: this is not Parquet, or it is damaged or cut short ({str(error)[:200]}). "
            "Download it again. A clone of a repository needs `git lfs pull`."
        ) from error


def _arrays(batch: Any, paths: list[str]) -> list[Any]:
    from pyarrow import Table

    table = Table.from_batches([batch])
    while any(field.type.num_fields for field in table.schema):
        table = table.flatten()
    return [table[path].chunk(0) for path in paths]


def _refuse_long_repeats(dictionaries: Any, group: int, paths: list[str], name: str) -> None:
    """A text that is stored once is copied into each row of a batch, so look at it beforehand."""
    from pyarrow import compute, large_string

    for batch in dictionaries.iter_batches(1, [group], paths, use_threads=False):
        for array in _arrays(batch, paths):
            texts = getattr(array, "dictionary", array)
            longest = compute.max(compute.binary_length(texts.cast(large_string()))).as_py()
            if (longest or 0) > MAX_LINE_BYTES:
                raise _too_long(name)
        return


def _too_long(where: str) -> FactorizeError:
    return FactorizeError(
        f"{where}: a row is longer than the limit of {MAX_LINE_BYTES:,} bytes. "
        "Split it into sentences."
    )
