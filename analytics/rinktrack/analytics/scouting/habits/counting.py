"""Counting the microstats in game tables. No source records puck battles."""

import polars as pl

from rinktrack.analytics.games import Games
from rinktrack.analytics.schema import SHOT_ATTEMPTS
from rinktrack.analytics.stints import stints_from_shifts
from rinktrack.core.errors import InputError, warn

# From the goal line out to the top of the face-off circles, between the face-off spots.
_SLOT_DEPTH_M, _SLOT_HALF_WIDTH_M = 10.7, 6.7
_KIND, _DETAIL = pl.col("type"), pl.col("detail")
_IS_COMPLETE = (_KIND == "pass") & pl.col("success")
_IS_ATTEMPT = _KIND.is_in(SHOT_ATTEMPTS) & ~pl.col("penalty_shot").fill_null(False)
_OWN_EVENTS = {
    "accurate_passes": _IS_COMPLETE,
    "inaccurate_passes": (_KIND == "pass") & ~pl.col("success"),
    "passes_to_slot": _IS_COMPLETE
    & (pl.col("goal_line_x_m") - pl.col("end_x_m")).is_between(0, _SLOT_DEPTH_M)
    & (pl.col("end_y_m").abs() <= _SLOT_HALF_WIDTH_M),
    "breakouts_via_pass": (_KIND == "zone_exit") & (_DETAIL == "pass"),
    "breakouts_via_stickhandling": (_KIND == "zone_exit") & (_DETAIL == "carry"),
    "entries_via_pass": (_KIND == "zone_entry") & (_DETAIL == "pass"),
    "entries_via_stickhandling": (_KIND == "zone_entry") & (_DETAIL == "carry"),
    "dump_ins": _KIND == "dump_in",
    "dump_outs": _KIND == "dump_out",
    "puck_losses": (_KIND == "giveaway") | (_KIND == "turnover") & _DETAIL.is_in(["carry", "pass"]),
    "puck_recoveries": _KIND == "recovery",
    "shots": _IS_ATTEMPT,
}
_WHO = ["game_id", "player_id"]
_EVERYONE = pl.concat_list(pl.col("home_on_ice", "away_on_ice").fill_null([]))


def counts_by_game(games: Games) -> pl.DataFrame:
    """Return `player`, `minutes` and counts for each skater and game with ice time."""
    about = games.games.lazy().select("game_id", "source", "goal_line_x_m")
    events = games.scan("events").join(about, "game_id")
    attempts = events.filter(_IS_ATTEMPT, pl.col("is_home").is_not_null())
    home, away, is_home = pl.col("home_on_ice"), pl.col("away_on_ice"), pl.col("is_home")
    credited = {
        name: (events.filter(test), pl.col("player_id")) for name, test in _OWN_EVENTS.items()
    }
    credited |= {
        "shots_blocking": (events.filter(_KIND == "blocked_shot"), pl.col("other_player_id")),
        "cf": (attempts, pl.when(is_home).then(home).otherwise(away)),
        "ca": (attempts, pl.when(is_home).then(away).otherwise(home)),
    }
    table = _ice_time(games).join(about.collect(), "game_id")
    tallies = pl.collect_all(
        rows.select("game_id", "source", player_id=pl.concat_list(who))
        .explode("player_id")
        .drop_nulls("player_id")
        .group_by(*_WHO, "source")
        .len(name)
        for name, (rows, who) in credited.items()
    )
    for name, tally in zip(credited, tallies, strict=True):
        is_recorded = pl.col("source").is_in(tally["source"].unique().implode())
        table = table.join(tally.drop("source"), _WHO, "left").with_columns(
            pl.when(is_recorded).then(pl.col(name).fill_null(0))
        )
    return table.join(_names(games), "player_id")


def _ice_time(games: Games) -> pl.DataFrame:
    with_events = games.scan("events").select("game_id").unique().collect()
    shifts = games.shifts.join(with_events, "game_id", "semi")
    if shifts.is_empty():
        raise InputError(
            f"{games.origin}: has no game with events and shifts; ingest the shifts too"
        )
    if left_out := len(games.games) - shifts["game_id"].n_unique():
        warn(f"{games.origin}: {left_out} games lack events or shifts, and are left out")
    return (
        stints_from_shifts(shifts, games.players, games.games)
        .select("game_id", seconds=pl.col("end_s") - pl.col("start_s"), player_id=_EVERYONE)
        .explode("player_id")
        .group_by(_WHO)
        .agg(minutes=pl.col("seconds").sum() / 60)
    )


def _names(games: Games) -> pl.DataFrame:
    """Namesakes get their id after their name."""
    name = pl.coalesce("name", pl.format("{} #{}", "team", "jersey"), pl.lit("unnamed"))
    skaters = games.players.filter(pl.col("role").ne_missing("goalie"))
    names = skaters.group_by("player_id").agg(player=name.last())
    is_shared = pl.col("player").str.to_lowercase().is_duplicated()
    return names.with_columns(
        player=pl.when(is_shared)
        .then(pl.format("{} ({})", "player", "player_id"))
        .otherwise("player")
    )
