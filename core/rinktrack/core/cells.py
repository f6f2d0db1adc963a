"""Delimited text as people and spreadsheets save it: its header, its cells and their numbers.

Every reader of tables builds on this: typed sheets, vendors' files and MOT text.
"""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import polars as pl

from rinktrack.core.errors import InputError

MAX_COLUMNS, MAX_TITLE_LINES = 5000, 20
MISSING = ("NA", "N/A", "n/a", "#N/A")
_HEAD_BYTES = 2**18
_END = "\x00end"
NOT_DATA = r"(?i)^(```|(grand )?totals?:?)$"  # as a row's first filled cell


@dataclass(frozen=True)
class Header:
    line: bytes
    separator: str
    cells: tuple[str, ...]  # as written
    names: tuple[str, ...]  # as `column_name` spells them

    def rows_start(self, data: bytes) -> int:
        """Return the offset of the first row under this header."""
        line = re.search(rb"(?m)^" + re.escape(self.line) + rb"\r*$\n?", data)
        return line.end() if line else len(data)


def column_name(text: str) -> str:
    """Spell a header in lower case, with "_" for anything but letters and digits."""
    return re.sub(r"[\W_]+", "_", text.lower()).strip("_") or text.strip()


def possible_headers(data: bytes) -> Iterator[Header]:
    """Return the top lines. Any may be the header, as titles can stand above it."""
    lines = data[:_HEAD_BYTES].split(b"\n", MAX_TITLE_LINES + 1)[: MAX_TITLE_LINES + 1]
    return (_header(line.rstrip(b"\r")) for line in lines)


@lru_cache(maxsize=64)  # a season's files share one header
def _header(line: bytes) -> Header:
    text = line.decode(errors="replace").replace("\r", " ")[: csv.field_size_limit()]
    unquoted = re.sub(r'"[^"]*"', "", text)
    separator = max("\t;,", key=unquoted.count) if re.search("[\t;]", unquoted) else ","
    row = next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])
    cells = tuple(cell.strip() for cell in row)
    return Header(line, separator, cells, tuple(map(column_name, cells)))


def split_cells(rows: bytes, separator: str, width: int, origin: object) -> pl.DataFrame:
    """Return the first `width` cells of each row as trimmed text, and null where one is empty."""
    if width > MAX_COLUMNS:
        raise InputError(f"{origin}: has more than {MAX_COLUMNS:,} columns, the limit")
    names = list(map(str, range(width)))
    if b'"' in rows:
        cells = _split_quoted(rows.decode(errors="replace"), separator, names, origin)
    else:
        cells = pl.read_csv(
            f"{separator.join(names)}\n".encode() + rows,
            separator=separator,
            infer_schema=False,
            quote_char=None,
            truncate_ragged_lines=True,
            encoding="utf8-lossy",
        )
    if b'"' in rows or b" " in rows or b"\t" in rows:
        return cells.select(pl.all().str.strip_chars().replace("", None))
    return cells


def _split_quoted(text: str, separator: str, names: list[str], origin: object) -> pl.DataFrame:
    """Unlike polars, the csv module takes a space before a quote, and an inch mark in a cell."""
    lines = io.StringIO(text.removesuffix("\n") + f"\n{_END}")
    try:
        *rows, last = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    except csv.Error:
        last = []
    if last != [_END]:
        raise InputError(f"{origin}: broken CSV: a quotation mark is not closed")
    blanks = [""] * len(names)
    padded = [(row + blanks)[: len(names)] for row in rows]
    return pl.DataFrame(padded, dict.fromkeys(names, pl.String), orient="row")


def data_rows(rows: bytes, header: Header, origin: object) -> pl.DataFrame:
    """Return the cells under a header, without empty rows, repeats of it, and totals."""
    width = len(header.cells)
    cells = split_cells(rows, header.separator, width + 1, origin)
    *own, beyond = cells.columns
    first = pl.coalesce(pl.all())
    is_repeat = pl.all_horizontal(
        pl.col(name).eq_missing(title or None)
        for name, title in zip(own, header.cells, strict=True)
    )
    cells = cells.filter(~first.str.contains(NOT_DATA), ~is_repeat)
    for row in cells[beyond].is_not_null().arg_true().head(1):
        raise InputError(
            f"{origin}, data row {row + 1}: has more cells than the header; put quotation marks"
            f" round any text or number that holds a '{header.separator}'"
        )
    return cells.drop(beyond)


def as_numbers(cells: pl.DataFrame, separator: str) -> pl.DataFrame:
    """Read text cells as floats, with a decimal point or comma. What is unreadable becomes null.

    So does 1,234 in a table of decimal points and 1.234 in one of decimal commas: both are more
    likely to be over a thousand.
    """
    numbers = cells.cast(pl.Float64, strict=False)
    if numbers.null_count().equals(cells.null_count()):
        return numbers
    cells = cells.select(pl.all().str.normalize("NFKC").str.replace("−", "-", literal=True))

    def any_cell(test: pl.Expr) -> bool:
        return bool(cells.select(pl.any_horizontal(test.any())).item())

    def is_thousands(mark: str) -> pl.Expr:
        return pl.all().str.contains(rf"^[-+]?[1-9]\d{{0,2}}[{mark}]\d{{3}}$")

    has_comma, has_point = (pl.all().str.contains(rf"^[-+]?\d+[{mark}]\d+$") for mark in ",.")
    uses_commas = any_cell(has_comma & ~is_thousands(",")) or (
        separator != "," and not any_cell(has_point)
    )
    plain = pl.all().str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    return cells.select(pl.when(~is_thousands("." if uses_commas else ",")).then(plain))


def not_a_number(cell: str) -> str:
    cure = "; write it without units or marks between thousands" if re.search(r"\d\D", cell) else ""
    return f"{cell[:40]!r} is not a number{cure}"


def number_columns(cells: pl.DataFrame, separator: str, origin: object) -> pl.DataFrame:
    """Like `as_numbers`, but a cell that is neither a number nor marked as missing is an error."""
    numbers = as_numbers(cells, separator)
    for text, number in zip(cells, numbers, strict=True):
        if number.null_count() > text.null_count():
            for row in (number.is_null() & ~text.is_in([*MISSING, "-"])).arg_true().head(1):
                problem = not_a_number(text[row])
                raise InputError(f"{origin}, data row {row + 1}: {text.name} {problem}")
    return numbers
