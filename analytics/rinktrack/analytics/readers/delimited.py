"""Vendors' CSV files: many at once and typed as they are parsed, or else the careful way."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

import polars as pl

from rinktrack.analytics.readers.inputs import InputFile
from rinktrack.core import cells
from rinktrack.core.cells import Header, column_name
from rinktrack.core.errors import InputError
from rinktrack.core.files import tidy_text

__all__ = ["Header", "column_name", "possible_headers", "read_columns"]

_MARK, _TAIL_BYTES = -7_654_321, 8192
_EMPTY = ["", "nan", "NaN", *cells.MISSING]


def possible_headers(file: InputFile) -> Iterable[Header]:
    return cells.possible_headers(tidy_text(file.head, file.name, "replace"))


def read_columns(
    files: Sequence[InputFile],
    header: Header,
    text: Iterable[str],
    numbers: Iterable[str],
    errors: str = "strict",
) -> pl.DataFrame:
    """Read files that share a header as one table. Columns that they lack are null.

    `copy` is the file's place in `files`. One parse of many files is far quicker than many parses.
    `errors` is what becomes of bytes that are not UTF-8, as in `bytes.decode`.
    """
    kinds = dict.fromkeys(text, pl.String()) | dict.fromkeys(numbers, pl.Float64())
    present = {name: kinds[name] for name in header.names if name in kinds}
    data = _joined(files, header, errors)
    table = _parse_clean(data, header, present)
    if table is None:
        table = _parse_untidy(data, header, present, files[0])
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


def _joined(files: Sequence[InputFile], header: Header, errors: str) -> bytes:
    """Put a row of marks in place of each title and header. A last line that was cut short goes."""
    separator = header.separator.encode()
    marks = separator.join([str(_MARK).encode()] * len(header.names)) + b"\n"
    pieces: list[bytes | memoryview] = []
    for file in files:
        data = tidy_text(file.data, file.name, errors)
        start, last = header.rows_start(data), data.rfind(b"\n") + 1
        pieces += [marks, memoryview(data)[start:last]]
        tail = data[max(start, last) :]
        if tail.count(separator) + 1 >= len(header.names) and tail.count(b'"') % 2 == 0:
            pieces.append(tail + b"\n")
    return b"".join(pieces)


def _parse_clean(
    data: bytes, header: Header, kinds: Mapping[str, pl.DataType]
) -> pl.DataFrame | None:
    """Return None for a file that polars cannot read as it stands."""
    every = [
        name if name in kinds and header.names.index(name) == place else f"unused {place}"
        for place, name in enumerate(header.names)
    ]
    last_row = data[-_TAIL_BYTES:].rstrip().rpartition(b"\n")[2].decode(errors="replace")
    has_footer = re.match(cells.NOT_DATA, last_row.split(header.separator)[0])
    if not has_footer and f"{header.separator} ".encode() not in header.line:
        with suppress(pl.exceptions.PolarsError):
            rows = pl.scan_csv(
                data,
                has_header=False,
                separator=header.separator,
                schema={name: kinds.get(name, pl.String()) for name in every},
                null_values=_EMPTY,
            )
            text = pl.col(pl.String)
            trimmed = rows.select(list(kinds)).with_columns(text.str.strip_chars())
            return trimmed.with_columns(pl.when(text != "").then(text)).collect()
    return None


def _parse_untidy(
    data: bytes, header: Header, kinds: Mapping[str, pl.DataType], file: InputFile
) -> pl.DataFrame:
    rows = cells.data_rows(data, header, file.name)
    table = pl.DataFrame({name: rows[:, header.names.index(name)] for name in kinds})
    table = table.select(pl.when(~pl.all().is_in(_EMPTY)).then(pl.all()))
    numeric = table.select(name for name, kind in kinds.items() if kind.is_float())
    # Rows are counted from after the first mark.
    numbers = cells.number_columns(numeric.slice(1), header.separator, file.name)
    return table.with_columns(pl.concat([numeric.head(1).cast(pl.Float64), numbers]))
