"""One puck through a whole scene: the best path through every frame's candidates.

A path gains by each candidate's score. It pays to start, to go unseen and to change its velocity.
Boxes play no part, so the puck may move many times its own width between frames. Nothing is
smoothed, which leaves bounces as sharp as they were seen.
"""

import numpy as np

from rinktrack.core.arrays import Bools, Floats, Ints, expand_ranges
from rinktrack.core.smoothing import interpolate
from rinktrack.trackers.timeline import Timeline

_EVEN_SCORE = 0.25  # a candidate with this score neither helps nor hurts
_START_COST, _UNSEEN_COST_PER_S, _STANDING_COST = 5.0, 4.0, 1.2
_MAX_HIDDEN_S, _MAX_SPEED_MPS = 0.6, 50.0
_KICK_COST = 2.5  # of a pass, a shot or a bounce, after which the old velocity says nothing
_NOISE_M, _WANDER_MPS = 0.1, 3.0
_STANDING_M, _STANDING_S = 0.12, (0.5, 0.7)


def follow_puck(
    frame: Ints, uv_px: Floats, score: Floats, timeline: Timeline, px_per_m: float
) -> tuple[Floats, Bools]:
    """Return the puck's pixel on each frame of the scene, NaN if lost, and where it was seen.

    Candidates are in order of frame. `px_per_m` is the rough scale of the steady plane.
    """
    path_px, seen = np.full((len(timeline.time_s), 2), np.nan), np.zeros(len(timeline.time_s), bool)
    steady_px, time_s = timeline.steady(frame, np.tile(uv_px, 2)), timeline.times_s(frame)
    xy_m = steady_px[:, :2] / px_per_m
    gain = _logit(score) - _logit(_EVEN_SCORE) - _STANDING_COST * _stands_still(time_s, xy_m)
    for stretch in _best_stretches(time_s, xy_m, gain):
        frames = np.arange(frame[stretch[0]], frame[stretch[-1]] + 1)
        filled_px = interpolate(timeline.times_s(frames), time_s[stretch], steady_px[stretch])
        path_px[frames - timeline.first_frame] = timeline.in_picture(frames, filled_px)[:, :2]
        seen[frame[stretch] - timeline.first_frame] = True
    return path_px, seen


def _logit(chance: Floats | float) -> Floats:
    return np.log(chance) - np.log1p(-np.minimum(chance, 0.999))


def _stands_still(time_s: Floats, xy_m: Floats) -> Bools:
    """Find the candidates that are in the same spot half a second earlier or later."""
    earlier, later = expand_ranges(*(time_s.searchsorted(time_s + lag_s) for lag_s in _STANDING_S))
    same = np.linalg.norm(xy_m[earlier] - xy_m[later], axis=1) < _STANDING_M
    return np.bincount(np.r_[earlier[same], later[same]], minlength=len(time_s)) >= 2


def _best_stretches(time_s: Floats, xy_m: Floats, gain: Floats) -> list[Ints]:
    """Dynamic programming over candidates; each keeps the velocity of its best way in."""
    total, velocity_mps = np.zeros(len(gain)), np.zeros((len(gain), 2))
    before, is_start = np.full(len(gain), -1), np.ones(len(gain), bool)
    best_end, best_total = -1, 0.0
    firsts = np.flatnonzero(np.diff(time_s, prepend=-np.inf)).tolist()
    for first, end in zip(firsts, [*firsts[1:], len(gain)], strict=False):
        now = np.arange(first, end)
        total[now], before[now] = best_total - _START_COST, best_end
        if len(recent := np.arange(time_s.searchsorted(time_s[first] - _MAX_HIDDEN_S), first)):
            gap_s = time_s[first] - time_s[recent]
            step_m = xy_m[now, None] - xy_m[recent]
            cost = _link_costs(step_m, gap_s, velocity_mps[recent], is_start[recent])
            way_in = (total[recent] - cost).argmax(axis=1)
            via = (total[recent] - cost).max(axis=1)
            linked = via > total[now]
            rows, way_in = now[linked], way_in[linked]
            total[rows], before[rows], is_start[rows] = via[linked], recent[way_in], False
            velocity_mps[rows] = step_m[linked, way_in] / gap_s[way_in, None]
        total[now] += gain[now]
        if total[now].max() > best_total:
            best_end, best_total = first + int(total[now].argmax()), float(total[now].max())
    path = []
    while best_end >= 0:
        path.append(best_end)
        best_end = before[best_end]
    chosen = np.array(path[::-1], int)
    return np.split(chosen, np.flatnonzero(is_start[chosen]))[1:]


def _link_costs(step_m: Floats, gap_s: Floats, velocity_mps: Floats, is_start: Bools) -> Floats:
    """The cost of (new, old, 2) steps from old candidates that have these velocities."""
    miss_m = np.linalg.norm(step_m - velocity_mps * gap_s[:, None], axis=2)
    gliding = np.log1p(np.square(miss_m / (_NOISE_M + _WANDER_MPS * gap_s)))
    speed_share = np.linalg.norm(step_m, axis=2) / (_NOISE_M + _MAX_SPEED_MPS * gap_s)
    kicked = _KICK_COST * (speed_share + ~is_start)
    return np.where(
        speed_share < 1, np.minimum(gliding, kicked) + _UNSEEN_COST_PER_S * gap_s, np.inf
    )
