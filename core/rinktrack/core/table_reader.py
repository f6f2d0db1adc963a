"""Reading tables with named columns, as programs and spreadsheets save them."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import polars as pl

from rinktrack.core.errors import InputError
from rinktrack.core.files import read_text
from rinktrack.core.tables import check_table_suffix


def read_table(
    path: Path, schema: Mapping[str, pl.DataType], required: Iterable[str] | None = None
) -> pl.DataFrame:
    """Read Parquet or CSV, and give the columns that `schema` names their types.

    The `required` columns, by default all of the schema's, must be there and be filled.
    """
    check_table_suffix(path)
    required = list(schema if required is None else required)
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    try:
        is_parquet = path.suffix.lower() == ".parquet"
        table = pl.read_parquet(path, glob=False) if is_parquet else _read_csv(path, required)
        if missing := [name for name in required if name not in table.columns]:
            raise InputError(f"{path}: lacks the columns {', '.join(missing)}")
        return table.with_columns(
            _typed(table[name], kind, name in required, path)
            for name, kind in schema.items()
            if name in table.columns
        )
    except pl.exceptions.PolarsError as error:
        raise InputError(f"{path}: {str(error).splitlines()[0]}") from error


def header_line(text: str, names: Iterable[str]) -> re.Match[str] | None:
    """Find the line near the top of a text that holds all these column names."""
    each = "".join(rf"(?=.*\b{name.replace('_', '[ _]')}\b)" for name in names)
    return re.search(f"^{each}.*", text[:4096], re.MULTILINE | re.IGNORECASE)


def _typed(column: pl.Series, kind: pl.DataType, is_required: bool, path: Path) -> pl.Series:
    typed = column.cast(kind, strict=False)
    faulty = typed.is_null() & (column.is_not_null() | is_required)
    if kind.is_integer() and column.dtype.is_float():
        faulty |= (typed != column).fill_null(False)
    for row in faulty.arg_true().head(1):
        wanted = "a whole number" if kind.is_integer() else "a number"
        problem = "is empty" if column[row] is None else f"'{column[row]}' is not {wanted}"
        raise InputError(f"{path}, data row {row + 1}: {column.name} {problem}")
    return typed


def _read_csv(path: Path, required: list[str]) -> pl.DataFrame:
    text = read_text(path)
    if not (header := header_line(text, required)):
        raise InputError(f"{path}: needs a header line with the columns {', '.join(required)}")
    separator = max(",;\t", key=header.group().count)
    rows = re.sub(r"^[ ,;\t]*(\n|\Z)", "", text[header.start() :], flags=re.MULTILINE)
    if " " in rows:
        # Spaces go from around each cell, but not from inside quoted text.
        padding = f'("[^"]*")| *({separator}|\n) *'
        rows = re.sub(padding, lambda found: found.group(1) or found.group(2), rows)
    table = pl.read_csv(
        rows.encode(),
        separator=separator,
        decimal_comma=separator != "," and bool(re.search(r"\d,\d", rows)),
        null_values="",
        infer_schema_length=None,
    )
    return table.rename(lambda name: name.strip().lower().replace(" ", "_"))
