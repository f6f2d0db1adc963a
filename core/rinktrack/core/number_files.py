"""Rows of numbers that go by position, as programs and spreadsheets save them."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from rinktrack.core.arrays import Bools, Floats, Ints
from rinktrack.core.cells import MAX_TITLE_LINES, as_numbers, not_a_number, split_cells
from rinktrack.core.errors import InputError
from rinktrack.core.table_reader import read_only_sheet

_FIRST_ROW = re.compile(
    r"""^[ \t"']*[-+]?\.?\d[\d.eE+-]*["']?[ \t,;]+["']?[-+−.\d].*""", re.MULTILINE
)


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

    Commas, semicolons, tabs or spaces may separate them, and a comma may be a decimal mark.
    Titles, a header, comments and empty rows are passed over.
    """
    text = read_only_sheet(path).decode()
    first_row = _FIRST_ROW.search(text)
    start = first_row.start() if first_row else len(text)
    above = [line for line in text[:start].splitlines() if line.strip(" \t,;")]
    is_header = len(above) <= MAX_TITLE_LINES if first_row else _names_columns(above, required)
    if broken := [line for line in above if not is_header or _is_mostly_numbers(line)]:
        number = text.splitlines().index(broken[0]) + 1
        raise InputError(f"{path}, line {number}: expected numbers in the order {layout}")
    delimited, separator = _delimited(text[start:], first_row.group() if first_row else "")
    cells = split_cells(delimited.encode(), separator, columns, path)
    numbers = as_numbers(cells, separator)
    filled = cells.select(pl.all().is_not_null()).to_numpy()
    unread = filled & numbers.select(pl.all().is_null()).to_numpy()
    used = filled.any(axis=1)
    line = np.flatnonzero(used) + text.count("\n", 0, start) + 1
    values = numbers.to_numpy() if used.all() else numbers.to_numpy()[used]
    rows = NumberRows(path, values, line, above[-1] if above else "")
    if unread.any():
        cell = cells.item(*np.argwhere(unread)[0].tolist())
        rows.refuse(unread.any(axis=1)[used], not_a_number(cell))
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


def _delimited(text: str, first_row: str) -> tuple[str, str]:
    """Return the text with comments blanked and spaces made separators, and its separator."""
    if "#" in text or "`" in text:
        text = re.sub(r"^ *(#|```).*", "", text, flags=re.MULTILINE)
    text = text.replace("'", '"')
    if separator := next((mark for mark in ";\t" if mark in first_row.strip()), None):
        return text, separator
    if re.search(r"\d +[-+−\d]", first_row):
        return re.sub(r" +", ";", re.sub(r"^ +", "", text, flags=re.MULTILINE)), ";"
    return text, ","
