"""Text files of numbers in rows, as programs and spreadsheets save them."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from rinktrack.core.arrays import Bools, Floats, Ints
from rinktrack.core.errors import InputError
from rinktrack.core.files import read_text

_FIRST_ROW = re.compile(
    r"""^[ \t"']*[-+]?\.?\d[\d.eE+-]*["']?[ \t,;]+["']?[-+.\d].*""", re.MULTILINE
)
_MAX_HEADER_LINES = 10


@dataclass(frozen=True, eq=False)
class NumberRows:
    path: Path
    values: Floats  # (N, columns), NaN where a row stops short
    line: Ints  # (N,), from 1
    header: str  # the last line above the numbers, if there is one

    def refuse(self, faulty: Bools, problem: str) -> None:
        """Raise an error that names the first faulty row, if there is one."""
        if faulty.any():
            raise InputError(f"{self.path}, line {self.line[faulty.argmax()]}: {problem}")


def read_number_rows(path: Path, required: int, columns: int, layout: str) -> NumberRows:
    """Read the first `columns` numbers of each row, of which `required` must be there.

    Commas, semicolons, tabs or spaces may separate them, and with the last three a comma is a
    decimal point. Titles, a header, comments and empty rows are passed over.
    """
    text = read_text(path)
    first_row = _FIRST_ROW.search(text)
    start = first_row.start() if first_row else len(text)
    above = [line for line in text[:start].splitlines() if line.strip(" \t,;")]
    is_header = len(above) <= _MAX_HEADER_LINES if first_row else _names_columns(above, required)
    if broken := [line for line in above if not is_header or _is_mostly_numbers(line)]:
        number = text.splitlines().index(broken[0]) + 1
        raise InputError(f"{path}, line {number}: expected numbers in the order {layout}")
    cells = _split(text[start:], first_row.group() if first_row else "", columns)
    numbers = cells.cast(pl.Float64, strict=False)
    filled = cells.select(pl.all().is_not_null()).to_numpy()
    unread = filled & numbers.select(pl.all().is_null()).to_numpy()
    used = filled.any(axis=1)
    line = np.flatnonzero(used) + text.count("\n", 0, start) + 1
    values = numbers.to_numpy() if used.all() else numbers.to_numpy()[used]
    rows = NumberRows(path, values, line, above[-1] if above else "")
    if unread.any():
        cell = cells.item(*np.argwhere(unread)[0].tolist())
        rows.refuse(unread.any(axis=1)[used], f"'{cell[:40]}' is not a number")
    short = ~filled[used, :required].all(axis=1)
    rows.refuse(np.asarray(short), f"expected at least {required} numbers, in the order {layout}")
    return rows


def _is_mostly_numbers(line: str) -> bool:
    """Tells a first row with a typo in it from a title."""
    words = re.findall(r"[^,;\s]+", line)
    numbers = sum(bool(re.fullmatch(r"-?[\d.]+", word)) for word in words)
    return numbers >= max(4, len(words) - 2) and not line.startswith("#")


def _names_columns(lines: list[str], required: int) -> bool:
    """Whether a file with no numbers is empty, or has nothing but a header."""
    return not lines or (len(lines) == 1 and len(re.split(r"[,;\t]", lines[0])) >= required)


def _split(text: str, first_row: str, columns: int) -> pl.DataFrame:
    """Return one row of text cells for each line."""
    if "#" in text:
        text = re.sub(r"^ *#.*", "", text, flags=re.MULTILINE)
    separator = next((mark for mark in ";\t" if mark in first_row.strip()), None)
    if separator is None and re.search(r"\d +[-+\d]", first_row):
        separator = ";"
        text = re.sub(r" +", separator, re.sub(r"^ +", "", text, flags=re.MULTILINE))
    if separator:
        text = text.replace(",", ".").replace(separator, ",")
    elif '"' in text:  # a comma inside quotes must not shift the columns
        text = re.sub(r'"[^"\n]*"', lambda cell: cell.group().replace(",", "\uff0c"), text)
    text = text.replace('"', "").replace("'", "").replace("−", "-")
    names = [str(column) for column in range(columns)]
    cells = pl.read_csv(
        (",".join(names) + "\n" + text).encode(),
        infer_schema=False,
        quote_char=None,
        truncate_ragged_lines=True,
    )
    is_padded = " " in text or "\t" in text
    return cells.select(pl.all().str.strip_chars().replace("", None)) if is_padded else cells
