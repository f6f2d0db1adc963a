"""From the cameras of key frames to a smooth one for every frame.

Camera motion is exact from frame to frame but drifts; fits do not drift but jitter. So the motion
is added up, and only its slowly changing difference from the fits is smoothed.
"""

import numpy as np

from rinktrack.core.arrays import Bools, Floats, Ints
from rinktrack.core.camera_motion import zoom_of
from rinktrack.core.smoothing import interpolate, smooth
from rinktrack.cv.mapping.mapping import Mapping
from rinktrack.cv.mapping.pose import LOG_FOCAL, PAN, TILT, projection
from rinktrack.cv.mapping.quality import MIN_QUALITY

_REACH_S, _MAX_BRIDGE_S = 0.4, 3.0  # beyond a fitted frame, and between two
_SMOOTHING_S = 0.2
_MAX_DISAGREEMENT = 0.04  # with the neighbouring fits, in picture widths


def follow_camera(
    time_s: Floats, motion: Floats, key: Ints, poses: Floats, qualities: Floats, to_pixels: Floats
) -> Mapping:
    """Take a scene's times and (T, 2, 3) motion in pixels, and the fits of its rows `key`."""
    mapping = Mapping.unknown(len(time_s))
    good = qualities >= MIN_QUALITY
    if not good.any():
        return mapping
    key, poses, qualities = key[good], poses[good], qualities[good]
    added_up = _add_up(motion, interpolate(time_s, time_s[key], poses), to_pixels)
    drift = poses - added_up[key]
    steady = _agrees_with_neighbours(drift, np.exp(poses[:, LOG_FOCAL]))
    if not steady.any():
        return mapping
    key_s, qualities = time_s[key[steady]], qualities[steady]
    slow_drift = smooth(key_s, drift[steady], qualities**2, _SMOOTHING_S)

    after = key_s.searchsorted(time_s)
    bounds_s = np.r_[-np.inf, key_s, np.inf]
    from_key_s = np.minimum(time_s - bounds_s[after], bounds_s[after + 1] - time_s)
    bridged = (np.diff(bounds_s)[after] <= _MAX_BRIDGE_S) & np.isfinite(motion[:, 0, 0])
    rows = (from_key_s <= _REACH_S) | bridged
    matrices = to_pixels @ projection((added_up + interpolate(time_s, key_s, slow_drift))[rows])
    mapping.projection[rows] = matrices
    mapping.image_to_rink[rows] = np.linalg.inv(matrices[..., [0, 1, 3]])
    mapping.quality[rows] = (np.interp(time_s, key_s, qualities) * np.exp(-from_key_s / 4))[rows]
    return mapping


def _add_up(motion: Floats, rough_poses: Floats, to_pixels: Floats) -> Floats:
    """Return the (T, 7) change of pose since the first frame. Unknown motion counts as none."""
    shift = (motion @ to_pixels[:, 2] - to_pixels[:2, 2]) / np.diag(to_pixels)[:2]
    turn = -shift / np.exp(rough_poses[:, [LOG_FOCAL]])
    change = np.zeros_like(rough_poses)
    change[:, PAN] = turn[:, 0] / np.cos(rough_poses[:, TILT])
    change[:, TILT], change[:, LOG_FOCAL] = turn[:, 1], np.log(zoom_of(motion))
    return np.nancumsum(change, axis=0)


def _agrees_with_neighbours(drift: Floats, focal: Floats) -> Bools:
    around = np.lib.stride_tricks.sliding_window_view(
        np.pad(drift, ((2, 2), (0, 0)), "reflect"), 5, 0
    )
    miss = np.abs(drift - np.median(around, axis=2))
    return (
        np.hypot(miss[:, PAN], miss[:, TILT]) * focal + miss[:, LOG_FOCAL] / 2 < _MAX_DISAGREEMENT
    )
