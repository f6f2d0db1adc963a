"""From a track's boxes to its place and velocity on the ice."""

from dataclasses import replace

import numpy as np

from rinktrack.core import boxes
from rinktrack.core.arrays import Floats, group_rows
from rinktrack.core.rink import BOARDS_HEIGHT_M, Rink
from rinktrack.core.smoothing import smooth
from rinktrack.cv.mapping.mapping import Mapping, transform
from rinktrack.cv.mapping.pose import back_project, heights_m
from rinktrack.trackers.timeline import Timeline
from rinktrack.trackers.tracklets import Tracklet

_SKATES_OF_BOX = 0.06  # a box ends at the nearer skate; the middle of the two is this much higher
_USUAL_HEIGHT_M = 1.65  # of somebody skating
_OFF_ICE_M = 1.2
_SMOOTHING_S = 0.22
_OUTLIER_M = 0.5
_MIN_SPAN_FOR_VELOCITY_S = 0.3


def place_on_rink(
    track: Tracklet, timeline: Timeline, mapping: Mapping, rink: Rink
) -> tuple[Tracklet, Floats]:
    """Return the rows that are not off the ice, and for each x, y, vx and vy, NaN if unknown."""
    motion = np.full((len(track.frame), 4), np.nan)
    mapped = np.flatnonzero(np.isfinite(mapping.quality[track.frame - timeline.first_frame]))
    at = track.frame[mapped] - timeline.first_frame
    xy_m, weight = _measure(
        track.xyxy_px[mapped], mapping.image_to_rink[at], mapping.projection[at], rink, timeline
    )
    weight *= np.where(track.detected[mapped], 1, 0.5)
    off_ice = rink.beyond_boards_m(xy_m) > _OFF_ICE_M
    kept = np.ones(len(track.frame), bool)
    kept[mapped] = ~off_ice
    kept &= off_ice.sum() <= 0.8 * len(mapped)

    mapped, xy_m, weight = mapped[~off_ice], rink.keep_inside(xy_m[~off_ice], 0.2), weight[~off_ice]
    time_s = timeline.times_s(track.frame[mapped])
    for rows in group_rows(track.frame[mapped] - np.arange(len(mapped))):  # unbroken stretches
        motion[mapped[rows]] = _trajectory(time_s[rows], xy_m[rows], weight[rows])
    rows_kept = {name: getattr(track, name)[kept] for name in ("frame", "xyxy_px", "score")}
    return replace(track, **rows_kept), motion[kept]


def _measure(
    xyxy_px: Floats, image_to_rink: Floats, projection: Floats, rink: Rink, timeline: Timeline
) -> tuple[Floats, Floats]:
    """Return places by the skates, or by the head where those are hidden, and their weights."""
    middle_px, (x1_px, top_px, x2_px, bottom_px) = boxes.centres(xyxy_px)[:, 0], xyxy_px.T
    skates_px = np.column_stack([middle_px, bottom_px - _SKATES_OF_BOX * (bottom_px - top_px)])
    xy_m = transform(image_to_rink, skates_px)
    width, height = timeline.size
    hidden = bottom_px > 0.99 * height
    weight = np.where((x1_px < 0.005 * width) | (x2_px > 0.995 * width), 0.3, 1.0)
    if not len(xyxy_px) or not np.isfinite(projection).all():
        return xy_m, weight * np.where(hidden, 0.1, 1)

    def at_height(v_px: Floats, height_m: float) -> Floats:
        return back_project(projection, np.column_stack([middle_px, v_px])[:, None], height_m)[:, 0]

    hidden |= rink.beyond_boards_m(at_height(bottom_px, BOARDS_HEIGHT_M)) > -0.25
    height_m = heights_m(projection, xy_m, top_px)
    usual_m = float(np.median(height_m[~hidden])) if (~hidden).sum() >= 5 else _USUAL_HEIGHT_M
    # Behind the far boards stands the bench, whose skates are hidden too.
    by_head = hidden & (xy_m[:, 1] < 0) | (bottom_px > 0.99 * height)
    xy_m[by_head] = at_height(top_px, usual_m)[by_head]
    # A box that is short for its person has lost its skates behind somebody else.
    return xy_m, weight * np.where(by_head, 0.2, (height_m / usual_m).clip(0.5, 1) ** 6)


def _trajectory(time_s: Floats, xy_m: Floats, weight: Floats) -> Floats:
    path_m = smooth(time_s, xy_m, weight, _SMOOTHING_S)
    surprise = np.square(path_m - xy_m).sum(axis=1) / _OUTLIER_M**2
    path_m = smooth(time_s, xy_m, weight / (1 + surprise), _SMOOTHING_S)
    if np.ptp(time_s) < _MIN_SPAN_FOR_VELOCITY_S:
        return np.hstack([path_m, np.full_like(path_m, np.nan)])
    return np.hstack([path_m, np.gradient(path_m, time_s, axis=0)])
