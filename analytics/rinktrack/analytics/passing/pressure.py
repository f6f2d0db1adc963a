"""Pressure on a player, after Andrienko et al. (2017)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from rinktrack.analytics.passing.plane import Points, as_points, as_velocities, dot, unit
from rinktrack.core.arrays import Floats
from rinktrack.core.rink import FOOT_M


@dataclass(frozen=True)
class PressureZone:
    """An oval that reaches farthest towards the attacked goal; by default Radke's, for hockey."""

    front_m: float = 15 * FOOT_M
    back_m: float = 5 * FOOT_M
    exponent: float = 1.0
    look_ahead_s: float = 0.4  # opponents count where they will be by then, if that is worse


HOCKEY, FOOTBALL = PressureZone(), PressureZone(9, 3, 1.75)


def pressure(
    player_xy: ArrayLike,
    opponents_xy: ArrayLike,
    goal_xy: ArrayLike,
    *,
    player_mps: ArrayLike | None = None,
    opponents_mps: ArrayLike | None = None,
    zone: PressureZone = HOCKEY,
) -> float | Floats:
    """Return the sum of (1 - distance / reach) ** exponent over the opponents within reach.

    Takes (..., 2) players, (..., K, 2) opponents and the attacked goal, in metres.
    """
    player, opponents = as_points(player_xy), np.atleast_1d(as_points(opponents_xy))
    closing = as_velocities(opponents_mps, opponents) - as_velocities(player_mps, player)[..., None]
    total = pressure_of(opponents - player[..., None], closing, as_points(goal_xy) - player, zone)
    return total if total.ndim else float(total)


def pressure_of(
    offsets: Points, closing: Points, to_goal: Points, zone: PressureZone = HOCKEY
) -> Floats:
    """`pressure` from the opponents' places and velocities, both relative to the player."""
    both = np.array([offsets + ahead_s * closing for ahead_s in (0, zone.look_ahead_s)])
    distance_m = np.abs(both)
    z = (1 + dot(both, unit(to_goal)[..., None]) / (distance_m + 1e-9)) / 2
    reach_m = zone.back_m + (zone.front_m - zone.back_m) * z * (z * z + 0.3) / 1.3
    each = np.fmax(1 - distance_m / reach_m, 0).max(axis=0) ** zone.exponent
    return np.where(np.isnan(to_goal), np.nan, each.sum(axis=-1))
