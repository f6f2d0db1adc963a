"""Scoring sheets: whether a player shows each habit more often than not."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from rinktrack.analytics.scouting.habits.vocabulary import HABITS, SKILL_SETS, usual_name
from rinktrack.analytics.scouting.sheets import read_player_sheet, with_one_spelling
from rinktrack.core.errors import InputError, warn

_MARKS = dict.fromkeys(("1", "1.0", "1,0", "yes", "y", "true"), 1) | dict.fromkeys(
    ("0", "0.0", "0,0", "no", "n", "false"), 0
)
_NOT_SEEN = ("", "-", "na", "n/a", "nan")


def blank_sheet(players: Sequence[str] = ()) -> pl.DataFrame:
    empty = (pl.lit(None, pl.Int8).alias(habit) for habit in HABITS)
    return pl.DataFrame({"player": players}, {"player": pl.String}).with_columns(empty)


def read_habits(path: Path) -> pl.DataFrame:
    """Return `player` and each habit as 1, 0 or null. Each of a player's rows is a vote."""
    sheet = with_one_spelling(
        read_player_sheet(path, dict.fromkeys(HABITS, pl.String()), usual_name)
    )
    if not (present := [habit for habit in HABITS if habit in sheet.columns]):
        raise InputError(f"{path}: has no habit's column; start from rinktrack habits sheet")
    if absent := [habit for habit in HABITS if habit not in present]:
        warn(f"{path}: has no column for {', '.join(absent)}")
    marks = sheet.select("player", pl.col(present).str.to_lowercase())
    for habit in present:
        faulty = marks.filter(~pl.col(habit).is_in([*_MARKS, *_NOT_SEEN]))
        for name, mark in faulty.select("player", habit).head(1).rows():
            raise InputError(f"{path}: {habit} is '{mark}' for {name}; write 1, 0 or nothing")
    share = pl.col(present).replace_strict(_MARKS, default=None, return_dtype=pl.Int8).mean()
    held = marks.group_by("player", maintain_order=True).agg((share > 0.5).cast(pl.Int8))
    return pl.concat([blank_sheet(), held], how="diagonal")


def habit_scores(habits: pl.DataFrame) -> pl.DataFrame:
    """Count each player's habits, in all and by skill set. Equal scores share a rank."""

    def count(names: Sequence[str]) -> pl.Expr:
        seen = pl.any_horizontal(pl.col(names).is_not_null())
        return pl.when(seen).then(pl.sum_horizontal(names))

    table = habits.select(
        "player",
        score=count(list(HABITS)),
        observed=pl.sum_horizontal(pl.col(HABITS).is_not_null()),
        **{skill_set: count(list(names)) for skill_set, names in SKILL_SETS.items()},
    )
    rank = pl.col("score").rank("min", descending=True).alias("rank")
    return table.select(rank, pl.all()).sort("rank", "player", nulls_last=True)
