"""A video run's tables as game tables."""

import json
from pathlib import Path

import polars as pl

from rinktrack.analytics import schema
from rinktrack.analytics.ends import first_change_of_ends_s, with_attack_signs
from rinktrack.analytics.games import scan_table
from rinktrack.analytics.play import with_play
from rinktrack.analytics.trajectories import events_from_positions
from rinktrack.core.errors import InputError, unknown_name
from rinktrack.core.files import read_text
from rinktrack.core.people import TEAMS
from rinktrack.core.rink import Rink
from rinktrack.core.tables import FRAMES, IS_LIVE

_GAME_ID = "video"


def rink_columns(rink: Rink) -> dict[str, float]:
    """Return what the games table says of a rink."""
    return {name: getattr(rink, name) for name in schema.RINK_COLUMNS}


def run_positions(
    frames: pl.DataFrame, tracks: pl.DataFrame, puck: pl.DataFrame, attacks_right: str | None
) -> pl.DataFrame:
    """Return the people and the puck of a run, wherever live play gives them a place on the rink.

    `attacks_right` holds until the teams change ends; after that, the ends are told from the play.
    """
    return _positions(frames, tracks, puck, attacks_right)[0]


def _positions(
    frames: pl.DataFrame, tracks: pl.DataFrame, puck: pl.DataFrame, attacks_right: str | None
) -> tuple[pl.DataFrame, pl.Expr]:
    """Also say which rows have their direction from `attacks_right`."""
    if attacks_right not in (None, *TEAMS):
        raise unknown_name("team", str(attacks_right), TEAMS)
    rows = pl.concat([tracks, puck.with_columns(role=pl.lit(schema.PUCK))], how="diagonal_relaxed")
    live = schema.shaped(frames, FRAMES).filter(IS_LIVE)
    rows = rows.drop_nulls("x_m").join(live.select("frame", "scene"), on="frame")
    rows = schema.shaped(rows.with_columns(game_id=pl.lit(_GAME_ID)), schema.POSITIONS)
    rows = with_attack_signs(rows.sort("frame", "track_id"))
    if attacks_right is None:
        return rows, pl.lit(False)
    sign = (pl.col("team") == attacks_right).cast(pl.Int32) * 2 - 1
    is_given = (pl.col("time_s") < first_change_of_ends_s(rows, sign)) & sign.is_not_null()
    return rows.with_columns(
        attack_sign=pl.when(is_given).then(sign).otherwise("attack_sign")
    ), is_given


def run_events(
    frames: pl.DataFrame,
    tracks: pl.DataFrame,
    puck: pl.DataFrame,
    rink: Rink | None,
    attacks_right: str | None,
) -> pl.DataFrame:
    positions, is_given = _positions(frames, tracks, puck, attacks_right)
    game = {"game_id": _GAME_ID} | (rink_columns(rink) if rink else {})
    games = schema.shaped(pl.DataFrame([game]), schema.GAMES)
    events = events_from_positions(positions, games)
    events = events.with_columns(
        direction=pl.when(is_given).then(pl.lit("given")).otherwise("direction")
    )
    return with_play(events, positions, games)


def run_tables(folder: Path) -> dict[str, pl.LazyFrame]:
    if not (folder / "events.parquet").is_file():
        raise InputError(f"{folder}: this run has no events; track without --players-only")
    try:
        info = json.loads(read_text(folder / "run.json"))
        rink = rink_columns(Rink(**info["rink"])) if info["rink"] else {}
        attacks_right = info["settings"].get("attacks_right")
    except (json.JSONDecodeError, KeyError, TypeError) as error:
        raise InputError(f"{folder / 'run.json'}: not the record of a run") from error
    frames, tracks, puck, events = (
        scan_table(folder / f"{name}.parquet") for name in ("frames", "tracks", "puck", "events")
    )

    def positions() -> pl.DataFrame:
        return run_positions(frames.collect(), tracks.collect(), puck.collect(), attacks_right)

    people = tracks.filter(pl.col("player_id").is_not_null(), pl.col("team").is_not_null())
    players = people.unique("player_id").sort("player_id").collect()
    tables = {
        "games": schema.shaped(pl.DataFrame([{"source": "video"} | rink]), schema.GAMES).lazy(),
        "events": events,
        "positions": pl.defer(positions, schema=schema.POSITIONS),
        "shifts": pl.LazyFrame(schema=schema.SHIFTS),
        "players": schema.shaped(players, schema.PLAYERS).lazy(),
    }
    game_id = pl.lit(f"video-{folder.resolve().name}")
    return {name: table.with_columns(game_id=game_id) for name, table in tables.items()}
