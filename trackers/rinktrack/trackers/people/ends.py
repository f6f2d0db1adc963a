"""Where and how each stay begins and ends."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from rinktrack.core.arrays import Floats, Ints
from rinktrack.trackers.looks import unit
from rinktrack.trackers.people.stays import Stay

INSIDE, LEFT, RIGHT, TOP_OR_BOTTOM = range(4)
_NEAR_S = 0.6


@dataclass(frozen=True, eq=False)
class Ends:
    """One row for each stay."""

    time_s: Floats
    scene: Ints
    side: Ints  # of the picture
    on_rink: Floats  # (N, 4): x, y, vx and vy, NaN where the frames are not mapped
    in_picture: Floats  # (N, 4): the same in pixels, with the camera's motion taken out
    height_px: Floats
    look: Floats  # (N, D), of unit length, or zero if unknown
    kit: Floats

    @classmethod
    def of(cls, stays: Sequence[Stay], end: int) -> Self:
        """`end` is 0 for the beginnings and -1 for the endings."""
        return cls(*map(np.array, zip(*(_describe(stay, end) for stay in stays), strict=True)))

    def __getitem__(self, rows: Ints | int) -> Self:
        return type(self)(*(column[rows] for column in vars(self).values()))


def _describe(stay: Stay, end: int) -> tuple[object, ...]:
    track, since_s = stay.track, stay.time_s - stay.time_s[end]
    near = np.abs(since_s) <= _NEAR_S
    steady = stay.timeline.steady(track.frame[near], track.xyxy_px[near])
    return (
        stay.time_s[end],
        stay.scene,
        _side(track.xyxy_px[end], stay.timeline.size),
        _course(since_s[near], stay.motion[near, :2]),
        _course(since_s[near], steady[:, :2]),
        steady[:, 3].max(),
        unit(track.last_look if end else track.first_look),
        unit(np.sqrt(track.kit)),
    )


def _course(since_s: Floats, xy: Floats) -> Floats:
    """Fit a straight line. Return its place at time zero and its velocity."""
    known = np.isfinite(xy[:, 0])
    if not known.any():
        return np.full(4, np.nan)
    since_s, xy = since_s[known], xy[known]
    offset_s = since_s - since_s.mean()
    # The constant pulls the velocity of a very short stay towards zero.
    velocity = offset_s @ xy / (offset_s @ offset_s + 2e-3 * len(xy))
    return np.r_[xy.mean(axis=0) - velocity * since_s.mean(), velocity]


def _side(xyxy_px: Floats, size: tuple[int, int]) -> int:
    left, top, right, bottom = np.r_[xyxy_px[:2], size - xyxy_px[2:]] / (xyxy_px[3] - xyxy_px[1])
    if min(left, right) < 0.4:
        return LEFT if left < right else RIGHT
    return TOP_OR_BOTTOM if min(top, bottom) < 0.2 else INSIDE
