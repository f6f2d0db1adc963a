"""Finding a camera from nothing: try every view of the rink, and refine the best few."""

from functools import lru_cache

import numpy as np

from rinktrack.core.arrays import Floats
from rinktrack.cv.mapping.fitting import TOLERANCE, agreement, refine
from rinktrack.cv.mapping.landmarks import HEIGHT_M, Landmarks
from rinktrack.cv.mapping.pose import aimed, back_project, projection

_SETBACKS_AND_HEIGHTS_M = ((9, 7), (11, 11), (20, 10), (24, 16))
_COARSE_POINTS, _FINE_POINTS = 48, 120
_COARSE_TOLERANCE = 0.07  # in picture widths
NARROWING = TOLERANCE * np.geomspace(10, 1, 10)


def search(points: Floats, landmarks: Landmarks, position_m: Floats | None = None) -> Floats:
    """Return the pose that explains one frame's (N, 3) points best, from a known spot or any."""
    if position_m is None:
        near_side_m = -landmarks.rink.width_m / 2
        spots = tuple((0, near_side_m - back, high) for back, high in _SETBACKS_AND_HEIGHTS_M)
    else:
        spots = (tuple(position_m.tolist()),)
    poses, matrices, view_width_m = _all_views(spots)
    sample = points[:_COARSE_POINTS][np.isfinite(points[:_COARSE_POINTS, 2])]
    kind = sample[:, 2].astype(int)
    _, distance_m = landmarks.nearest(back_project(matrices, sample[:, :2], HEIGHT_M[kind]), kind)
    cost = np.minimum(distance_m / view_width_m[:, None], _COARSE_TOLERANCE * 2).sum(axis=1)
    freedom = "free" if position_m is None else "fixed"
    best = poses[np.argsort(cost)[: 5 * len(spots)]]
    best = refine(best, points[:_FINE_POINTS], landmarks, NARROWING, freedom)
    winner = best[[agreement(best, points, landmarks).argmax()]]
    return refine(winner, points, landmarks, NARROWING[-5:], freedom)[0]


@lru_cache(4)
def _all_views(spots: tuple[tuple[float, ...], ...]) -> tuple[Floats, Floats, Floats]:
    axes = np.arange(-28.5, 29, 1.5), np.arange(-8, 13, 2.5), np.geomspace(11, 42, 7)
    x_m, y_m, width_m = (grid.ravel() for grid in np.meshgrid(*axes))
    poses = aimed(np.array(spots)[:, None], np.column_stack([x_m, y_m]), width_m).reshape(-1, 7)
    return poses, projection(poses), np.tile(width_m, len(spots))
