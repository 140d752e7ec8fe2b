"""Parquet, read in small batches so that memory stays flat however large its row groups are."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from factorize.errors import FactorizeError, import_extra
from factorize.formats.archives import File
from factorize.formats.columns import Grid, Row
from factorize.formats.files import writing_to
from factorize.formats.lines import BLOCK_BYTES, MAX_LINE_BYTES, check_expansion
from factorize.formats.records import cell_of

_BATCH_ROWS = 256
_SAMPLED_ROWS = 100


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

    def rows(chosen: list[str], batch_rows: int) -> Iterator[tuple[Any, ...]]:
        read_bytes = 0
        with _naming_faults(name):
            for group in groups:
                _refuse_long_repeats(dictionaries, group, chosen, name)
                for batch in table.iter_batches(batch_rows, [group], chosen, use_threads=False):
                    read_bytes += batch.nbytes
                    check_expansion(name, compressed=size, expanded=read_bytes)
                    yield from zip(
                        *(each.to_pylist() for each in _arrays(batch, chosen)), strict=True
                    )

    def read(columns: Sequence[int]) -> Iterator[Row]:
        with stream:
            for number, values in enumerate(rows([headings[n] for n in columns], _BATCH_ROWS), 1):
                if any(value and len(value) > MAX_LINE_BYTES for value in values):
                    raise _too_long(f"{name}:{number}")
                yield Row(number, list(map(cell_of, values)))

    first_rows = zip(range(_SAMPLED_ROWS), rows(headings, _SAMPLED_ROWS), strict=False)
    return Grid(name, headings, [[each or "" for each in row] for _, row in first_rows], read)


def _seekable(file: File, blocks: Iterable[bytes]) -> IO[bytes]:
    """Parquet's index is at its end, so what comes from a pipe or an archive is copied first."""
    if isinstance(file, Path) and file.suffix == ".parquet" and file.is_file():
        return file.open("rb")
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
    from pyarrow.compute import binary_length, max

    for batch in dictionaries.iter_batches(1, [group], paths, use_threads=False):
        for array in _arrays(batch, paths):
            texts = getattr(array, "dictionary", array)
            if (max(binary_length(texts)).as_py() or 0) > MAX_LINE_BYTES:
                raise _too_long(name)
        return


def _too_long(where: str) -> FactorizeError:
    return FactorizeError(
        f"{where}: a text is longer than the limit of {MAX_LINE_BYTES:,} bytes. "
        "Split it into sentences."
    )
