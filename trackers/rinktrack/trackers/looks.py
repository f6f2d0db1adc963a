"""What tracks look like: running averages of a vector of unit length, such as an embedding."""

import numpy as np

from rinktrack.core.arrays import Bools, Floats, Ints


def unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


class Looks:
    """One row for each live track. A row of zeros has not been seen, and matches anything."""

    def __init__(self) -> None:
        self._sums = np.empty((0, 0))

    def keep(self, rows: Bools) -> None:
        self._sums = self._sums[rows]

    def add_rows(self, count: int) -> None:
        self._sums = np.concatenate([self._sums, np.zeros((count, self._sums.shape[1]))])

    def learn(self, rows: Ints, vectors: Floats, weight: Floats) -> None:
        """Blend each vector in by its weight, from 0 to 1."""
        if not self._sums.shape[1]:
            self._sums = np.zeros((len(self._sums), vectors.shape[1]))
        self._sums[rows] += weight[:, None] * (vectors - self._sums[rows])

    def distances(self, vectors: Floats) -> Floats:
        """Return the (tracks, vectors) cosine distances."""
        if not self._sums.shape[1]:
            return np.zeros((len(self._sums), len(vectors)))
        return (1 - unit(self._sums) @ vectors.T) * self._sums.any(axis=1, keepdims=True)
