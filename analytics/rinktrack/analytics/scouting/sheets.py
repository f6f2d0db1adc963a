"""Reading a sheet that has a row for each player, whatever it calls that column."""

import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import polars as pl

from rinktrack.analytics.scouting.names import exact_key, usual_spellings
from rinktrack.core.errors import InputError
from rinktrack.core.files import read_text
from rinktrack.core.table_reader import read_table
from rinktrack.core.tables import check_table_suffix

PLAYER_HEADERS = ("player", "player_name", "skater", "prospect", "full_name", "name")


def player_header(path: Path) -> str | None:
    check_table_suffix(path)
    if path.suffix.lower() == ".parquet":
        cells = set(read_table(path, {}).columns)
    else:
        top = re.split(r"[,;\t\n]", read_text(path)[:4096].lower())
        cells = {cell.strip('" ').replace(" ", "_") for cell in top}
    return next((header for header in PLAYER_HEADERS if header in cells), None)


def read_player_sheet(path: Path, rename: Callable[[str], str] = str) -> pl.DataFrame:
    """Return the sheet, with the names under `player`."""
    if not (header := player_header(path)):
        raise InputError(f"{path}: needs a header line with a column named player")
    table = read_table(path, {header: pl.String()})
    names = ["player" if column == header else rename(column) for column in table.columns]
    for name, count in Counter(names).most_common(1):
        if count > 1:
            raise InputError(f"{path}: has {count} columns for '{name}'; keep one")
    table.columns = names
    # Undo the apostrophe that keeps a spreadsheet from running a name as a formula.
    return table.with_columns(pl.col("player").str.replace(r"^'([=+\-@])", "$1"))


def with_one_spelling(sheet: pl.DataFrame) -> pl.DataFrame:
    usual = usual_spellings(sheet["player"], "if they are one, spell them alike")
    names = [usual[exact_key(name)] for name in sheet["player"]]
    return sheet.with_columns(player=pl.Series(names, dtype=pl.String))
