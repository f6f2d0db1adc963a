"""Filling a track's gaps and calming its boxes."""

from dataclasses import replace

import numpy as np

from rinktrack.core import boxes
from rinktrack.core.smoothing import interpolate, smooth
from rinktrack.trackers.timeline import Timeline
from rinktrack.trackers.tracklets import Tracklet

_MAX_GAP_AT_EDGE_S = 0.3  # after longer, somebody last seen at the edge was out of the picture
_GAP_WEIGHT = 0.003  # of the straight line through a gap, which keeps the curve from swinging out


def fill_and_smooth(track: Tracklet, timeline: Timeline, smoothing_s: float) -> Tracklet:
    """Return the track with a row for every frame in which it is in the picture."""
    frame = np.arange(track.frame[0], track.frame[-1] + 1)
    seen_frame, seen_px = track.frame[track.detected], track.xyxy_px[track.detected]
    time_s, seen_s = timeline.times_s(frame), timeline.times_s(seen_frame)
    score = np.full(len(frame), np.nan)
    score[seen_frame - frame[0]] = track.score[track.detected]
    steady = timeline.steady(seen_frame, seen_px)
    filled = interpolate(time_s, seen_s, steady)
    calm = smooth(time_s, filled, np.nan_to_num(score).clip(_GAP_WEIGHT), smoothing_s)
    calm[:, 2:] = np.maximum(calm[:, 2:], filled[:, 2:] / 2)
    xyxy_px = timeline.in_picture(frame, calm)

    at_edge = timeline.touches_edge(seen_px)
    left_picture = at_edge[:-1] & at_edge[1:] & (np.diff(seen_s) > _MAX_GAP_AT_EDGE_S)
    away = np.r_[left_picture, False][np.searchsorted(seen_frame, frame, "right") - 1]
    away |= boxes.areas(boxes.clip(xyxy_px, timeline.size)) < 0.5 * boxes.areas(xyxy_px)
    shown = ~np.isnan(score) | ~away
    return replace(track, frame=frame[shown], xyxy_px=xyxy_px[shown], score=score[shown])
