"""The ways from a passer to each teammate: direct, off each of four walls, and round the rim."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from rinktrack.analytics.passing import boards
from rinktrack.analytics.passing.lanes import gamma_of
from rinktrack.analytics.passing.movement import (
    DEFAULT_SPEED,
    PassSpeed,
    as_puck_goes_by,
    meeting_point,
)
from rinktrack.analytics.passing.plane import Points, as_points, as_velocities, as_xy, dot, least
from rinktrack.core.arrays import Floats, Ints
from rinktrack.core.rink import NHL, Rink

LANES = ("direct", *boards.WALLS, "rim")
_RIM_DEPTH_M = 4.0  # passer and receiver are this near the boards
_RIM_TURN_DEG = 45


@dataclass(frozen=True, eq=False)
class Lanes:
    gamma: Floats  # (..., R, 6) in the order of LANES; NaN where there is no such path
    reception: Points  # (..., R), where a direct pass meets each receiver

    @property
    def reception_xy(self) -> Floats:
        return as_xy(self.reception)

    @property
    def direct(self) -> Floats:
        return self.gamma[..., 0]

    @property
    def bank(self) -> Floats:
        """The most open of the bank lanes to each receiver."""
        return -least(-self.gamma[..., 1:5])

    @property
    def rim(self) -> Floats:
        return self.gamma[..., 5]

    @property
    def best(self) -> Floats:
        return -least(-self.gamma)

    @property
    def best_lane(self) -> Ints:
        """An index into LANES for each receiver, or -1."""
        return _largest(self.gamma)

    @property
    def most_open(self) -> Ints:
        """The receiver with the largest lane, or -1."""
        return _largest(self.best)


def gamma_ratio(direct: Floats, bank: Floats) -> Floats:
    """Below 1, the bank was the more open way."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.divide(direct, bank)


def passing_lanes(
    passer_xy: ArrayLike,
    receivers_xy: ArrayLike,
    opponents_xy: ArrayLike,
    rink: Rink = NHL,
    *,
    receivers_mps: ArrayLike | None = None,
    opponents_mps: ArrayLike | None = None,
    speed: PassSpeed = DEFAULT_SPEED,
) -> Lanes:
    """Size every lane, from (..., 2), (..., R, 2) and (..., K, 2) metres from centre ice.

    With velocities, everyone is moved on to where they are expected as the puck arrives.
    """
    receivers, opponents = (np.atleast_1d(as_points(xy)) for xy in (receivers_xy, opponents_xy))
    teammates = receivers, as_velocities(receivers_mps, receivers)
    rivals = opponents, as_velocities(opponents_mps, opponents)
    return lanes_of(as_points(passer_xy), teammates, rivals, rink, speed)


def lanes_of(
    passer: Points,
    teammates: tuple[Points, Points],
    opponents: tuple[Points, Points],
    rink: Rink,
    speed: PassSpeed,
) -> Lanes:
    """`passing_lanes` for points; each side is its places and its velocities."""
    passer = boards.inside(passer, rink)[..., None]
    receivers, velocity = teammates
    rivals, rivals_mps = (each[..., None, :] for each in opponents)
    # A bank pass is a straight one from the passer's mirror image, past opponents and their images.
    origins = np.concatenate([passer[..., None], boards.mirrored(passer, rink)], axis=-1)
    ends = meeting_point(origins, receivers[..., None], velocity[..., None], speed)
    ends = boards.inside(ends, rink)
    direct = _moving_gamma(passer, ends[..., 0], rivals, rivals_mps, speed)
    direct[boards.meets_net(passer, ends[..., 0], rink)] = np.nan
    images = boards.mirrored(rivals, rink), boards.mirrored_vectors(rivals_mps)
    twice = _side_by_side(rivals[..., None, :], images[0].swapaxes(-1, -2))
    twice_mps = _side_by_side(rivals_mps[..., None, :], images[1].swapaxes(-1, -2))
    banks = _moving_gamma(origins[..., 1:], ends[..., 1:], twice, twice_mps, speed)
    banks[~boards.bank_points(passer, ends[..., 1:], rink)[1]] = np.nan
    rim = _rim_gamma(passer, teammates, opponents, rink, speed)
    gamma = np.concatenate([direct[..., None], banks, rim[..., None]], axis=-1)
    return Lanes(gamma, ends[..., 0])


def _moving_gamma(
    passer: Points, target: Points, opponents: Points, velocity: Points, speed: PassSpeed
) -> Floats:
    return gamma_of(passer, target, as_puck_goes_by(passer, target, opponents, velocity, speed)[0])


def _rim_gamma(
    passer: Points,
    teammates: tuple[Points, Points],
    opponents: tuple[Points, Points],
    rink: Rink,
    speed: PassSpeed,
) -> Floats:
    """With the boards unrolled into a line, a rim is a straight pass along it, the short way."""
    count, half_m = teammates[0].shape[-1], boards.perimeter_m(rink) / 2
    places = _side_by_side(passer, teammates[0], opponents[0])
    along_m, depth_m, outwards = boards.unrolled(places, rink)
    mates, others = np.s_[..., 1 : count + 1], np.s_[..., None, count + 1 :]
    is_by_wall = np.maximum(depth_m[..., :1], depth_m[mates]) < _RIM_DEPTH_M
    turns = dot(outwards[mates], outwards[..., :1]) < np.cos(np.radians(_RIM_TURN_DEG))
    ahead_m = (along_m - along_m[..., :1] + half_m) % (2 * half_m) - half_m
    velocity = -1j * outwards.conj() * _side_by_side(0 * passer, teammates[1], opponents[1])
    origin, rivals = np.zeros_like(passer), (ahead_m + 1j * depth_m)[others]
    ends = meeting_point(origin, ahead_m[mates] + 0j, velocity[mates].real + 0j, speed)
    moved, _ = as_puck_goes_by(origin, ends, rivals, velocity[others], speed)
    moved.imag = np.maximum(moved.imag, 0)  # nobody leaves the ice
    return np.where(is_by_wall & turns, gamma_of(origin, ends, moved), np.nan)


def _side_by_side(*groups: Points) -> Points:
    """Join on the last axis, and broadcast the others."""
    zero = sum(np.zeros((*group.shape[:-1], 1)) for group in groups)
    return np.concatenate([group + zero for group in groups], axis=-1)


def _largest(values: Floats) -> Ints:
    nothing = np.full((*values.shape[:-1], 1), -0.5)
    return np.concatenate([nothing, np.fmax(values, -1)], axis=-1).argmax(axis=-1) - 1
