"""The passing lane of Radke et al. (2021): a teardrop that grows until it meets an opponent.

At size gamma, for a pass of length d, it is a disc of radius gamma d / 4 around the passer, one of
3 gamma d / 4 around the receiver, and the area between the arcs of radius 4 d / gamma that join
them. With the passer at 0 and the receiver at 1, the upper arc has its centre at
(5/2 - u/4, -sqrt(P(u)) / (4 gamma)), where u = gamma² and P(u) = (4 - u)(u² - 17u + 64).
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from rinktrack.analytics.passing.plane import Points, as_points, as_xy
from rinktrack.core.arrays import Floats
from rinktrack.core.compiled import compiled
from rinktrack.core.errors import InputError

_OUTLINE_STEPS = 9  # for each of the six curves


def lane_gamma(
    passer_xy: ArrayLike, receiver_xy: ArrayLike, opponents_xy: ArrayLike
) -> float | Floats:
    """Return the size of the lane that first reaches an opponent; larger is more open.

    Takes (2,), (2,) and (K, 2) for one pass, or (..., 2), (..., 2) and (..., K, 2) for a batch, in
    any one unit. Opponents at NaN are passed over, and without any the size is infinite. It is NaN
    where the passer or receiver is NaN, or the two coincide.
    """
    passer, receiver = as_points(passer_xy), as_points(receiver_xy)
    opponents = np.atleast_1d(as_points(opponents_xy))
    try:
        np.broadcast_shapes(passer.shape, receiver.shape, opponents.shape[:-1])
    except ValueError as error:
        shapes = ", ".join(str((*each.shape, 2)) for each in (passer, receiver, opponents))
        raise InputError(f"need shapes (N, 2), (N, 2) and (N, K, 2); got {shapes}") from error
    gamma = gamma_of(passer, receiver, opponents)
    return gamma if gamma.ndim else float(gamma)


def gamma_of(passer: Points, receiver: Points, opponents: Points) -> Floats:
    """`lane_gamma` for points."""
    every = np.broadcast(passer[..., None], receiver[..., None], opponents)
    shape, size = every.shape[:-1], every.shape[-1]
    count = math.prod(shape)
    way, offsets = np.empty(shape, complex), np.empty((*shape, size), complex)
    np.subtract(receiver, passer, out=way)
    np.subtract(opponents, passer[..., None], out=offsets)
    return _first_contacts(way.reshape(count), offsets.reshape(count, size)).reshape(shape)


@compiled
def _first_contacts(ways: Points, opponents: Points) -> Floats:
    """The discs have a closed form. An arc takes a few Newton steps, if it can beat the best."""
    sizes = np.empty(len(ways))
    for row in range(len(ways)):
        length2 = ways[row].real ** 2 + ways[row].imag ** 2
        best = np.inf if 0 < length2 < np.inf else np.nan
        for opponent in opponents[row]:
            place = opponent * ways[row].conjugate()
            x, y = place.real / length2, abs(place.imag) / length2
            discs = min(4 * math.sqrt(x * x + y * y), math.sqrt((x - 1) ** 2 + y * y) / 0.75)
            if discs < best:
                best = discs
            if not (0 < best < 2 and discs < np.inf):
                continue
            u, base = best * best, 2 - x * x - y * y + 5 * x
            root = math.sqrt((4 - u) * (u * u - 17 * u + 64))
            centre_x, centre_y, bend = 2.5 - u / 4, root / (4 * best), 1 / 16 + x / 2
            faces_arc = 0 <= x * centre_y + y * centre_x <= centre_y + y
            if not (faces_arc and best * (base - bend * u) > y * root / 2):
                continue
            low, high, best = 0.0, best, min(best, 8 * y / max(base, 1e-9))
            for _ in range(60):
                u = best * best
                root = math.sqrt((4 - u) * (u * u - 17 * u + 64))
                inside = best * (base - bend * u) - y * root / 2
                low, high = (low, best) if inside > 0 else (best, high)
                slope = base - 3 * bend * u + y * best * (132 - 42 * u + 3 * u * u) / (2 * root)
                step = inside / slope
                best = best - step if low <= best - step <= high else (low + high) / 2
                if abs(step) < 1e-7:
                    break
        sizes[row] = best
    return sizes


def lane_outline(passer_xy: ArrayLike, receiver_xy: ArrayLike, gamma: ArrayLike) -> Floats:
    """Return the edge of lanes of a given size as closed polygons, (..., 54, 2)."""
    passer, receiver = as_points(passer_xy)[..., None], as_points(receiver_xy)[..., None]
    size = np.asarray(gamma, float)[..., None].clip(1e-6)
    u = size.clip(max=2) ** 2
    centre = 2.5 - u / 4 - 1j * np.sqrt((4 - u) * (u * u - 17 * u + 64) / (16 * u))
    at_receiver, at_passer = np.abs(np.angle(1 - centre)), np.abs(np.angle(-centre))
    steps = np.linspace(0, 1, _OUTLINE_STEPS)

    def arc(middle: Points | float, radius: Floats, start: Floats, end: Floats) -> np.ndarray:
        return middle + radius * np.exp(1j * (start + steps * (end - start)))

    zero = np.zeros_like(u)
    teardrop = [
        arc(1, 0.75 * size, zero, at_receiver),
        arc(centre, 4 / size, at_receiver, at_passer),
        arc(0, 0.25 * size, at_passer, zero + np.pi),
    ]
    disc = 1 + 0.75 * size * np.exp(1j * np.linspace(0, np.pi, 3 * _OUTLINE_STEPS))
    upper = np.where(size < 2, np.concatenate(teardrop, axis=-1), disc)
    edge = np.concatenate([upper, upper[..., ::-1].conj()], axis=-1)
    return as_xy(passer + (receiver - passer) * edge)
