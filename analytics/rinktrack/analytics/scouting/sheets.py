"""Reading a sheet that has a row for each player, whatever it calls that column."""

from collections.abc import Callable, Mapping
from pathlib import Path

import polars as pl

from rinktrack.analytics.scouting.names import exact_key, usual_spellings
from rinktrack.core.cells import column_name
from rinktrack.core.table_reader import read_table, top_names

PLAYER_HEADERS = ("player", "player_name", "skater", "prospect", "full_name", "name")


def has_players(path: Path) -> bool:
    return not top_names(path).isdisjoint(PLAYER_HEADERS)


def read_player_sheet(
    path: Path,
    columns: Mapping[str, pl.DataType] | None = None,
    spell: Callable[[str], str] = column_name,
) -> pl.DataFrame:
    """Return the sheet, with the names under `player`. None of `columns` is required."""
    schema = {"player": pl.String(), **(columns or {})}
    table = read_table(
        path, schema, ["player"], also_called={"player": PLAYER_HEADERS}, spell=spell
    )
    # Undo the apostrophe that keeps a spreadsheet from running a name as a formula.
    return table.with_columns(pl.col("player").str.replace(r"^'([=+\-@])", "$1"))


def with_one_spelling(sheet: pl.DataFrame) -> pl.DataFrame:
    usual = usual_spellings(sheet["player"], "if they are one, spell them alike")
    names = [usual[exact_key(name)] for name in sheet["player"]]
    return sheet.with_columns(player=pl.Series(names, dtype=pl.String))
