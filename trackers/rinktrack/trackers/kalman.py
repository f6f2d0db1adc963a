"""Many constant-velocity Kalman filters, stepped together.

Each of a track's four coordinates has a position and a velocity, and is independent of the other
three. That is exact for diagonal noise, and needs no matrix inverse.
"""

from functools import lru_cache

import numpy as np
from filterpy.common import Q_continuous_white_noise, kinematic_state_transition

from rinktrack.core.arrays import Bools, Floats, Ints
from rinktrack.core.compiled import compiled


@lru_cache(256)
def white_noise(dt: float) -> Floats:
    """Return the (2, 2) covariance that random acceleration of unit density adds in `dt`."""
    return Q_continuous_white_noise(2, dt)


@lru_cache(256)
def _transitions(dt: float) -> tuple[Floats, Floats]:
    """Return what carries a row of means, and a flattened covariance, over `dt`."""
    transition = kinematic_state_transition(1, dt)
    return transition.T, np.kron(transition, transition).T


class KalmanBank:
    def __init__(self) -> None:
        self.mean = np.empty((0, 4, 2))  # position and velocity of each coordinate
        self.covariance = np.empty((0, 4, 2, 2))

    @property
    def position(self) -> Floats:
        return self.mean[..., 0]

    @property
    def position_variance(self) -> Floats:
        return self.covariance[..., 0, 0]

    def add(self, position: Floats, variance: Floats) -> None:
        """Start filters at rest at (N, 4) positions; `variance` broadcasts to (N, 4, 2)."""
        mean = np.stack([position, np.zeros_like(position)], axis=-1)
        covariance = np.broadcast_to(variance, mean.shape)[..., None] * np.eye(2)
        self.mean = np.concatenate([self.mean, mean])
        self.covariance = np.concatenate([self.covariance, covariance])

    def keep(self, rows: Bools) -> None:
        self.mean, self.covariance = self.mean[rows], self.covariance[rows]

    def predict(self, dt: float, noise: Floats) -> None:
        """Step all filters; `noise` broadcasts to (N, 4, 2, 2)."""
        for_mean, for_covariance = _transitions(dt)
        self.mean = (self.mean.reshape(-1, 2) @ for_mean).reshape(-1, 4, 2)
        carried = self.covariance.reshape(-1, 4) @ for_covariance
        self.covariance = carried.reshape(-1, 4, 2, 2) + noise

    def update(self, rows: Ints, position: Floats, variance: Floats) -> None:
        """Correct these filters with measured (M, 4) positions and their variance."""
        measured = np.empty((2, len(rows), 4))
        measured[0], measured[1] = position, variance
        _correct(self.mean, self.covariance, np.ascontiguousarray(rows, int), measured)


@compiled
def _correct(mean: Floats, covariance: Floats, rows: Ints, measured: Floats) -> None:
    for index, row in enumerate(rows):
        for axis in range(4):
            state, spread = mean[row, axis], covariance[row, axis]
            with_position = spread[0, 0], spread[1, 0]
            miss = measured[0, index, axis] - state[0]
            total = with_position[0] + measured[1, index, axis]
            for part in range(2):
                gain = with_position[part] / total
                state[part] += gain * miss
                spread[part, 0] -= gain * with_position[0]
                spread[part, 1] -= gain * with_position[1]
