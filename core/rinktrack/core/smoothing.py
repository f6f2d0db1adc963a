"""Smoothing a series whose samples are unevenly spaced and unevenly trusted."""

import numpy as np
from scipy.linalg import solveh_banded

from rinktrack.core.arrays import Floats


def smooth(time_s: Floats, values: Floats, weight: Floats, smoothing_s: float) -> Floats:
    """Minimise the weighted squared error plus that of the acceleration times smoothing_s²."""
    if len(time_s) < 3:
        return values.copy()
    before_s, after_s = np.diff(time_s)[:-1].clip(1e-3), np.diff(time_s)[1:].clip(1e-3)
    stencil = np.array([1 / before_s, -1 / before_s - 1 / after_s, 1 / after_s])
    stencil *= 2 * smoothing_s**2 / (before_s + after_s)
    bands = np.zeros((3, len(time_s)))
    bands[0] = weight
    for first in range(3):
        for second in range(first, 3):
            bands[second - first, first : first + len(before_s)] += stencil[first] * stencil[second]
    return solveh_banded(bands, weight[:, None] * values, lower=True)


def interpolate(at_s: Floats, time_s: Floats, values: Floats) -> Floats:
    """Interpolate each column linearly, and hold it at the ends."""
    return np.column_stack([np.interp(at_s, time_s, column) for column in values.T])
