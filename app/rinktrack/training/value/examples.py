"""A game's actions as examples: a snapshot, whom the action went to, and what came of it."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.random import Generator

from rinktrack.analytics.passing.movement import DEFAULT_SPEED
from rinktrack.analytics.passing.plane import NOWHERE, Points
from rinktrack.analytics.passing.targets import target_slots
from rinktrack.analytics.snapshots.arrays import SLOTS, Snapshots
from rinktrack.analytics.snapshots.holds import PASS
from rinktrack.analytics.snapshots.tracked import TrackedGame
from rinktrack.analytics.value.outcomes import (
    faces_empty_net,
    in_pieces,
    scoring_chance,
    with_success,
)
from rinktrack.core.arrays import Bools

_HALF_VIEW_M, _AIM_M, _AIM_SPREAD_M = (9, 16), 1.5, 2.5
_HIDDEN_SHARE, _NOISE_M, _NOISE_MPS = 0.04, 0.3, 0.6


@dataclass(frozen=True, eq=False)
class Examples:
    rows: pl.DataFrame
    snapshots: Snapshots

    def where(self, is_kept: Bools) -> Examples:
        return Examples(self.rows.filter(is_kept), self.snapshots[is_kept])


def examples_of(game: TrackedGame, shots: pl.DataFrame) -> Examples:
    """`shots` holds the game's shot attempts with a `soft_goal` between 0 and 1."""
    holds = with_success(game.holds, game.rink).drop_nulls(["clock_s", "attack_sign", "team"])
    rows = in_pieces(holds)
    seen = game.seen_at(rows)
    labels = {
        f"{kind}_{side}": pl.when(~faces_empty_net(own=own)).then(
            scoring_chance(rows, shots.with_columns(chance=chance), own=own)
        )
        for kind, chance in (("soft", "soft_goal"), ("goal", (pl.col("type") == "goal") * 1.0))
        for side, own in (("for", True), ("against", False))
    }
    skaters = np.hstack([seen.own, seen.opponents])
    taker = game.slot_of(skaters, rows["next_player_id"], rows["next_track_id"])
    goalies = game.paths.stays.filter(role="goalie")["player_id"].implode()
    is_saved = pl.col("next_player_id").is_in(goalies) & (pl.col("next_team") != pl.col("team"))
    rows = rows.join(
        shots.select("event_id", "soft_goal"), "event_id", "left", maintain_order="left"
    )
    rows = rows.select(
        *("game_id", "period", "sequence", "action", "success", "x_m", "y_m", "end_x_m", "end_y_m"),
        soft_goal=pl.when(~faces_empty_net()).then("soft_goal"),
        speed_mps=pl.when(pl.col("action") == PASS, "success").then("speed_mps"),
        target=target_slots(game, rows, seen, DEFAULT_SPEED),
        taker=pl.when(is_saved).then(2 * SLOTS).otherwise(pl.Series(taker)),
        is_taken=pl.col("next_team").is_not_null(),
        **labels,
    )
    return Examples(rows, seen.snapshots).where(seen.is_tracked)


def as_on_camera(examples: Examples, rng: Generator) -> Examples:
    """Hide those whom a broadcast would not show, blur the rest, and forget the scoreboard."""
    now, count = examples.snapshots, len(examples.rows)
    aim_m = now.puck.real + rng.normal(_AIM_M, _AIM_SPREAD_M, count)
    half_m = rng.uniform(*_HALF_VIEW_M, count)

    def blurred(points: Points, spread: float) -> Points:
        return points + rng.normal(0, spread, (*points.shape, 2)) @ np.array([1, 1j])

    everyone = np.column_stack([now.own, now.opponents, now.goalie])
    is_seen = np.abs(everyone.real - aim_m[:, None]) < half_m[:, None]
    is_seen &= rng.random(is_seen.shape) > _HIDDEN_SHARE
    is_seen[:, 0] = True
    places = np.where(is_seen, blurred(everyone, _NOISE_M), NOWHERE)
    velocity = blurred(np.hstack([now.own_mps, now.opponents_mps]), _NOISE_MPS)
    velocity[~is_seen[:, :-1]] = NOWHERE
    unknown = np.full(count, np.nan)
    shown = replace(
        now,
        puck=np.where(rng.random(count) < 0.5, blurred(now.puck, _NOISE_M), places[:, 0]),
        own=places[:, :SLOTS],
        own_mps=velocity[:, :SLOTS],
        opponents=places[:, SLOTS:-1],
        opponents_mps=velocity[:, SLOTS:],
        goalie=places[:, -1],
        own_count=unknown,
        opposing_count=unknown,
        score_lead=unknown,
        game_time_s=unknown,
    )
    return Examples(examples.rows, shown)
