"""What the boards and the nets do to a pass: mirror it, carry it round a corner, or stop it."""

import numpy as np

from rinktrack.analytics.passing.plane import Points, as_points, as_xy, dot
from rinktrack.core.arrays import Bools, Floats, Ints
from rinktrack.core.rink import GOAL_DEPTH_M, GOAL_WIDTH_M, Rink

WALLS = ("bank_plus_y", "bank_minus_y", "bank_plus_x", "bank_minus_x")
_OUTWARDS = np.array([1j, -1j, 1, -1])


def inside(points: Points, rink: Rink, margin_m: float = 0.05) -> Points:
    return as_points(rink.keep_inside(as_xy(points), margin_m))


def depth_m(points: Points, rink: Rink) -> Floats:
    """How far from the boards, up to the radius of the corners."""
    return -rink.beyond_boards_m(as_xy(points))


def mirrored_vectors(vectors: Points) -> Points:
    """Return (..., 4) images, one in each straight wall."""
    return -(_OUTWARDS**2) * vectors.conj()[..., None]


def mirrored(points: Points, rink: Rink) -> Points:
    return mirrored_vectors(points) + 2 * _OUTWARDS * _half_sizes_m(rink)


def bank_points(passer: Points, receiver: Points, rink: Rink) -> tuple[Points, Bools]:
    """Return where a pass meets each wall, and whether it clears the corners and both nets.

    Both ends lie inside the rink. `receiver` has a last axis for the walls, or of length one.
    """
    images = mirrored(passer, rink)
    behind_m, before_m = (dot(end, _OUTWARDS) - _half_sizes_m(rink) for end in (images, receiver))
    contact = images + (receiver - images) * (behind_m / (behind_m - before_m))
    is_flat = (
        np.abs(dot(contact, 1j * _OUTWARDS)) <= _half_sizes_m(rink)[::-1] - rink.corner_radius_m
    )
    ends = np.empty((2, *contact.shape), complex)
    ends[0], ends[1] = passer[..., None], receiver
    is_stopped = meets_net(ends, contact, rink).any(axis=0)
    return contact, is_flat & ~is_stopped


def meets_net(start: Points, end: Points, rink: Rink) -> Bools:
    """Whether straight paths touch either net: no axis separates the segment from the box."""
    middle, half = (start + end) / 2, (end - start) / 2
    # A path that can reach only one net has its middle in that net's half.
    middle = middle - np.copysign(rink.goal_line_x_m + GOAL_DEPTH_M / 2, middle.real)
    along_m, across_m = np.abs(half.real), np.abs(half.imag)
    return (
        (np.abs(middle.real) <= GOAL_DEPTH_M / 2 + along_m)
        & (np.abs(middle.imag) <= GOAL_WIDTH_M / 2 + across_m)
        & (np.abs(dot(middle, 1j * half)) <= (GOAL_DEPTH_M * across_m + GOAL_WIDTH_M * along_m) / 2)
    )


def perimeter_m(rink: Rink) -> float:
    return 2 * (rink.length_m + rink.width_m) - (8 - 2 * np.pi) * rink.corner_radius_m


def unrolled(points: Points, rink: Rink) -> tuple[Floats, Floats, Points]:
    """Return the way anticlockwise along the boards, the depth from them, and their normal."""
    radius_m = rink.corner_radius_m
    flat_x_m, flat_y_m = rink.length_m / 2 - radius_m, rink.width_m / 2 - radius_m
    x_m, y_m = np.abs(points.real) - flat_x_m, np.abs(points.imag) - flat_y_m
    angle = np.where((x_m > 0) & (y_m > 0), np.arctan2(y_m, x_m), np.where(x_m > y_m, 0, np.pi / 2))
    cos, sin = np.cos(angle), np.sin(angle)
    along_m = flat_y_m + radius_m * angle + y_m * cos - x_m * sin
    along_m = np.where(points.real < 0, perimeter_m(rink) / 2 - along_m, along_m)
    outwards = np.copysign(cos, points.real) + 1j * np.copysign(sin, points.imag)
    return np.copysign(along_m, points.imag), radius_m - x_m * cos - y_m * sin, outwards


def wall_of(outwards: Points) -> Ints:
    """Return the index into WALLS of the wall that has each normal, or -1 in a corner."""
    is_flat = dot(outwards[..., None], _OUTWARDS) > 1 - 1e-9
    return np.where(is_flat.any(axis=-1), is_flat.argmax(axis=-1), -1)


def _half_sizes_m(rink: Rink) -> Floats:
    return np.array([rink.width_m, rink.width_m, rink.length_m, rink.length_m]) / 2
