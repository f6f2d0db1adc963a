"""The Kalman filter of Deep SORT and FairMOT: centre, aspect and height, with their noise."""

import numpy as np

from rinktrack.core import boxes
from rinktrack.core.arrays import Floats, Ints
from rinktrack.trackers.kalman import KalmanBank

GATE = 9.4877  # 95% of a chi-square distribution with four degrees of freedom
_STEPS_PER_S = 30
_ASPECT, _HEIGHT = 2, 3


def start(filters: KalmanBank, xyxy_px: Floats) -> None:
    measured = _to_measurements(xyxy_px)
    filters.add(measured, _variances(measured, (2 / 20, 10 / 160), (1e-2, 1e-5)))


def predict(filters: KalmanBank, dt_s: float) -> None:
    steps = dt_s * _STEPS_PER_S
    noise = _variances(filters.position, (1 / 20, 1 / 160), (1e-2, 1e-5))
    filters.predict(steps, steps * noise[..., None] * np.eye(2))


def correct(filters: KalmanBank, rows: Ints, xyxy_px: Floats) -> None:
    filters.update(rows, _to_measurements(xyxy_px), _measurement_variances(filters)[rows])


def mahalanobis(filters: KalmanBank, xyxy_px: Floats) -> Floats:
    """Return the squared distances of (tracks, boxes)."""
    variance = filters.position_variance + _measurement_variances(filters)
    miss = filters.position[:, None] - _to_measurements(xyxy_px)
    return (miss**2 / variance[:, None]).sum(axis=2)


def predicted_boxes(filters: KalmanBank) -> Floats:
    centre_size = filters.position.copy()
    centre_size[:, _ASPECT] *= centre_size[:, _HEIGHT]
    return boxes.from_centre_size(centre_size)


def _to_measurements(xyxy_px: Floats) -> Floats:
    measured = boxes.to_centre_size(xyxy_px)
    measured[:, _ASPECT] /= measured[:, _HEIGHT]
    return measured


def _measurement_variances(filters: KalmanBank) -> Floats:
    return _variances(filters.position, (1 / 20,), (1e-1,))[..., 0]


def _variances(state: Floats, per_height: tuple[float, ...], aspect: tuple[float, ...]) -> Floats:
    """Spreads grow with the height, except the aspect's. They are for position, then velocity."""
    spread = np.maximum(state[:, [_HEIGHT] * 4, None], 1) * per_height
    spread[:, _ASPECT] = aspect
    return spread**2
