"""Reading tables with named columns: Parquet, delimited text and Excel workbooks."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path

import polars as pl

from rinktrack.core.cells import (
    Header,
    as_numbers,
    column_name,
    data_rows,
    number_columns,
    possible_headers,
)
from rinktrack.core.errors import InputError, warn
from rinktrack.core.files import read_bytes, tidy_text
from rinktrack.core.workbooks import is_workbook, sheets_as_csv

_OTHER_WORKBOOKS = (".xls", ".xlsb", ".ods", ".numbers")
_FLAGS = dict.fromkeys(("true", "yes", "1"), True) | dict.fromkeys(("false", "no", "0"), False)


def read_table(
    path: Path,
    schema: Mapping[str, pl.DataType],
    required: Iterable[str] | None = None,
    *,
    also_called: Mapping[str, Sequence[str]] | None = None,
    spell: Callable[[str], str] = column_name,
) -> pl.DataFrame:
    """Read a table, and give the columns that `schema` names their types.

    The `required` columns, by default all of the schema's, must be there and be filled.
    `spell` makes a name of each header, and `also_called` lists a column's other names.
    """
    required = list(schema if required is None else required)

    def names_of(headers: Iterable[str]) -> list[str]:
        names = list(map(spell, headers))
        for name, others in (also_called or {}).items():
            if found := next((other for other in (name, *others) if other in names), None):
                names = [name if own == found else own for own in names]
        return names

    try:
        if path.suffix.lower() == ".parquet":
            table, separator = pl.read_parquet(read_bytes(path)), ","
            names = names_of(table.columns)
        else:
            data, header = _locate(path, required, names_of)
            table = data_rows(data[header.rows_start(data) :], header, path)
            names, separator = names_of(header.cells), header.separator
        _check_names(names, list(schema), required, path)
        table.columns = _told_apart(names)
        if path.suffix.lower() != ".parquet":
            others = (column for column in table if column.name not in schema)
            table = table.with_columns(_inferred(column, separator) for column in others)
        return _typed(table, schema, required, separator, path)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise InputError(f"{path}: {str(error).splitlines()[0]}") from error


def read_sheets(path: Path) -> dict[str, bytes]:
    """Return each sheet of a workbook, or a text file as one sheet, as tidy delimited text."""
    if path.suffix.lower() in _OTHER_WORKBOOKS:
        raise InputError(f"{path}: this kind of workbook is not read; save it as .xlsx or .csv")
    data = read_bytes(path)
    is_excel = path.suffix.lower() == ".xlsx" or is_workbook(data)
    sheets = sheets_as_csv(data, path) if is_excel else {"": data}
    return {name: tidy_text(text, path) for name, text in sheets.items()} or {"": b""}


def read_only_sheet(path: Path) -> bytes:
    """For tables without a header, by which the right sheet could be told from the others."""
    first, *others = (sheets := read_sheets(path)).values()
    if others:
        raise InputError(f"{path}: has the sheets {', '.join(sheets)}; keep only the table's")
    return first


def top_names(path: Path) -> set[str]:
    """Return what could be the names of a file's columns, to tell one layout from another."""
    if path.suffix.lower() == ".parquet":
        return set(read_table(path, {}).columns)
    sheets = read_sheets(path).values()
    return {name for data in sheets for line in possible_headers(data) for name in line.names}


def _locate(
    path: Path, required: list[str], names_of: Callable[[Iterable[str]], list[str]]
) -> tuple[bytes, Header]:
    """Return the sheet and the line that hold most of the required names."""

    def likeness(header: Header) -> tuple[int, int]:
        names = set(names_of(header.cells)) - {""}
        return len(names.intersection(required)), min(len(names), 2)

    sheets = read_sheets(path)
    headers = {name: max(possible_headers(data), key=likeness) for name, data in sheets.items()}
    best = max(map(likeness, headers.values()))
    first, *others = fitting = [name for name in sheets if likeness(headers[name]) == best]
    if not best[1]:
        raise InputError(f"{path}: is empty; it needs a header line and rows")
    if others and best[0] == len(required):
        raise InputError(
            f"{path}: has a table on each of {', '.join(fitting)}; put it on one sheet"
        )
    return sheets[first], headers[first]


def _check_names(names: list[str], known: list[str], required: list[str], path: Path) -> None:
    for name in known:
        if names.count(name) > 1:
            raise InputError(f"{path}: has {names.count(name)} columns for '{name}'; keep one")
    unknown = [name for name in names if name not in known]
    if missing := [name for name in required if name not in names]:
        close = ((name, get_close_matches(name, unknown, 1)) for name in missing)
        hints = [f"; should '{found[0]}' be '{name}'?" for name, found in close if found]
        cure = hints[0] if hints else f"; its header line needs {', '.join(required)}"
        raise InputError(f"{path}: lacks the columns {', '.join(missing)}{cure}")
    absent = [name for name in known if name not in names]
    for name in unknown:
        for meant in get_close_matches(name, absent, 1, cutoff=0.82):
            warn(f"{path}: the column '{name}' is not used; did you mean '{meant}'?")


def _told_apart(names: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    distinct = []
    for name in names:
        distinct.append(f"{name}_duplicated_{seen[name]}" if seen[name] else name)
        seen[name] += 1
    return distinct


def _inferred(cells: pl.Series, separator: str) -> pl.Series:
    if cells.null_count() == len(cells):
        return cells
    if cells.str.contains("(?i)^(true|false)$").all():
        return cells.str.to_lowercase() == "true"
    whole = cells.cast(pl.Int64, strict=False)
    numbers = as_numbers(cells.to_frame(), separator).to_series()
    return next(c for c in (whole, numbers, cells) if c.null_count() == cells.null_count())


def _typed(
    table: pl.DataFrame,
    schema: Mapping[str, pl.DataType],
    required: list[str],
    separator: str,
    path: Path,
) -> pl.DataFrame:
    columns = [table[name] for name in schema if name in table.columns]
    written = [c for c in columns if c.dtype == pl.String and schema[c.name].is_numeric()]
    numbers = number_columns(pl.DataFrame(written), separator, path)
    for column in columns:
        kind, given = schema[column.name], numbers.get_column(column.name, default=column)
        if kind == pl.Boolean and given.dtype == pl.String:
            typed = given.str.to_lowercase().replace_strict(_FLAGS, default=None, return_dtype=kind)
        else:
            typed = given.cast(kind, strict=False)
        if kind.is_integer() and given.dtype.is_float():
            given = given.fill_nan(None)
            typed = typed.set((typed != given) | (given.abs() > 2**53), None)
        faulty = typed.is_null() & (given.is_not_null() | (column.name in required))
        for row in faulty.arg_true().head(1):
            wanted = "true or false" if kind == pl.Boolean else "a whole number of up to 15 digits"
            problem = "is empty" if given[row] is None else f"'{column[row]}' is not {wanted}"
            raise InputError(f"{path}, data row {row + 1}: {column.name} {problem}")
        table = table.with_columns(typed)
    return table
