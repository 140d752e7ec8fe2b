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
from factorize.formats.files import writing_to
from factorize.formats.grid import MAX_COLUMNS, Grid, Row
from factorize.formats.lines import BLOCK_BYTES, MAX_LINE_BYTES, check_expansion
from factorize.formats.records import cell_of

_BATCH_ROWS = 256
_BATCH_BYTES = 1_000_000_000
_CHARACTERS_SAMPLED = 1000  # of each cell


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
        # Columns go by their places, since a name may be repeated or hold a dot.
        strings = [
            (place, column)
            for place, column in enumerate(table.schema)
            if column.logical_type.type == "STRING"
        ]
        places = [place for place, column in strings if not column.max_repetition_level]
        lists = {each.path.partition(".")[0] for _, each in strings if each.max_repetition_level}
        if not places:
            raise FactorizeError(f"{name}: none of its columns holds one text a row.")
        headings = [table.schema.column(place).path for place in places]
        dictionaries = parquet.ParquetFile(
            stream, buffer_size=BLOCK_BYTES, pre_buffer=False, read_dictionary=places
        )

    def texts(place: int) -> Iterator[str | None]:
        with _naming_faults(name):
            for group in groups:
                chunk = stored.row_group(group).column(place)
                if any("DICTIONARY" in encoding for encoding in chunk.encodings):
                    _refuse_long_repeats(_arrays(dictionaries, group, place, 1), name)
                for array in _arrays(table, group, place, _batch_rows(chunk)):
                    yield from array.to_pylist()

    def read(columns: Sequence[int]) -> Iterator[Row]:
        characters = 0
        with stream, _naming_faults(name):
            rows = zip(*(texts(places[column]) for column in columns), strict=True)
            for number, values in enumerate(rows, 1):
                length = sum(map(len, filter(None, values)))
                if length > MAX_LINE_BYTES:
                    raise _too_long(f"{name}:{number}")
                characters += length + len(values)
                check_expansion(name, compressed=size, expanded=characters)
                yield Row(number, list(map(cell_of, values)))

    starts = [
        [(text or "")[:_CHARACTERS_SAMPLED] for text in islice(texts(place), _BATCH_ROWS)]
        for place in places[:MAX_COLUMNS]
    ]
    return Grid(name, headings, list(map(list, zip(*starts, strict=False))), read, sorted(lists))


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


def _batch_rows(chunk: Any) -> int:
    """In one delta encoding, each row may repeat all that the column stores, so read fewer."""
    if "DELTA_BYTE_ARRAY" not in chunk.encodings:
        return _BATCH_ROWS
    return max(1, min(_BATCH_ROWS, _BATCH_BYTES // max(1, chunk.total_uncompressed_size)))


def _arrays(file: Any, group: int, place: int, rows: int) -> Iterator[Any]:
    """Read one column of a row group in batches, and take it out of any struct around it."""
    # `file.iter_batches` takes only names.
    for batch in file.reader.iter_batches(rows, [group], [place], use_threads=False):
        array = batch.column(0)
        while array.type.num_fields:
            (array,) = array.flatten()
        yield array


def _refuse_long_repeats(dictionary_arrays: Iterator[Any], name: str) -> None:
    """A text that is stored once is copied into each row of a batch, so look at it beforehand."""
    from pyarrow import compute, large_string

    for array in islice(dictionary_arrays, 1):
        texts = getattr(array, "dictionary", array)
        longest = compute.max(compute.binary_length(texts.cast(large_string()))).as_py()
        if (longest or 0) > MAX_LINE_BYTES:
            raise _too_long(name)


def _too_long(where: str) -> FactorizeError:
    return FactorizeError(
        f"{where}: a row is longer than the limit of {MAX_LINE_BYTES:,} bytes. "
        "Split it into sentences."
    )
