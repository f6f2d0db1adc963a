"""Microstats per 60 minutes, from a sheet or from game tables."""

from pathlib import Path

import polars as pl

from rinktrack.analytics.games import Games, open_games
from rinktrack.analytics.scouting.habits.counting import counts_by_game
from rinktrack.analytics.scouting.habits.vocabulary import MICROSTATS, usual_name
from rinktrack.analytics.scouting.sheets import read_player_sheet, with_one_spelling
from rinktrack.core.cells import MISSING, as_numbers
from rinktrack.core.errors import InputError

RATES = [f"{name}_per_60" for name in MICROSTATS]
_ICE_TIME = ("minutes", "toi", "time_on_ice", "ice_time", "toi_min", "min")


def read_microstats(path: Path) -> pl.DataFrame:
    """Return `player`, `minutes` and the 17 rates of a sheet or a games folder; null if unknown.

    A sheet's column holds counts, unless its name ends in `per 60`. A player's rows are added up.
    """
    if path.is_dir():
        return microstats_from_games(path)
    columns = dict.fromkeys((*MICROSTATS, *RATES), pl.Float64())
    sheet = with_one_spelling(read_player_sheet(path, columns, usual_name))
    if not (time := next((name for name in _ICE_TIME if name in sheet.columns), None)):
        raise InputError(f"{path}: needs the ice time in a column named minutes")
    minutes = _numbers(sheet, time, path)
    counts = {name: _numbers(sheet, name, path) for name in MICROSTATS if name in sheet.columns}
    for name, rate in zip(MICROSTATS, RATES, strict=True):
        if rate in sheet.columns and name not in counts:
            counts[name] = _numbers(sheet, rate, path) * minutes / 60
    if not counts:
        raise InputError(f"{path}: has no microstat's column; they are {', '.join(MICROSTATS)}")
    return _per_60(sheet.select("player", minutes=minutes, **counts))


def microstats_from_games(games: str | Path | Games) -> pl.DataFrame:
    """Each rate covers the games with ice time whose source records that event."""
    return _per_60(counts_by_game(open_games(games)))


def _per_60(counts: pl.DataFrame) -> pl.DataFrame:
    def rate(name: str) -> pl.Expr:
        if name not in counts.columns:
            return pl.lit(None, pl.Float64)
        minutes = pl.col("minutes").filter(pl.col(name).is_not_null()).sum()
        return (60 * pl.col(name).sum() / minutes).fill_nan(None)

    rates = dict(zip(RATES, map(rate, MICROSTATS), strict=True))
    played = counts.filter(pl.col("minutes") > 0)
    return played.group_by("player").agg(pl.col("minutes").sum(), **rates).sort("player")


def _numbers(sheet: pl.DataFrame, header: str, path: Path) -> pl.Series:
    text = sheet[header].cast(pl.String).replace(["-", "NaN", *MISSING], None)
    numbers = as_numbers(text.to_frame(), ",").to_series()
    if header in _ICE_TIME:
        # A spreadsheet saves a typed 19:58 as 19:58:00.
        is_padded = text.filter(text.str.contains(":.*:")).str.ends_with(":00").all()
        text = text.str.replace(r"(:\d+):00$", "$1") if is_padded else text
        clock = text.str.extract_groups(r"^(?:(\d+):)?(\d+):([0-5]\d)$").struct.unnest()
        hours, minutes, seconds = clock.cast(pl.Float64)
        numbers = numbers.fill_null(60 * hours.fill_null(0) + minutes + seconds / 60)
    faulty = text.is_not_null() & ~numbers.is_between(0, 1e9).fill_null(False)
    for row in faulty.arg_true().head(1):
        raise InputError(
            f"{path}: {header} is '{text[row]}' for {sheet['player'][row]}; write a number from 0"
        )
    return numbers
