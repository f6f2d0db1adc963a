"""The camera's motion, inferred from the boxes where there are no pictures to measure it in.

A pan moves everybody alike, so the mean step of all tracks stands in for it. That also takes out
the flow of the play, which helps as much: a hidden player tends to go where the others go.
"""

import numpy as np

from rinktrack.core import boxes
from rinktrack.core.smoothing import smooth
from rinktrack.trackers.timeline import Timeline
from rinktrack.trackers.tracklets import Bundle

_SMOOTHING_S = 0.04
_MIN_CROWD = 3  # fewer people than this move the estimate only by their share of it


def following_the_crowd(timeline: Timeline, tracklets: Bundle) -> Timeline:
    """Return the timeline with the crowd's motion in the frames where the camera's is unknown."""
    unknown = np.isnan(timeline.camera_motion).any(axis=(1, 2))
    if not unknown[1:].any():
        return timeline
    is_step = np.diff(tracklets.frame) == 1
    is_step[tracklets.first[1:] - 1] = False
    at = tracklets.frame[1:][is_step] - timeline.first_frame
    steps_px = np.diff(boxes.centres(tracklets.xyxy_px), axis=0)[is_step]
    people = np.bincount(at, minlength=len(unknown)).clip(_MIN_CROWD)
    mean_px = np.column_stack([np.bincount(at, axis, len(unknown)) / people for axis in steps_px.T])
    path_px = smooth(timeline.time_s, mean_px.cumsum(axis=0), np.ones(len(unknown)), _SMOOTHING_S)
    motion = timeline.camera_motion.copy()
    motion[unknown] = np.eye(3)[:2]
    motion[unknown, :, 2] = np.diff(path_px, axis=0, prepend=path_px[:1])[unknown]
    return Timeline(timeline.first_frame, timeline.time_s, motion, timeline.size)
