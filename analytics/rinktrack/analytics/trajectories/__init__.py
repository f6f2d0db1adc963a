"""Events from the paths of the players and the puck."""

from collections.abc import Collection, Iterator
from typing import Any

import polars as pl

from rinktrack.analytics import schema
from rinktrack.analytics.games import rink_of
from rinktrack.analytics.trajectories.control import blur_of, find_holds, loose_spells
from rinktrack.analytics.trajectories.releases import Release, release_of
from rinktrack.analytics.trajectories.stretch import Person, Stretch, stretches

Row = dict[str, Any]


def events_from_positions(
    positions: pl.DataFrame, games: pl.DataFrame, given_ends: Collection[str] = ()
) -> pl.DataFrame:
    """Return spells of control, passes, dumps and shots for the games that track the puck.

    `given_ends` names the games whose attack direction was stated rather than inferred.
    """
    tables = [pl.DataFrame(schema=schema.EVENTS)]
    for (game_id,), rows in positions.group_by("game_id", maintain_order=True):
        game = games.row(by_predicate=pl.col("game_id") == game_id, named=True)
        if game["length_m"] is None or schema.PUCK not in rows["role"]:
            continue
        parts = list(stretches(rows, rink_of(game)))
        blur = blur_of(parts)
        found = [
            event | {"sequence": number}
            for number, stretch in enumerate(parts, 1)
            for event in _events(stretch, blur)
        ]
        teams = rows["team"].drop_nulls().unique().sort()
        opponents = dict(zip(teams, reversed(teams), strict=True)) if len(teams) == 2 else {}
        direction = "given" if game_id in given_ends else "inferred"
        tables.append(
            pl.DataFrame(found, schema.EVENTS)
            .with_columns(
                game_id=pl.lit(game_id),
                opponent=pl.col("team").replace_strict(
                    opponents, default=None, return_dtype=pl.String
                ),
                is_home=pl.col("team") == pl.lit(game["home_team"], pl.String),
                direction=pl.when(pl.col("attack_sign").is_not_null()).then(pl.lit(direction)),
                derived=pl.lit(True),
                penalty_shot=pl.lit(False),
            )
            .sort("sequence", "time_s", maintain_order=True)
        )
    return pl.concat(tables)


def _events(stretch: Stretch, blur: float) -> Iterator[Row]:
    holds = find_holds(stretch, blur)
    for hold, following in zip(holds, [*holds[1:], None], strict=False):
        if hold.is_save:
            continue
        spell = {"type": "puck_control", "detail": "controlled", "confidence": hold.confidence}
        yield _span(stretch, hold.first, hold.last) | _who(hold.person) | spell
        if release := release_of(stretch, hold, following):
            span = _span(stretch, hold.last, release.last, release.delay_s)
            yield span | _who(hold.person) | _result(release, hold.confidence)
    for first, last, state in loose_spells(stretch, holds):
        seen = float(stretch.seen[first : last + 1].mean())
        spell = {"type": "puck_control", "detail": state, "confidence": seen}
        yield _span(stretch, first, last) | spell


def _who(person: Person) -> Row:
    return {
        name: getattr(person, name) for name in ("team", "player_id", "track_id", "attack_sign")
    }


def _result(release: Release, hold_confidence: float) -> Row:
    return {
        "type": release.type,
        "outcome": release.outcome,
        "success": release.outcome and release.outcome == "complete",
        "speed_mps": release.speed_mps,
        "confidence": hold_confidence * release.confidence,
        "other_player_id": release.other and release.other.player_id,
        "other_track_id": release.other and release.other.track_id,
    }


def _span(stretch: Stretch, first: int, last: int, delay_s: float = 0.0) -> Row:
    start, end = stretch.puck.row(first, named=True), stretch.puck.row(last, named=True)
    time_s, frame = start["time_s"] + delay_s, start["frame"]
    if delay_s and frame is not None and end["frame"] is not None:
        frame += round((end["frame"] - frame) * delay_s / (end["time_s"] - start["time_s"]))
    return {name: start[name] for name in ("period", "period_time_s", "scene")} | {
        "time_s": time_s,
        "frame": frame,
        "end_frame": end["frame"],
        "duration_s": end["time_s"] - time_s,
        "rink_x_m": start["x_m"],
        "rink_y_m": start["y_m"],
        "rink_end_x_m": end["x_m"],
        "rink_end_y_m": end["y_m"],
    }
