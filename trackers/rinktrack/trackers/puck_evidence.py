"""How much each candidate speaks for the puck, given the rest of its scene."""

from collections.abc import Sequence

import numpy as np
from scipy.special import logit

from rinktrack.core import boxes
from rinktrack.core.arrays import Bools, Floats, Ints, expand_ranges, group_rows
from rinktrack.trackers.tracklets import Tracklet

_MIN_EVEN_SCORE = 0.35
_MIN_EVEN_SCORE_UNMAPPED = 0.75  # such a scene may show no ice at all
_STANDING_COST, _ON_BODY_COST = 2.0, 1.0
_STANDING_M, _STANDING_S = 0.12, (0.25, 0.7)
_ABOVE_KNEES = 0.65  # of a box's height


def log_odds(
    time_s: Floats, xy_m: Floats, score: Floats, on_body: Bools, is_mapped: bool
) -> Floats:
    """Return 0 for a candidate that is as strong as the scene's usual best false one."""
    odds = logit(np.minimum(score, 0.999))
    odds -= _STANDING_COST * _stands_still(time_s, xy_m) + _ON_BODY_COST * on_body
    # There is one puck, so each frame's runner-up shows how high this footage's clutter scores.
    frames = group_rows(np.unique(time_s, return_inverse=True)[1])
    runners_up = [np.sort(odds[rows])[-2] if len(rows) > 1 else -np.inf for rows in frames]
    least = logit(_MIN_EVEN_SCORE if is_mapped else _MIN_EVEN_SCORE_UNMAPPED)
    return odds - max(np.median(runners_up or [least]), least)


def on_bodies(frame: Ints, uv_px: Floats, people: Sequence[Tracklet]) -> Bools:
    """Find the candidates above somebody's knees, where helmets and kits have dark spots."""
    found = np.zeros(len(frame), bool)
    for person in people:
        row, spot = expand_ranges(*(frame.searchsorted(person.frame + end) for end in (0, 1)))
        xyxy_px = person.xyxy_px[row]
        share = (uv_px[spot] - xyxy_px[:, :2]) / boxes.sizes(xyxy_px).clip(1)
        found[spot[((share > (0, -0.05)) & (share < (1, _ABOVE_KNEES))).all(axis=1)]] = True
    return found


def _stands_still(time_s: Floats, xy_m: Floats) -> Bools:
    """Find the candidates that are in the same spot a moment earlier or later."""
    earlier, later = expand_ranges(*(time_s.searchsorted(time_s + lag_s) for lag_s in _STANDING_S))
    same = np.linalg.norm(xy_m[earlier] - xy_m[later], axis=1) < _STANDING_M
    return np.bincount(np.r_[earlier[same], later[same]], minlength=len(time_s)) >= 3
