"""Points of the ice as complex numbers, x + iy, which keeps the geometry short and fast."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rinktrack.core.arrays import Floats
from rinktrack.core.errors import InputError

Points = NDArray[np.complexfloating[Any, Any]]
NOWHERE = complex(np.nan, np.nan)


def as_points(xy: ArrayLike) -> Points:
    """Turn (..., 2) coordinates into (...) points."""
    pairs = np.ascontiguousarray(xy, dtype=float)
    if pairs.shape == (0,):
        return np.empty(0, complex)
    if pairs.shape[-1] != 2:
        raise InputError(f"positions need the shape (..., 2); got {pairs.shape}")
    return pairs.view(complex)[..., 0]


def as_xy(points: Points) -> Floats:
    return np.array(points, complex, order="C")[..., None].view(float)


def as_velocities(xy_mps: ArrayLike | None, places: Points) -> Points:
    """Whoever has no known velocity is taken to stand still."""
    return np.zeros_like(places) if xy_mps is None else known_or_zero(as_points(xy_mps))


def known_or_zero(points: Points) -> Points:
    return np.where(np.isnan(points), 0, points)


def dot(a: Points, b: Points) -> Floats:
    return a.real * b.real + a.imag * b.imag


def unit(vectors: Points) -> Points:
    return vectors * (1 / (np.abs(vectors) + 1e-9))


def least(values: Floats) -> Floats:
    """The minimum over the last axis, passing over NaN; NaN if there is nothing else."""
    return np.fmin.reduce(values, axis=-1, initial=np.nan)
