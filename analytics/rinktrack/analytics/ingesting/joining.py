"""Joining video runs to the play-by-play of their game."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from rinktrack.analytics import schema
from rinktrack.analytics.games import Games, open_games
from rinktrack.analytics.ingesting.clock import read_clock
from rinktrack.analytics.readers.fields import Tables, sign_of, stable_id
from rinktrack.core.errors import InputError
from rinktrack.core.people import TEAMS

_REGULAR_OVERTIME_S = 300
_CLEAR_MATCHES = 2  # how many more players one pairing of kits and teams must explain
_TURNED = ("x_m", "y_m", "vx_mps", "vy_mps")


def joined_runs(runs: Sequence[Path], told: Games, clock_file: Path) -> Tables:
    """Return the runs' positions and people as those of the one game in `told`."""
    if len(told.games) != 1 or told.events.is_empty():
        raise InputError(f"--clock joins runs to one game's events; found {len(told.games)} games")
    game = told.games.row(0, named=True)
    overtime_s = schema.PERIOD_S if game["game_type"] == "playoffs" else _REGULAR_OVERTIME_S
    clock = read_clock(clock_file, [run.resolve().name for run in runs], overtime_s)
    positions, people = [], []
    for clip, folder in enumerate(runs):
        run, marks = open_games(folder), clock.filter(clip=clip)
        teams = _teams_of_kits(run, told, marks["home_kit"].drop_nulls().first(), clock_file)
        named = _matched(run.players, told.players, teams)
        own_id = stable_id(pl.format("{} {}", "game_id", "player_id"))
        ids = named.select("player_id", "listed_id")
        team = pl.col("team").replace(teams)
        rows = run.positions.join(ids, "player_id", "left", maintain_order="left").with_columns(
            team, player_id=pl.coalesce("listed_id", own_id), clip=pl.lit(clip, pl.Int64)
        )
        positions.append(_turned(_on_the_clock(rows, marks), told, folder))
        people.append(
            named.filter(pl.col("listed_id").is_null()).with_columns(team, player_id=own_id)
        )
    # Play is not followed across a stoppage, so each start of the clock begins a scene.
    scene = pl.struct("clip", "scene", "start_s").rle_id() + 1
    tables = {
        "positions": pl.concat(positions).with_columns(scene=scene),
        "players": pl.concat(people),
    }
    return {
        name: rows.with_columns(game_id=pl.lit(game["game_id"])) for name, rows in tables.items()
    }


def _matched(people: pl.DataFrame, roster: pl.DataFrame, teams: dict[str, str]) -> pl.DataFrame:
    """Add `listed_id` to a run's people, by team and number, or else by name."""
    keys = {"jersey": pl.col("jersey"), "name": pl.col("name").str.to_lowercase()}
    for name, key in keys.items():
        listed = roster.select("team", key, pl.col("player_id").alias(f"by_{name}"))
        listed = listed.unique(["team", name], keep="none")
        own = people.select(pl.col("team").replace(teams), key)
        found = own.join(listed, ["team", name], "left", maintain_order="left")
        people = people.with_columns(found[f"by_{name}"])
    return people.with_columns(listed_id=pl.coalesce("by_jersey", "by_name"))


def _teams_of_kits(run: Games, told: Games, home_kit: object, clock_file: Path) -> dict[str, str]:
    sides = told.games.select("home_team", "away_team").row(0)
    pairings = {kits[0]: dict(zip(kits, sides, strict=True)) for kits in (TEAMS, TEAMS[::-1])}
    if home_kit:
        return pairings[str(home_kit)]
    first, second = (
        _matched(run.players, told.players, teams)["listed_id"].count()
        for teams in pairings.values()
    )
    if abs(first - second) < _CLEAR_MATCHES:
        raise InputError(
            f"{run.origin}: too few numbers were read to tell the teams;"
            f" give {clock_file} a column home_kit, with dark or light"
        )
    return pairings[TEAMS[second > first]]


def _on_the_clock(positions: pl.DataFrame, marks: pl.DataFrame) -> pl.DataFrame:
    """Marked rows change to the game's time. The others keep the video's, and have no period."""
    rows = positions.drop("period").join_asof(
        marks.drop("clip"), left_on="time_s", right_on="start_s", check_sortedness=False
    )
    is_marked = pl.col("time_s") <= pl.col("stop_s")
    elapsed_s = pl.when(is_marked).then(pl.col("elapsed_s") + pl.col("time_s") - pl.col("start_s"))
    return rows.with_columns(
        pl.when(is_marked).then(pl.col("period", "start_s")),
        period_time_s=elapsed_s,
        time_s=pl.coalesce((pl.col("period") - 1) * schema.PERIOD_S + elapsed_s, "time_s"),
    )


def _turned(positions: pl.DataFrame, told: Games, run: Path) -> pl.DataFrame:
    """The scorer may sit across the ice from the camera: turn the run to fit the feed."""
    if not positions["period"].count():
        raise InputError(f"{run}: the clock file marks no time at which this run shows the rink")
    signs = told.events.group_by("period", "team").agg(told_sign=pl.mean("attack_sign"))
    agreement = positions.join(signs, ["period", "team"]).select(
        (pl.col("attack_sign") * pl.col("told_sign")).mean()
    )
    if agreement.item() is None:
        raise InputError(f"{run}: its ends are unknown; give them with revise --attacks-right")
    return positions.with_columns(
        pl.col(*_TURNED, "attack_sign") * sign_of(pl.lit(agreement.item() > 0))
    )
