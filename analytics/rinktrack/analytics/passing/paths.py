"""A pass's type from the puck's path, by the three stages of Radke, Brecht and Radke (2022)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from rinktrack.analytics.passing import boards
from rinktrack.analytics.passing.plane import Points, as_points, dot, unit
from rinktrack.core.arrays import Bools, Floats
from rinktrack.core.errors import InputError
from rinktrack.core.rink import FOOT_M, NHL, Rink

PASS_TYPES = ("direct", "1-bank", "rim", "other")
_READINGS_PER_BLOCK = 10
_MAX_DURATION_S = 60
_STEP_AT_60_HZ_M = 0.25  # the paper's buffer already allows for this much


@dataclass(frozen=True)
class PassTypeSettings:
    near_boards_m: float = 2.5 * FOOT_M
    averaging_s: float = 10 / 60  # the paper's ten readings at 60 Hz
    averaging_m: float = 1.0  # but no more than this, or a hard rim makes too few turns
    turn_deg: float = 4.0
    most_bank_turns: int = 3  # a rim has more


@dataclass(frozen=True)
class PassPath:
    type: str
    length_m: float  # as the puck went
    speed_mps: float
    extra_distance: float  # the length over the straight distance
    wall: str | None = None  # which one a 1-bank pass came off
    contact_xy: tuple[float, float] | None = None  # and where


def classify_pass(
    time_s: ArrayLike,
    puck_xy: ArrayLike,
    rink: Rink = NHL,
    settings: PassTypeSettings | None = None,
) -> PassPath:
    """Describe a pass from (N,) rising times and (N, 2) metres, from release to reception."""
    times, path = np.asarray(time_s, float), as_points(puck_xy)
    if times.shape != path.shape or times.ndim != 1:
        raise InputError(f"need shapes (N,) and (N, 2); got {times.shape} and {np.shape(puck_xy)}")
    is_read = np.isfinite(times) & np.isfinite(path)
    times, path = times[is_read], path[is_read]
    if len(times) < 2 or (np.diff(times) <= 0).any() or np.ptp(times) > _MAX_DURATION_S:
        raise InputError("a pass needs two or more readings, at rising times within a minute")
    settings = settings or PassTypeSettings()
    # Between two readings the puck may have been half a step nearer to the boards.
    near_m = settings.near_boards_m + max(
        np.median(np.abs(np.diff(path))) / 2 - _STEP_AT_60_HZ_M, 0
    )
    readings = _in_blocks(times, path, settings)
    _, depth_m, outwards = boards.unrolled(readings, rink)
    closest = np.arange(len(readings)), depth_m.argmin(axis=1)
    depth_m, outwards, points = depth_m[closest], outwards[closest], readings.mean(axis=1)
    kind, wall, contact = "direct", None, readings[closest][depth_m.argmin()]
    if depth_m.min() < near_m and not _fits_direct(readings.ravel(), path, rink, settings):
        kind, wall = _indirect_type(points, outwards, depth_m < near_m, settings)
        points[depth_m.argmin()] = contact  # averaging blunts a bank
    length_m = float(np.abs(np.diff(points[1:-1], prepend=path[0], append=path[-1])).sum())
    straight_m = float(abs(path[-1] - path[0]))
    extra = length_m / straight_m if straight_m else np.nan
    contact_xy = (float(contact.real), float(contact.imag)) if wall else None
    return PassPath(kind, length_m, length_m / float(np.ptp(times)), extra, wall, contact_xy)


def _in_blocks(times: Floats, path: Points, settings: PassTypeSettings) -> Points:
    """Resample to blocks of ten even readings, so that the sampling rate does not matter."""
    duration_s = np.ptp(times)
    coarse = np.interp(np.linspace(times[0], times[-1], 6), times, path)
    by_length = np.abs(np.diff(coarse)).sum() / settings.averaging_m
    count = int(np.clip(max(duration_s / settings.averaging_s, by_length), 3, 400))
    even_s = np.linspace(times[0], times[-1], count * _READINGS_PER_BLOCK)
    return np.interp(even_s, times, path).reshape(count, -1)


def _fits_direct(readings: Points, path: Points, rink: Rink, settings: PassTypeSettings) -> bool:
    """Whether the straight path has less error than each bank path that clears nets and corners."""
    start, end = boards.inside(path[[0, -1]], rink)
    contact, is_open = boards.bank_points(np.array(start), np.array([end]), rink)
    via = np.append(start, contact[is_open])[:, None]
    errors_m = np.minimum(_apart_m(readings, start, via), _apart_m(readings, via, end)).mean(axis=1)
    # Round a corner no bank path is left, and the straight one would win however ill it fits.
    return bool(errors_m.argmin() == 0 and errors_m[0] < settings.near_boards_m)


def _apart_m(points: Points, start: Points, end: Points) -> Floats:
    heading = unit(end - start)
    along_m = dot(points - start, heading).clip(0, np.abs(end - start))
    return np.abs(points - start - along_m * heading)


def _indirect_type(
    points: Points, outwards: Points, is_near: Bools, settings: PassTypeSettings
) -> tuple[str, str | None]:
    """A rim keeps turning in a corner; a bank leaves its quadrant once, at a straight wall."""
    steps = np.diff(points)
    turn_deg = np.abs(np.angle(steps[1:] * steps[:-1].conj(), deg=True))
    wall = boards.wall_of(outwards)
    is_rimming = (turn_deg > settings.turn_deg) & (is_near & (wall < 0))[1:-1]
    if is_rimming.sum() > settings.most_bank_turns:
        return "rim", None
    comes, goes = (dot(way, outwards[1:-1]) for way in (steps[:-1], steps[1:]))
    rebounds = wall[1:-1][is_near[1:-1] & (comes > 0) & (goes <= 0)]
    if 0 < len(rebounds) <= settings.most_bank_turns and rebounds.min() == rebounds.max() >= 0:
        return "1-bank", boards.WALLS[rebounds[0]]
    return "other", None
