"""One puck through a whole scene: the best path through every frame's candidates.

A path gains by each candidate's evidence. It pays to start, to go unseen and to change its
velocity. Overlap plays no part, so the puck may move many times its own width between frames.
Nothing is smoothed, which leaves bounces as sharp as they were seen.
"""

from collections.abc import Sequence

import numpy as np

from rinktrack.core.arrays import Bools, Floats, Ints
from rinktrack.core.smoothing import interpolate
from rinktrack.trackers.puck_evidence import log_odds, on_bodies
from rinktrack.trackers.timeline import Timeline
from rinktrack.trackers.tracklets import Tracklet

_BOX_HEIGHT_M = 1.6
_START_COST, _UNSEEN_COST_PER_S = 6.5, 3.5
_MAX_HIDDEN_S, _MAX_SPEED_MPS = 0.6, 50.0
_KICK_COST = 3.0  # of a pass, a shot or a bounce, after which the old velocity says nothing
_NOISE_M, _WANDER_MPS = 0.1, 3.0
_STALE_S = 0.15  # the mean velocity over a longer gap may not be the one at its end
_MAX_DOUBT_M, _MIN_PART_GAIN = 1.5, 1.0
_FLIGHT_MPS, _FLIGHT_GAIN = 6.0, 1.0  # skates, tape and helmets are mostly slower


def follow_puck(
    frame: Ints,
    uv_px: Floats,
    score: Floats,
    timeline: Timeline,
    people: Sequence[Tracklet],
    is_mapped: bool,
) -> tuple[Floats, Bools]:
    """Return the puck's pixel on each frame of the scene, NaN if lost, and where it was seen.

    Candidates are in order of frame. `people`, of whom there is at least one, give the scale.
    """
    path_px, seen = np.full((len(timeline.time_s), 2), np.nan), np.zeros(len(timeline.time_s), bool)
    steady_px, time_s = timeline.steady(frame, np.tile(uv_px, 2)), timeline.times_s(frame)
    heights_px = np.concatenate([timeline.steady(p.frame, p.xyxy_px)[:, 3] for p in people])
    xy_m = steady_px[:, :2] * _BOX_HEIGHT_M / np.median(heights_px)
    gain = log_odds(time_s, xy_m, score, on_bodies(frame, uv_px, people), is_mapped)
    stretches = _best_stretches(time_s, xy_m, gain)
    parts = (part for s in stretches for part in np.split(s, _doubtful_gaps(time_s[s], xy_m[s])))
    for stretch in (part for part in parts if gain[part].sum() > _MIN_PART_GAIN):
        frames = np.arange(frame[stretch[0]], frame[stretch[-1]] + 1)
        filled_px = interpolate(timeline.times_s(frames), time_s[stretch], steady_px[stretch])
        path_px[frames - timeline.first_frame] = timeline.in_picture(frames, filled_px)[:, :2]
        seen[frame[stretch] - timeline.first_frame] = True
    return path_px, seen


def _doubtful_gaps(time_s: Floats, xy_m: Floats) -> Ints:
    """Return the rows that follow a gap in which the puck turned, nobody knows where."""
    step_m, gap_s = np.diff(xy_m, axis=0), np.diff(time_s)[:, None]
    velocity_mps = np.pad(step_m / gap_s, ((1, 1), (0, 0)))
    # A straight line will do if it goes on as the puck came, or as it left.
    expected_m = np.array([velocity_mps[:-2], velocity_mps[2:]]) * gap_s
    doubt_m = np.linalg.norm(step_m - expected_m, axis=2).min(axis=0)
    return np.flatnonzero(doubt_m > _MAX_DOUBT_M) + 1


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
            is_fresh = is_start[recent] | (time_s[recent] - time_s[before[recent]] > _STALE_S)
            cost = _link_costs(step_m, gap_s, velocity_mps[recent], is_fresh)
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


def _link_costs(step_m: Floats, gap_s: Floats, velocity_mps: Floats, is_fresh: Bools) -> Floats:
    """The cost of (new, old, 2) steps from old candidates; fresh ones may take any velocity."""
    miss_m = np.linalg.norm(step_m - velocity_mps * gap_s[:, None], axis=2)
    gliding = np.log1p(np.square(miss_m / (_NOISE_M + _WANDER_MPS * gap_s)))
    # Over a long gap, any two spots are joined by a fast straight line: that proves no flight.
    is_flying = (np.linalg.norm(velocity_mps, axis=1) > _FLIGHT_MPS) & (gap_s <= _STALE_S)
    gliding -= _FLIGHT_GAIN * is_flying
    speed_share = np.linalg.norm(step_m, axis=2) / (_NOISE_M + _MAX_SPEED_MPS * gap_s)
    kicked = _KICK_COST * (speed_share + ~is_fresh)
    return np.where(
        speed_share < 1, np.minimum(gliding, kicked) + _UNSEEN_COST_PER_S * gap_s, np.inf
    )
