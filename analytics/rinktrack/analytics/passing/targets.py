"""Whom a pass was meant for (Murto 2023)."""

import numpy as np
import polars as pl

from rinktrack.analytics.passing.movement import PassSpeed
from rinktrack.analytics.passing.plane import Points, as_points, known_or_zero, unit
from rinktrack.analytics.snapshots.tracked import Seen, TrackedGame
from rinktrack.core.arrays import Ints

_RANGES_M = np.geomspace(1.5, 40, 18)
_SPREAD_M, _SPREAD_PER_M = 0.5, 0.15  # how far off a pass may be and still count for a teammate
_FADE_M = 20.0  # the puck seldom goes by one teammate on its way to another


def intended_receivers(
    start: Points, heading: Points, teammates: Points, teammates_mps: Points, speed: PassSpeed
) -> Ints:
    """Return the teammate nearest to the puck's projected places most often, or -1.

    Takes (N,) starts and directions, and (N, R) teammates. The puck goes on at the usual speed,
    so that neither how far it really got nor who took it has a say. A near miss weighs more.
    """
    puck = start[:, None] + unit(heading)[:, None] * _RANGES_M
    time_s = speed.duration_s(_RANGES_M)[:, None]
    places = teammates[:, None] + known_or_zero(teammates_mps)[:, None] * time_s
    miss = np.abs(places - puck[..., None]) / (_SPREAD_M + _SPREAD_PER_M * _RANGES_M)[:, None]
    miss = np.fmin(miss, np.inf)
    is_nearest = miss == miss.min(axis=-1, keepdims=True)
    votes = (is_nearest / (1 + miss**2) ** 2 * np.exp(-_RANGES_M / _FADE_M)[:, None]).sum(axis=1)
    return np.where((votes.max(axis=1) > 0) & (heading != 0), votes.argmax(axis=1), -1)


def target_slots(game: TrackedGame, passes: pl.DataFrame, seen: Seen, speed: PassSpeed) -> Ints:
    """Return each pass's target among the snapshot's own players, or -1.

    Completed passes are treated just as failed ones, or the way of finding the target would tell
    them apart. So a source's named receivers count only if it names them for failed passes too.
    """
    if "incomplete" in game.events["outcome"]:
        named = game.slot_of(seen.own, passes["other_player_id"], passes["other_track_id"])
        return np.where(named > 0, named, -1)
    now = seen.snapshots
    end = as_points(passes.select("rink_end_x_m", "rink_end_y_m").to_numpy()) * seen.sign
    found = intended_receivers(now.puck, end - now.puck, now.own[:, 1:], now.own_mps[:, 1:], speed)
    return np.where(found >= 0, found + 1, -1)
