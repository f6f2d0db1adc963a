"""How far a fitted camera deserves belief."""

import numpy as np

from rinktrack.core import boxes
from rinktrack.core.arrays import Floats
from rinktrack.cv.mapping.fitting import TOLERANCE, misses, normal_equations
from rinktrack.cv.mapping.landmarks import FIRST_SPOT, NEAR_RAIL, Landmarks
from rinktrack.cv.mapping.pose import (
    LOG_FOCAL,
    POSITION,
    TILT,
    back_project,
    heights_m,
    project,
    projection,
)

MIN_POINTS = 40
MIN_QUALITY = 0.6  # of a fit from a known spot
MIN_FREE_QUALITY = 0.72  # of one that also chose its spot; close-ups come near it that way
_MAX_DOUBT_M = 0.6
_MAX_HEIGHT_M = 2.6
_MIN_VIEW_WIDTH_M = 9.0  # of ice across the middle of the picture; less is a close-up
_ON_LINE = 1.75 * TOLERANCE


def quality(pose: Floats, points: Floats, landmarks: Landmarks, aspect: float) -> float:
    """Return 0 to 1: the geometric mean of the share of points that lie on the rink's lines, and
    the share of the lines in view that have points.

    It is 0 for a pose that no main camera has, and where the lines leave the pose open.
    """
    used = np.isfinite(points[:, 2])
    if used.sum() < MIN_POINTS or not _is_main_camera(pose, landmarks):
        return 0.0
    on_line = misses(pose, points, landmarks).distance < _ON_LINE
    if len(np.unique(points[on_line, 2])) < 2 or _doubt_m(pose, points, landmarks) > _MAX_DOUBT_M:
        return 0.0
    # The near rail is often lost among spectators, and spots under skates.
    expected = landmarks.visible_from(pose[POSITION]) & (landmarks.kind < FIRST_SPOT)
    expected &= landmarks.kind != NEAR_RAIL
    ends = project(projection(pose), landmarks.ends_m[expected])
    in_view = (np.abs(ends) < (0.5, 0.5 / aspect)).all(axis=(1, 2))
    ends, kind = ends[in_view], landmarks.kind[expected][in_view]
    near = np.square(ends.mean(axis=1)[:, None] - points[on_line, :2]).sum(axis=2) < 0.025**2
    found = (near & (kind[:, None] == points[on_line, 2])).any(axis=1)
    length = np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1)
    found_share = min(length @ found / max(length.sum(), 1e-9), 1)
    return float(np.sqrt(on_line.sum() / used.sum() * found_share))


def suits_people(matrix: Floats, xyxy_px: Floats) -> bool:
    """Whether these boxes are of human height under a (3, 4) projection to pixels.

    A few curves in a close-up can pass for a wide view, but its players then come out as giants.
    """
    if not len(xyxy_px):
        return True
    skates_px = np.column_stack([boxes.centres(xyxy_px)[:, 0], xyxy_px[:, 3]])
    height_m = heights_m(matrix[None], back_project(matrix, skates_px, 0), xyxy_px[:, 1])
    return bool(np.median(height_m) < _MAX_HEIGHT_M)


def _is_main_camera(pose: Floats, landmarks: Landmarks) -> bool:
    x_m, y_m, height_m = pose[POSITION]
    setback_m = -y_m - landmarks.rink.width_m / 2
    is_wide = height_m > _MIN_VIEW_WIDTH_M * np.sin(pose[TILT]) * np.exp(pose[LOG_FOCAL])
    return bool(is_wide and abs(x_m) < 9 and 2 < setback_m < 60 and 3.5 < height_m < 35)


def _doubt_m(pose: Floats, points: Floats, landmarks: Landmarks) -> float:
    """The standard error on the ice, low in the picture, if the camera's position is right."""
    information = normal_equations(pose[None], points, landmarks, TOLERANCE)[0][0, 3:, 3:]
    covariance = np.linalg.inv(information + np.diag([1, 1, 1 / 0.006**2, 1]))
    nudged = pose + 1e-5 * np.vstack([np.zeros(7), np.eye(7)[3:]])
    places_m = back_project(projection(nudged), np.array([[-0.3, 0.1], [0.3, 0.1]]), 0)
    slopes = ((places_m[1:] - places_m[0]) / 1e-5).reshape(4, -1)
    return float(np.sqrt(np.trace(slopes.T @ covariance @ slopes) / 2))
