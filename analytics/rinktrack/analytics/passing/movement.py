"""Where the receiver and the opponents will be as the puck gets to them (Radke et al. 2022)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from rinktrack.analytics.passing.plane import Points, as_points, as_velocities, as_xy, dot
from rinktrack.core.arrays import Floats

_ROUNDS = 4  # the length of the pass and the place of its end depend on each other
_MIN_PASSES, _SLOWEST_MPS, FASTEST_MPS = 30, 2.0, 45.0


@dataclass(frozen=True)
class PassSpeed:
    """Speed as a line in length. The defaults fit the completed passes of four Wisehockey games."""

    base_mps: float = 6.52
    gain_per_s: float = 0.476
    # Receivers brake and turn, so they cover only this share of a straight course. Radke's is 1.
    course_kept: float = 0.8

    def duration_s(self, length_m: Floats) -> Floats:
        return length_m / (self.base_mps + self.gain_per_s * length_m)


DEFAULT_SPEED = PassSpeed()


def fit_pass_speed(length_m: Floats, speed_mps: Floats) -> PassSpeed:
    """Fit the line to timed passes; with fewer than 30, return the default."""
    is_timed = (length_m > 0) & (speed_mps > _SLOWEST_MPS) & (speed_mps < FASTEST_MPS)
    if is_timed.sum() < _MIN_PASSES:
        return DEFAULT_SPEED
    from scipy.optimize import lsq_linear

    terms = np.vander(length_m[is_timed], 2, increasing=True)
    line = lsq_linear(terms, speed_mps[is_timed], bounds=([_SLOWEST_MPS, 0], np.inf))
    return PassSpeed(*line.x.tolist())


def expected_reception(
    passer_xy: ArrayLike,
    receiver_xy: ArrayLike,
    receiver_mps: ArrayLike,
    speed: PassSpeed = DEFAULT_SPEED,
) -> Floats:
    """Return where receivers are expected to meet a direct pass; all (..., 2), in metres."""
    receiver = as_points(receiver_xy)
    velocity = as_velocities(receiver_mps, receiver)
    return as_xy(meeting_point(as_points(passer_xy), receiver, velocity, speed))


def meeting_point(passer: Points, receiver: Points, velocity: Points, speed: PassSpeed) -> Points:
    place, velocity = receiver, speed.course_kept * velocity
    for _ in range(_ROUNDS):
        place = receiver + velocity * speed.duration_s(np.abs(place - passer))
    return place


def as_puck_goes_by(
    passer: Points, target: Points, opponents: Points, velocity: Points, speed: PassSpeed
) -> tuple[Points, Floats]:
    """Move (..., K) opponents until the puck draws level with each; also return that time."""
    way = (target - passer)[..., None]
    length_m = np.abs(way).clip(1e-9)
    share = dot(opponents - passer[..., None], way * (1 / length_m**2)).clip(0, 1)
    time_s = share * speed.duration_s(length_m)
    return opponents + time_s * velocity, time_s
