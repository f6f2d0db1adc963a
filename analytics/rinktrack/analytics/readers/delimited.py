"""Vendors' CSV files, as published or as a spreadsheet saved them again."""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import polars as pl

from rinktrack.analytics.readers.inputs import InputFile
from rinktrack.core.errors import InputError

_TITLE_LINES = 12
_MARK = -7_654_321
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
    kinds = dict.fromkeys(text, pl.String()) | dict.fromkeys(numbers, pl.Float64())
    places = sorted(header.names.index(name) for name in kinds if name in header.names)
    present = {header.names[place]: kinds[header.names[place]] for place in places}
    data = _joined(files, header)
    try:
        table = _parse(data, header, places, present)
    except pl.exceptions.PolarsError:
        table = _parse_untidy(data, header, places, present, files[0])
    marked = list(present)[-1]
    is_mark = table[marked].eq_missing(_MARK if present[marked].is_float() else str(_MARK))
    if is_mark.sum() != len(files):
        raise InputError(f"{files[0].name}: broken CSV: a quotation mark is not closed")
    is_filled = pl.any_horizontal(pl.col(present).is_not_null())
    table = table.with_columns(
        *(pl.lit(None, kind).alias(name) for name, kind in kinds.items() if name not in present),
        copy=is_mark.cum_sum().cast(pl.Int64) - 1,
    ).filter(~is_mark & is_filled)
    if table["copy"].n_unique() < len(files):
        raise InputError(f"{files[0].name}: has a header but no rows")
    return table


def _joined(files: Sequence[InputFile], header: Header) -> bytes:
    """Put a row of marks in place of each title and header. A last line that was cut short goes."""
    separator = header.separator.encode()
    marks = separator.join([str(_MARK).encode()] * len(header.names)) + b"\n"
    pieces: list[bytes | memoryview] = []
    for file in files:
        data = file.data.replace(b"\r", b"") if b"\r\r" in file.head else file.data
        start, last = data.find(b"\n", data.index(header.line)) + 1, data.rfind(b"\n") + 1
        pieces += [marks, memoryview(data)[start:last]]
        tail = data[last:]
        if last and tail.count(separator) + 1 >= len(header.names) and tail.count(b'"') % 2 == 0:
            pieces.append(tail + b"\n")
    return b"".join(pieces)


def _parse(
    data: bytes, header: Header, places: list[int], kinds: Mapping[str, pl.DataType]
) -> pl.DataFrame:
    every = [f"unused {place}" for place in range(len(header.names))]
    for place, name in zip(places, kinds, strict=True):
        every[place] = name
    return (
        pl.scan_csv(
            data,
            has_header=False,
            separator=header.separator,
            schema={name: kinds.get(name, pl.String()) for name in every},
            null_values=_EMPTY,
            encoding="utf8-lossy",
        )
        .select(list(kinds))
        .collect()
    )


def _parse_untidy(
    data: bytes,
    header: Header,
    places: list[int],
    kinds: Mapping[str, pl.DataType],
    file: InputFile,
) -> pl.DataFrame:
    """The slow way, for padded numbers, decimal commas and headers that `cat` has repeated."""
    try:
        table = _parse(
            data.replace(header.line, b""), header, places, dict.fromkeys(kinds, pl.String())
        )
    except pl.exceptions.PolarsError as error:
        raise InputError(f"{file.name}: broken CSV: {str(error).splitlines()[0]}") from error
    return table.with_columns(_tidy_numbers(table[n], file) for n in kinds if kinds[n].is_float())


def _tidy_numbers(column: pl.Series, file: InputFile) -> pl.Series:
    tidy = column.str.strip_chars().str.replace(",", ".", literal=True)
    typed = tidy.cast(pl.Float64, strict=False)
    for row in (typed.is_null() & ~tidy.is_in(_EMPTY)).arg_true().head(1):
        raise InputError(
            f"{file.name}, data row {row}: {column.name} '{column[row]}' is not a number"
        )
    return typed
