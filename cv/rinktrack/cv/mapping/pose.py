"""A camera as seven numbers: where it stands, where it points and how far it zooms.

Points in the picture are in "view" units here: picture widths from its centre, y downwards.
Every function takes poses with any leading axes.
"""

import numpy as np

from rinktrack.core.arrays import Floats

POSITION = slice(0, 3)  # metres; z is the height above the ice
PAN, TILT, ROLL = 3, 4, 5  # radians: towards +x, downwards, clockwise
LOG_FOCAL = 6  # the focal length in picture widths
POSE_SIZE = 7


def aimed(position_m: Floats, aim_m: Floats, view_width_m: Floats | float) -> Floats:
    """Return the level pose that centres a point on the ice and spans this much ice there."""
    x, y = np.moveaxis(aim_m - position_m[..., :2], -1, 0)
    ground_m, height_m = np.hypot(x, y), position_m[..., 2]
    log_focal = np.log(np.hypot(ground_m, height_m) / view_width_m)
    angles = np.arctan2(x, y), np.arctan2(height_m, ground_m), 0, log_focal
    return np.stack(np.broadcast_arrays(*np.moveaxis(position_m, -1, 0), *angles), axis=-1)


def projection(pose: Floats) -> Floats:
    """Return the (..., 3, 4) matrices from metres to the view. The third row gives depth."""
    (sin_pan, sin_tilt, sin_roll), (cos_pan, cos_tilt, cos_roll) = (
        np.moveaxis(function(pose[..., PAN:LOG_FOCAL, None]), -2, 0)
        for function in (np.sin, np.cos)
    )
    right = np.concatenate([cos_pan, -sin_pan, 0 * sin_pan], axis=-1)
    down = np.concatenate([-sin_pan * sin_tilt, -cos_pan * sin_tilt, -cos_tilt], axis=-1)
    forward = np.concatenate([sin_pan * cos_tilt, cos_pan * cos_tilt, -sin_tilt], axis=-1)
    focal = np.exp(pose[..., LOG_FOCAL, None])
    rows = (
        focal * (cos_roll * right + sin_roll * down),
        focal * (cos_roll * down - sin_roll * right),
    )
    turned = np.stack([*rows, forward], axis=-2)
    return np.concatenate([turned, -turned @ pose[..., POSITION, None]], axis=-1)


def project(matrix: Floats, xyz_m: Floats) -> Floats:
    """Return where (..., N, 3) points appear. Those behind the camera land far outside."""
    homogeneous = xyz_m @ matrix[..., :3].swapaxes(-1, -2) + matrix[..., None, :, 3]
    return homogeneous[..., :2] / np.maximum(homogeneous[..., 2:], 1e-2)


def back_project(matrix: Floats, points: Floats, height_m: Floats | float) -> Floats:
    """Return the (..., N, 2) places at this height that appear at `points`, in metres."""
    inverse = np.linalg.inv(matrix[..., :3])
    position = -(inverse @ matrix[..., 3:]).swapaxes(-1, -2)
    ray = points @ inverse[..., :2].swapaxes(-1, -2) + inverse[..., None, :, 2]
    reach = (height_m - position[..., 2]) / np.minimum(ray[..., 2], -1e-3)  # the sky is far away
    return position[..., :2] + ray[..., :2] * reach[..., None]


def heights_m(matrices: Floats, xy_m: Floats, top_v: Floats) -> Floats:
    """Return how tall things are that stand at (N, 2) places and reach these rows of the view."""
    plane = matrices[:, 1] - top_v[:, None] * matrices[:, 2]  # of all that shows in that row
    return -((plane[:, :2] * xy_m).sum(axis=1) + plane[:, 3]) / plane[:, 2]


def view_to_pixels(size: tuple[int, int], aspect: float | None = None) -> Floats:
    """Return the 3×3 matrix for a picture of this size, whose pixels need not be square."""
    width, height = size
    return np.array(
        [[width, 0, width / 2], [0, height * (aspect or width / height), height / 2], [0, 0, 1]]
    )
