"""How `online`'s boxes move: Kalman filters on centre and size, which follow the camera.

Noise is in box heights and seconds, so neither zoom nor frame rate changes its meaning.
"""

import numpy as np

from rinktrack.core.arrays import Bools, Floats, Ints
from rinktrack.core.camera_motion import zoom_of
from rinktrack.core.compiled import compiled
from rinktrack.trackers.kalman import KalmanBank, white_noise

_SIZE_MEMORY_S = 0.15  # a stride widens a box only for a moment
_VARIANCE_SHARES = (1.0, 1.0, 4.0, 2.0)  # of a detection's x, y, width and height


def predict(filters: KalmanBank, dt_s: float, drift: Floats, camera_motion: Floats | None) -> None:
    """`drift` is how far the velocities of x, y, width and height stray in a second."""
    filters.predict(dt_s, _calm_and_shake(filters.mean, dt_s, drift, white_noise(dt_s)))
    if camera_motion is not None:
        zoom = zoom_of(camera_motion)
        filters.mean[:, :2] = camera_motion[:, :2] @ filters.mean[:, :2]
        filters.mean[:, :2, 0] += camera_motion[:, 2]
        filters.mean[:, 2:] *= zoom
        filters.covariance *= zoom**2


@compiled
def _calm_and_shake(mean: Floats, dt_s: float, drift: Floats, unit_noise: Floats) -> Floats:
    """Slow the change of each size, and return the noise that this step adds."""
    noise = np.empty((len(mean), 4, 2, 2))
    for row in range(len(mean)):
        for axis in range(4):
            if axis >= 2:
                mean[row, axis, 1] *= np.exp(-dt_s / _SIZE_MEMORY_S)
            density = (drift[axis] * mean[row, 3, 0]) ** 2
            for cell in range(4):
                noise[row, axis, cell // 2, cell % 2] = density * unit_noise[cell // 2, cell % 2]
    return noise


@compiled
def corners(mean: Floats) -> Floats:
    """Return the filters' boxes, after making each at least a pixel wide and high."""
    xyxy_px = np.empty((len(mean), 4))
    for row in range(len(mean)):
        for axis in range(2):
            size = mean[row, axis + 2, 0] = max(mean[row, axis + 2, 0], 1.0)
            xyxy_px[row, axis] = mean[row, axis, 0] - size / 2
            xyxy_px[row, axis + 2] = mean[row, axis, 0] + size / 2
    return xyxy_px


@compiled
def measure(
    xyxy_px: Floats, covered: Floats, blocks: Bools, noise: float
) -> tuple[Floats, Floats, Floats]:
    """Return each box's centre and size, their variances, and the share that others leave clear."""
    count = len(xyxy_px)
    measured, variance, clearness = np.empty((count, 4)), np.empty((count, 4)), np.ones(count)
    for row in range(count):
        for other in range(count):
            if blocks[other] and other != row:
                clearness[row] = min(clearness[row], 1 - covered[row, other])
        for axis in range(2):
            measured[row, axis] = (xyxy_px[row, axis] + xyxy_px[row, axis + 2]) / 2
            measured[row, axis + 2] = xyxy_px[row, axis + 2] - xyxy_px[row, axis]
        spread = noise * measured[row, 3] * (2 - clearness[row])
        for axis in range(4):
            variance[row, axis] = spread**2 * _VARIANCE_SHARES[axis]
    return measured, variance, clearness


@compiled
def follow_crowd(
    mean: Floats,
    covariance: Floats,
    rows: Ints,
    measured: Floats,
    variance: Floats,
    settled: Bools,
    dt_s: float,
    response_s: float,
) -> None:
    """Take the miss that the settled ones of the matched `rows` share for the camera's doing.

    It corrects every filter, so a hidden player's box turns with the pan too.
    """
    gain = 1 - np.exp(-dt_s / response_s)
    for axis in range(2):
        total = mass = 0.0
        count = 0
        for index, row in enumerate(rows):
            if settled[row]:
                miss = measured[index, axis] - mean[row, axis, 0]
                weight = 1 / (covariance[row, axis, 0, 0] + variance[index, axis] + miss**2 / 4)
                total, mass, count = total + weight * miss, mass + weight, count + 1
        if count > 1:
            shared = total / mass * (1 - 1 / count)
            for row in range(len(mean)):
                mean[row, axis, 0] += gain * shared
                mean[row, axis, 1] += gain**2 / (2 - gain) / dt_s * shared  # Benedict and Bordner
