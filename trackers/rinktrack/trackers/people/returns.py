"""How well a beginning fits each earlier ending, by where a person can have skated to.

Odds are against somebody of whom nothing is known, who is as likely to turn up anywhere.
"""

import numpy as np

from rinktrack.core.arrays import Bools, Floats
from rinktrack.core.people import GOALIE, SKATER
from rinktrack.trackers.people.ends import INSIDE, Ends

_TOP_SPEED_MPS = 11.0
_SPEED_SPREAD_MPS = np.array([4.0, 2.2])  # along and across the rink
_DRIFT_MPS = np.array([2.0, 0.5])  # unseen, as they keep up with the play
_COURSE_HELD_S = 2.0
_WIDEST_SPREAD_M = np.array([25.0, 7.0])
_ICE_M2 = 1500.0
_FORGOTTEN_S = 16.0  # where somebody left says little after this long
_METRES_PER_HEIGHT = np.array([1.7, -4.0])  # in the picture, where depth is foreshortened
# Rows are the side left by and columns the side come in by: inside, left, right, top or bottom.
_SIDE_ODDS = np.array(
    [[2.0, 0.6, 0.6, 0.6], [0.4, 1.8, 0.1, 0.6], [0.4, 0.1, 1.8, 0.6], [0.5, 0.6, 0.6, 1.8]]
)
_BENCH_X_M, _BENCH_Y_M = 12.0, 11.0  # benches lie within this of the centre line, on either side
_TO_BENCH_MPS = 7.0
_CHANGE_EVERY_S = 25.0  # of the time that a skater has to spare while out of view
_CHANGE_NEAR_BENCH_S = 4.0  # likewise, for one last seen on the way there
_EARLY_S = 1.0  # a substitute steps on this long before the other arrives
_MAX_HANDOVER_S = 2.5
_GOALIE_RANGE_M = 20.0
_INTERMISSION_S = 120.0


def return_odds(role: int, tails: Ends, head: Ends) -> tuple[Floats, Floats]:
    """Return the odds that `head` is each tail's own person, and that it is their substitute."""
    gap_s = head.time_s - tails.time_s
    same_scene = tails.scene == head.scene
    offset_m, velocity_mps = _way_between(tails, head)
    if role == GOALIE:
        is_far = np.linalg.norm(offset_m, axis=1) > _GOALIE_RANGE_M
        own = np.where(is_far & (same_scene | (gap_s < _INTERMISSION_S)), 1e-3, 1.0)
    else:
        skating = _skating_odds(offset_m, velocity_mps, gap_s.clip(0))
        skating *= _SIDE_ODDS[tails.side, head.side] ** np.exp(-gap_s.clip(0) / _FORGOTTEN_S)
        own = np.where(same_scene, skating, 1.0)
    changed, entry = np.full(len(gap_s), 0.005), 1.0
    if role == SKATER:
        # Any time may have passed in a cut.
        changed = np.where(same_scene, _chance_of_change(tails, head, gap_s), 0.6)
        entry = 8.0 if _is_at_bench(head) else 1.0
    kit_distance = np.square(tails.kit - head.kit).sum(axis=1) / 2
    own *= np.exp(-(kit_distance - 0.08).clip(0) / 0.03)
    return own * (1 - changed) * (gap_s > 0), entry * changed * (gap_s > -_MAX_HANDOVER_S)


def _way_between(tails: Ends, head: Ends) -> tuple[Floats, Floats]:
    """Return offsets and mean velocities: on the rink, or else judged from the picture, or NaN."""
    scale = _METRES_PER_HEIGHT * 2 / (tails.height_px + head.height_px)[:, None]
    signs = np.array([-1, -1, 1, 1])
    in_picture = (head.in_picture + signs * tails.in_picture) * np.tile(scale, 2)
    in_picture[tails.scene != head.scene] = np.nan
    on_rink = head.on_rink + signs * tails.on_rink
    way = np.where(np.isnan(on_rink), in_picture, on_rink)
    return way[:, :2], way[:, 2:] / 2


def _skating_odds(offset_m: Floats, velocity_mps: Floats, gap_s: Floats) -> Floats:
    """Velocity is an Ornstein-Uhlenbeck process, of which both ends were seen."""
    held_s = 2 * _COURSE_HELD_S * np.tanh(gap_s / (2 * _COURSE_HELD_S))
    wander_m2 = 2 * _COURSE_HELD_S * (gap_s - held_s)[:, None] * _SPEED_SPREAD_MPS**2
    variance_m2 = wander_m2 + np.square(0.7 + _DRIFT_MPS * held_s[:, None])
    variance_m2 = 1 / (1 / variance_m2 + 1 / _WIDEST_SPREAD_M**2)
    surprise = (np.square(offset_m - velocity_mps * held_s[:, None]) / variance_m2).sum(axis=1)
    # Student's t with six degrees of freedom, as skaters stop and turn more than a Gaussian does.
    density = (1 + surprise / 6) ** -4 / (2 * np.pi * np.sqrt(variance_m2.prod(axis=1)))
    remembered = np.exp(-np.square(gap_s / _FORGOTTEN_S))
    in_reach = np.linalg.norm(offset_m, axis=1) < 5 + _TOP_SPEED_MPS * gap_s
    return in_reach * (remembered * density * _ICE_M2 + 1 - remembered)


def _chance_of_change(tails: Ends, head: Ends, gap_s: Floats) -> Floats:
    detour_m = np.nan_to_num(_from_bench_m(tails.on_rink) + _from_bench_m(head.on_rink), nan=14)
    spare_s = (gap_s + _EARLY_S - detour_m / _TO_BENCH_MPS).clip(0)
    bound_for_m = tails.on_rink[:, :2] + tails.on_rink[:, 2:] * _EARLY_S
    every_s = np.where(_from_bench_m(bound_for_m) < 1, _CHANGE_NEAR_BENCH_S, _CHANGE_EVERY_S)
    return np.where(_is_at_bench(tails), 0.8, 1 - 0.99 * np.exp(-spare_s / every_s))


def _from_bench_m(xy_m: Floats) -> Floats:
    x_m, y_m = np.abs(xy_m.T[:2])
    return np.hypot((x_m - _BENCH_X_M).clip(0), (_BENCH_Y_M - y_m).clip(0))


def _is_at_bench(ends: Ends) -> Bools:
    """Whether the stay begins or ends there in plain view."""
    return (_from_bench_m(ends.on_rink) == 0) & (ends.side == INSIDE)
