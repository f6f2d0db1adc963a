"""Fitting cameras to points on the rink's lines, many at once.

`points` are (..., N, 3) rows of view x, view y and kind, with NaN in unused rows.
"""

from dataclasses import dataclass

import numpy as np

from rinktrack.core.arrays import Floats
from rinktrack.cv.mapping.landmarks import HEIGHT_M, Landmarks
from rinktrack.cv.mapping.pose import POSE_SIZE, POSITION, back_project, project, projection

TOLERANCE = 0.004  # in picture widths: 5 pixels at 720p
_POINT_NOISE = 0.004  # wider than a point's own scatter, as neighbours err together
_NUDGES = 1e-5 * np.vstack([np.zeros(POSE_SIZE), np.eye(POSE_SIZE)])
_MAX_STEP = np.array([4, 4, 4, 0.1, 0.1, 0.03, 0.2])
_SLIGHT_DAMPING = np.diag([1e-3, 1e-3, 1e-3, 10, 10, 10, 1])


@dataclass(frozen=True, eq=False)
class Misses:
    """How the points lie to their nearest lines."""

    foot_m: Floats  # (..., N, 3), the nearest place on the line
    normal: Floats  # (..., N, 2), in the view
    distance: Floats  # (..., N), along the normal; infinite for unused rows


def misses(pose: Floats, points: Floats, landmarks: Landmarks) -> Misses:
    matrix, used = projection(pose), np.isfinite(points[..., 2])
    points = np.nan_to_num(points)
    seen, kind = points[..., :2], points[..., 2].astype(int)
    segment, _ = landmarks.nearest(back_project(matrix, seen, HEIGHT_M[kind]), kind)
    start_m, end_m = landmarks.ends_m[segment, 0], landmarks.ends_m[segment, 1]
    start = project(matrix, start_m)
    along = project(matrix, end_m) - start
    # The nearest segment on the ice may be a neighbour of the nearest in the foreshortened view.
    share = (_dot(seen - start, along) / (_dot(along, along) + 1e-14)).clip(-0.7, 1.7)[..., None]
    foot_m = start_m + share * (end_m - start_m)
    miss = start + share * along - seen
    distance = np.sqrt(_dot(miss, miss)) + 1e-12
    return Misses(foot_m, miss / distance[..., None], np.where(used, distance, np.inf))


def agreement(pose: Floats, points: Floats, landmarks: Landmarks) -> Floats:
    """Return about how many points lie on their lines."""
    return _closeness(misses(pose, points, landmarks).distance, TOLERANCE).sum(axis=-1)


def refine(
    pose: Floats, points: Floats, landmarks: Landmarks, tolerances: Floats, position: str
) -> Floats:
    """Take one robust Gauss-Newton step on (F, 7) poses for each tolerance.

    `position` is "free", "fixed", or "shared" for a camera that stays in one unknown spot.
    """
    usual, spread = _usual_pose(landmarks)
    for tolerance in tolerances:
        curvature, slope = normal_equations(pose, points, landmarks, tolerance)
        prior = 1 / spread**2
        prior[POSITION] /= len(pose) if position == "shared" else 1
        curvature += np.diag(prior) + _SLIGHT_DAMPING
        slope += prior * (pose - usual)
        step = _solve(curvature, slope, position)
        overshoot = np.abs(step / _MAX_STEP).max(
            axis=None if position == "shared" else 1, keepdims=True
        )
        pose = pose + step / np.maximum(overshoot, 1)
        pose[:, 2] = np.maximum(pose[:, 2], 2)
    return pose


def normal_equations(
    pose: Floats, points: Floats, landmarks: Landmarks, tolerance: float
) -> tuple[Floats, Floats]:
    """Return the (F, 7, 7) information that the points give on each pose, and the (F, 7) slope."""
    miss = misses(pose, points, landmarks)
    moved = project(projection(pose[:, None] + _NUDGES), miss.foot_m[:, None])
    jacobian = _dot(moved[:, 1:] - moved[:, :1], miss.normal[:, None]) / 1e-5
    weight = _closeness(miss.distance, tolerance) ** 2 / (_POINT_NOISE * tolerance / TOLERANCE) ** 2
    weighted = jacobian * weight[:, None]
    distance = np.nan_to_num(miss.distance, posinf=0)
    return weighted @ jacobian.swapaxes(1, 2), (weighted @ distance[..., None])[..., 0]


def _usual_pose(landmarks: Landmarks) -> tuple[Floats, Floats]:
    """Where a main camera is expected, and how surely: level, above the stands at the red line."""
    usual = np.array([0, -landmarks.rink.width_m / 2 - 16, 11, 0, 0.35, 0, 0.3])
    return usual, np.array([1.5, 8, 5, 10, 10, 0.006, 10])


def _solve(curvature: Floats, slope: Floats, position: str) -> Floats:
    if position == "free":
        return -np.linalg.solve(curvature, slope[..., None])[..., 0]
    coupling = curvature[:, 3:, :3]
    solved = np.linalg.solve(
        curvature[:, 3:, 3:], np.concatenate([coupling, slope[:, 3:, None]], 2)
    )
    move_m = np.zeros(3)
    if position == "shared":  # the Schur complement: each frame's own angles are eliminated
        own = np.concatenate([curvature[:, :3, :3], slope[:, :3, None]], 2)
        reduced = (own - coupling.swapaxes(1, 2) @ solved).sum(axis=0)
        move_m = -np.linalg.solve(reduced[:, :3], reduced[:, 3])
    turn = -solved[..., 3] - solved[..., :3] @ move_m
    return np.hstack([np.broadcast_to(move_m, (len(turn), 3)), turn])


def _closeness(distance: Floats, tolerance: float) -> Floats:
    return 1 / (1 + np.square(distance / tolerance))


def _dot(a: Floats, b: Floats) -> Floats:
    return a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1]
