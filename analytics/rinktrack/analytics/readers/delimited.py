"""Vendors' CSV files, as published or as a spreadsheet saved them again."""

import csv
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import polars as pl

from rinktrack.analytics.readers.inputs import InputFile
from rinktrack.core.errors import InputError

_TITLE_LINES = 12
_EMPTY = ["", "NA", "n/a", "nan", "NaN"]


@dataclass(frozen=True)
class Header:
    line: bytes
    separator: str
    names: tuple[str, ...]  # in lower case, with "_" for anything but letters and digits


def column_name(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", text.lower()).strip("_")


def possible_headers(file: InputFile) -> Iterable[Header]:
    lines = file.head.removeprefix(b"\xef\xbb\xbf").split(b"\n", _TITLE_LINES)
    return map(_split, lines[:_TITLE_LINES])


@lru_cache(maxsize=64)
def _split(line: bytes) -> Header:
    text = line.decode(errors="replace").replace("\r", "")
    separator = max(",;\t", key=text.count)
    cells = next(csv.reader([text], delimiter=separator), [])
    return Header(line.rstrip(b"\r"), separator, tuple(map(column_name, cells)))


def read_columns(
    files: Sequence[InputFile], header: Header, text: Iterable[str], numbers: Iterable[str]
) -> pl.DataFrame:
    """Read files that share a header as one table. Columns that they lack are null.

    `copy` is the file's place in `files`. One parse of many files is far quicker than many parses.
    """
    text, numbers = list(text), list(numbers)
    places = {header.names.index(name): name for name in (*text, *numbers) if name in header.names}
    data = b"".join(piece for file in files for piece in _from_header(file, header))
    if b"\r\r" in data[: len(header.line) + 2]:
        data = data.replace(b"\r", b"")
    try:
        table = pl.read_csv(
            data,
            has_header=False,
            separator=header.separator,
            columns=sorted(places),
            infer_schema=False,
            null_values=_EMPTY,
            encoding="utf8-lossy",
        )
    except pl.exceptions.PolarsError as error:
        raise InputError(f"{files[0].name}: broken CSV: {str(error).splitlines()[0]}") from error
    table.columns = [places[place] for place in sorted(places)]
    # Each file still starts with its header, as do the parts of one that `cat` joined.
    is_header = table[table.columns[0]].eq_missing(table[0, 0])
    copy = is_header.cum_sum().cast(pl.Int64) - 1
    if len(files) > 1 and copy[-1] != len(files) - 1:
        raise InputError(f"{files[0].name}: cannot be read together with other files")
    is_filled = pl.any_horizontal(pl.col(table.columns).is_not_null())
    table = table.with_columns(copy=copy.clip(0, len(files) - 1)).filter(~is_header & is_filled)
    if table.is_empty():
        raise InputError(f"{files[0].name}: has a header but no rows")
    table = table.with_columns(
        pl.lit(None, pl.String).alias(n) for n in {*text, *numbers} - {*places.values()}
    )
    typed = table.with_columns(pl.col(numbers).cast(pl.Float64, strict=False))
    untidy = [name for name in numbers if typed[name].null_count() > table[name].null_count()]
    return typed.with_columns(_tidy_numbers(table[name], files[0]) for name in untidy)


def _from_header(file: InputFile, header: Header) -> list[bytes | memoryview]:
    """Leave out a title, and a last line that was cut short."""
    data = file.data
    start, last = data.index(header.line), data.rfind(b"\n") + 1
    tail = data[last:]
    is_whole = tail.count(header.separator.encode()) + 1 >= len(header.names)
    rest = [tail + b"\n"] if is_whole and tail.count(b'"') % 2 == 0 else []
    return [memoryview(data)[start:last], *rest]


def _tidy_numbers(column: pl.Series, file: InputFile) -> pl.Series:
    tidy = column.str.strip_chars().str.replace(",", ".", literal=True)
    typed = tidy.cast(pl.Float64, strict=False)
    for row in (typed.is_null() & ~tidy.is_in(_EMPTY)).arg_true().head(1):
        raise InputError(
            f"{file.name}, data row {row + 1}: {column.name} '{column[row]}' is not a number"
        )
    return typed
