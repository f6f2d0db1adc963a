"""Camera motion: a 2×3 affine transform from one frame's pixels to the next one's."""

import numpy as np

from rinktrack.core.arrays import Floats


def accumulated(motion: Floats) -> Floats:
    """Chain (T, 2, 3) steps into (T, 3, 3) transforms from the start. NaN counts as no motion."""
    steps = np.tile(np.eye(3), (len(motion), 1, 1))
    known = np.isfinite(motion).all(axis=(1, 2))
    steps[known, :2] = motion[known]
    for doubling in range(len(steps).bit_length()):  # each round doubles the steps in a product
        steps[2**doubling :] = steps[2**doubling :] @ steps[: -(2**doubling)]
    return steps


def zoom_of(affine: Floats) -> Floats:
    """Return how much (..., 2, 3) or (..., 3, 3) affine transforms enlarge a length."""
    determinant = affine[..., 0, 0] * affine[..., 1, 1] - affine[..., 0, 1] * affine[..., 1, 0]
    return np.sqrt(np.abs(determinant))


def in_equal_steps(motion: Floats, count: int) -> Floats:
    """Return the turn, zoom and shift that make up this one when repeated `count` times."""
    turn = complex(*motion[:, 0]) ** (1 / count)
    shift = complex(*motion[:, 2]) / sum(turn**power for power in range(count))
    return np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
