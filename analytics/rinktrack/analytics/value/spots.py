"""Features of places where the puck is or may go: the place, who is near it, and the net."""

import numpy as np

from rinktrack.analytics.passing.boards import depth_m
from rinktrack.analytics.passing.lanes import gamma_of
from rinktrack.analytics.passing.plane import NOWHERE, Points, dot, known_or_zero, least, unit
from rinktrack.analytics.passing.pressure import pressure_of
from rinktrack.analytics.snapshots.arrays import Snapshots
from rinktrack.analytics.value.shot_map import ShotMap
from rinktrack.core.arrays import Bools, Floats
from rinktrack.core.rink import GOAL_WIDTH_M

Features = dict[str, Floats]

FAR_M = 15.0  # a player farther off than this makes no difference
_USUAL_SKATERS = 5
_GOALIE_WIDTH_M = 1.1
_SHOOT_FROM_M, _STICK_M, _CARRIED_S = 4.0, 1.5, 0.5
_IN_RUSH_M = 3.0


def spot_features(
    snapshots: Snapshots,
    spots: Points,
    velocity: Points,
    after_s: Floats,
    is_self: Bools,
    shot_map: ShotMap,
) -> Features:
    """Describe (N, K) spots as they will be `after_s` from now; `is_self` is (K, SLOTS)."""
    goal = snapshots.rink.goal_line_x_m
    to_goal, later_s = goal - spots, after_s[..., None]
    heading = unit(to_goal)
    rivals_mps, mates_mps = (
        known_or_zero(each)[:, None] for each in (snapshots.opponents_mps, snapshots.own_mps)
    )
    rivals = snapshots.opponents[:, None] + later_s * rivals_mps - spots[..., None]
    mates = snapshots.own[:, None] + later_s * mates_mps - spots[..., None]
    mates[:, is_self] = NOWHERE
    closing = rivals_mps - velocity[..., None]
    unseen = unseen_skaters(snapshots.opponents, snapshots.opposing_count)[:, None]
    drive_m = _drive_m(rivals + _CARRIED_S * closing, to_goal, unseen > 0)
    xg, drive_xg = shot_map.at(np.stack([-to_goal, drive_m * heading - to_goal]))
    defenders, attackers = (rivals.real > -1).sum(axis=-1), (mates.real > -_IN_RUSH_M).sum(axis=-1)
    return {
        "x_m": spots.real,
        "y_m": spots.imag,
        "boards_m": depth_m(spots, snapshots.rink),
        "speed_mps": np.abs(velocity),
        "goalwards_mps": dot(velocity, heading),
        "sideways_mps": velocity.imag,
        "goal_m": np.abs(to_goal),
        "goal_angle": np.abs(np.angle(to_goal)),
        "xg": xg,
        "drive_xg": np.maximum(xg, drive_xg),
        "pressure": pressure_of(rivals, closing, to_goal),
        # Those out of view are taken to be back, as defenders nearly always are.
        "defenders": defenders + np.minimum(unseen, np.maximum(2 - defenders, 0)),
        "attackers": attackers,
        "shot_lane": log_gamma(gamma_of(np.zeros_like(spots), to_goal, rivals)),
        **_nearest("rival", rivals, closing, to_goal),
        **_nearest("mate", mates, mates_mps - velocity[..., None], to_goal),
        **_goalie_cover(snapshots.goalie[:, None] - spots, to_goal),
    }


def unseen_skaters(places: Points, count: Floats) -> Floats:
    on_ice = np.where(np.isnan(count), _USUAL_SKATERS, count)
    return np.maximum(on_ice - np.isfinite(places).sum(axis=1), 0)


def log_gamma(gamma: Floats) -> Floats:
    """A way that does not exist is as bad as one that is shut."""
    return np.log(np.minimum(np.fmax(gamma, 0), 3) + 0.05)


def _drive_m(rivals: Points, to_goal: Points, some_unseen: Bools) -> Floats:
    """How far one can skate at the net before an opponent of the same speed gets a stick there."""
    ahead_m = dot(rivals, unit(to_goal)[..., None]) + _STICK_M
    met_m = (dot(rivals, rivals) - _STICK_M**2) / (2 * ahead_m.clip(1e-3))
    limit_m = np.minimum(np.abs(to_goal) - _SHOOT_FROM_M, np.where(some_unseen, FAR_M / 2, np.inf))
    return np.fmin(least(met_m), limit_m).clip(0)


def _nearest(name: str, offsets: Points, closing: Points, to_goal: Points) -> Features:
    nearest = np.fmin(dot(offsets, offsets), np.inf).argmin(axis=-1)
    cells = np.arange(len(nearest))[:, None], np.arange(nearest.shape[1]), nearest
    offset, velocity = offsets[cells], closing[cells]
    towards = unit(offset)
    return {
        f"{name}_m": np.sqrt(np.fmin(np.abs(offset), FAR_M)),  # the first metres matter most
        f"{name}_closing_mps": -dot(velocity, towards),
        f"{name}_goal_side": dot(towards, unit(to_goal)),
        f"{name}_goal_m": np.abs(to_goal - offset),
    }


def _goalie_cover(goalie: Points, to_goal: Points) -> Features:
    """From the spot: the angle of net that the goalie leaves, and how far off line they are."""
    turn = unit(to_goal).conj()
    posts = np.angle(
        (to_goal[..., None] + GOAL_WIDTH_M / 2 * np.array([-1j, 1j])) * turn[..., None]
    )
    low, high, seen = posts[..., 0], posts[..., 1], goalie * turn
    middle, half = np.angle(seen), np.arctan2(_GOALIE_WIDTH_M / 2, np.abs(seen))
    covered = (np.minimum(high, middle + half) - np.maximum(low, middle - half)).clip(0)
    return {
        "open_net": np.sqrt((high - low - covered).clip(0)),
        "goalie_off_line_m": np.abs(seen.imag).clip(max=3),
        "goalie_out_m": np.abs(to_goal - goalie).clip(max=4),
    }
