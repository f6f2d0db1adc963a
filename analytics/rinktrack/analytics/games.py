"""Opening a games folder, or a run folder as if it were one."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from rinktrack.analytics import schema
from rinktrack.core.errors import InputError, unknown_name
from rinktrack.core.files import read_text
from rinktrack.core.rink import NHL, Rink


class Games:
    """The tables of some games. Each is read when first used; `scan` reads only what is asked."""

    def __init__(self, tables: Mapping[str, pl.LazyFrame], origin: object) -> None:
        self._tables, self.origin = tables, origin

    def scan(self, table: str) -> pl.LazyFrame:
        return self._tables[table]

    @cached_property
    def games(self) -> pl.DataFrame:
        return self.scan("games").collect()

    @cached_property
    def events(self) -> pl.DataFrame:
        return self.scan("events").collect()

    @cached_property
    def positions(self) -> pl.DataFrame:
        return self.scan("positions").collect()

    @cached_property
    def shifts(self) -> pl.DataFrame:
        return self.scan("shifts").collect()

    @cached_property
    def players(self) -> pl.DataFrame:
        return self.scan("players").collect()

    def only(self, game_ids: Iterable[str]) -> Games:
        wanted = pl.col("game_id").is_in(list(game_ids))
        return Games(
            {name: rows.filter(wanted) for name, rows in self._tables.items()}, self.origin
        )

    def select(self, seasons: Iterable[int | str] = (), game_types: Iterable[str] = ()) -> Games:
        """Keep these seasons and types of game; by default every season, without preseason."""
        years, kinds = [_first_year(season) for season in seasons], set(map(str.lower, game_types))
        for kind in kinds - {*schema.GAME_TYPES, "all"}:
            raise unknown_name("game type", kind, [*schema.GAME_TYPES, "all"])
        chosen = self.games.filter(pl.col("season").is_in(years)) if years else self.games
        if not kinds:
            chosen = chosen.filter(pl.col("game_type").ne_missing("preseason"))
        elif "all" not in kinds:
            chosen = chosen.filter(pl.col("game_type").is_in(kinds))
        if chosen.is_empty():
            held = self.games.select("season", "game_type").unique().sort(pl.all()).rows()
            listed = ", ".join(f"{year or 'undated'} {kind or 'untyped'}" for year, kind in held)
            raise InputError(
                f"{self.origin}: no game fits --season and --game-type; it holds {listed or 'none'}"
            )
        return self if len(chosen) == len(self.games) else self.only(chosen["game_id"])

    def __repr__(self) -> str:
        return f"Games({str(self.origin)!r})"


def open_games(folder: str | Path | Games) -> Games:
    """Open what `rinktrack ingest` or `rinktrack track` wrote."""
    if isinstance(folder, Games):
        return folder
    folder = Path(folder)
    if (folder / "run.json").is_file():
        from rinktrack.analytics.runs import run_tables

        return Games(run_tables(folder), folder)
    path = folder / schema.INFO_FILE
    if not path.is_file():
        raise InputError(f"{folder}: not a games folder or a run; make one with rinktrack ingest")
    try:
        if json.loads(read_text(path))["format_version"] > schema.FORMAT_VERSION:
            raise InputError(f"{path}: written by a newer rinktrack; upgrade to open it")
    except (json.JSONDecodeError, KeyError, TypeError) as error:
        raise InputError(f"{path}: not the record of a games folder") from error
    return Games({name: scan_table(folder / f"{name}.parquet") for name in schema.TABLES}, folder)


def rink_of(game: Mapping[str, Any]) -> Rink:
    """Return the rink of a row of `games`, which keeps the sizes that differ; the NHL's if none."""
    if game["length_m"] is None:
        return NHL
    sizes = {name: game[name] for name in schema.RINK_COLUMNS}
    between_m = (game["goal_line_x_m"] + game["blue_line_x_m"]) / 2
    return replace(NHL, **sizes, end_spot_x_m=between_m, neutral_spot_x_m=game["blue_line_x_m"] / 2)


def scan_table(path: Path) -> pl.LazyFrame:
    table = pl.scan_parquet(path, glob=False)
    try:
        table.collect_schema()
    except (OSError, pl.exceptions.PolarsError) as error:
        raise InputError(f"{path}: missing or damaged; make the folder again") from error
    return table


def _first_year(season: int | str) -> int:
    """Read 2018, 2018-19 or 20182019."""
    year, rest = str(season)[:4], str(season)[4:].lstrip("-/–")
    if not (year.isdecimal() and len(year) == 4 and str(int(year) + 1).endswith(rest)):
        raise InputError(f"'{season}' is not a season; write 2018 or 2018-19")
    return int(year)
