"""Rink sizes and painted markings, in metres from centre ice.

+x is to the right as the main camera sees it, and +y is towards the far boards.
"""

import re
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

import numpy as np

from rinktrack.core.arrays import Floats
from rinktrack.core.errors import InputError

FOOT_M = 0.3048
GOAL_WIDTH_M, GOAL_HEIGHT_M, GOAL_DEPTH_M = 6 * FOOT_M, 4 * FOOT_M, 40 / 12 * FOOT_M
BOARDS_HEIGHT_M = 3.5 * FOOT_M
_THIN_M, _THICK_M = FOOT_M / 6, FOOT_M
_QUADRANTS = ((1, 1), (-1, 1), (-1, -1), (1, -1))


@dataclass(frozen=True, eq=False)
class Marking:
    points_m: Floats  # (N, 2), along the middle of the paint
    kind: str  # such as "goal_line"; small marks are "detail"
    colour: Literal["red", "blue", "crease"]
    width_m: float | None = _THIN_M  # None for a filled shape


@dataclass(frozen=True)
class Rink:
    length_m: float
    width_m: float
    corner_radius_m: float
    goal_line_x_m: float
    blue_line_x_m: float  # to the middle of the line
    circle_radius_m: float
    end_spot_x_m: float
    neutral_spot_x_m: float
    spot_y_m: float

    def __post_init__(self) -> None:
        along_m = (self.neutral_spot_x_m, self.blue_line_x_m, self.end_spot_x_m, self.goal_line_x_m)
        in_order = all(a < b for a, b in pairwise((0, *along_m, self.length_m / 2, 50)))
        if not (in_order and 0 < max(self.corner_radius_m, self.spot_y_m) < self.width_m / 2 < 25):
            raise ValueError("these sizes make no rink; all are metres from centre ice")

    def boards(self) -> Floats:
        """Return the foot of the boards as a closed polyline, anticlockwise."""
        corners = [
            _arc(self._corner_centre_m * signs, self.corner_radius_m, 90 * turn, 90 * turn + 90)
            for turn, signs in enumerate(_QUADRANTS)
        ]
        return np.vstack([*corners, corners[0][:1]])

    def keep_inside(self, xy_m: Floats, margin_m: float) -> Floats:
        """Move (..., 2) points to the nearest place at least `margin_m` from the boards."""
        core = np.clip(xy_m, -self._corner_centre_m, self._corner_centre_m)
        outwards = xy_m - core
        distance_m = np.linalg.norm(outwards, axis=-1, keepdims=True)
        reach_m = self.corner_radius_m - margin_m
        return np.where(
            distance_m > reach_m, core + outwards * reach_m / distance_m.clip(1e-9), xy_m
        )

    def beyond_boards_m(self, xy_m: Floats) -> Floats:
        """Return how far (..., 2) points lie outside the boards; negative a little way inside."""
        outwards = xy_m - np.clip(xy_m, -self._corner_centre_m, self._corner_centre_m)
        return np.linalg.norm(outwards, axis=-1) - self.corner_radius_m

    def markings(self) -> list[Marking]:
        """Return all the paint, in the order in which to draw it."""
        marks = [
            Marking(self._line_across(0), "centre_line", "red", _THICK_M),
            Marking(_arc((0, 0), self.circle_radius_m), "centre_circle", "blue"),
            Marking(_arc((0, 0), FOOT_M / 2), "detail", "blue", None),
            Marking(_arc((0, -self.width_m / 2), 10 * FOOT_M, 0, 180), "detail", "red"),
        ]
        for signs in _QUADRANTS:
            marks += [
                replace(mark, points_m=mark.points_m * signs) for mark in self._quadrant_markings()
            ]
        return marks

    @property
    def _corner_centre_m(self) -> Floats:
        return np.array([self.length_m, self.width_m]) / 2 - self.corner_radius_m

    def _line_across(self, x_m: float) -> Floats:
        into_corner_m = max(x_m - self._corner_centre_m[0], 0)
        y_m = self._corner_centre_m[1] + np.sqrt(self.corner_radius_m**2 - into_corner_m**2)
        return np.array([[x_m, -y_m], [x_m, y_m]])

    def _quadrant_markings(self) -> list[Marking]:
        goal = np.array([self.goal_line_x_m, 0])
        spot = np.array([self.end_spot_x_m, self.spot_y_m])
        crease_front = _arc(goal, 6 * FOOT_M, 180, 180 - np.degrees(np.arcsin(4 / 6)))
        crease = np.vstack([crease_front, [goal[0], 4 * FOOT_M]])
        trapezoid = np.array([[goal[0], 11 * FOOT_M], [self.length_m / 2, 14 * FOOT_M]])
        hash_x_m = (5 + 9 / 12) / 2 * FOOT_M
        hash_y_m = np.sqrt(self.circle_radius_m**2 - hash_x_m**2)
        hash_mark = np.array([[hash_x_m, hash_y_m], [hash_x_m, hash_y_m + 2 * FOOT_M]])
        bracket = np.array([[6, 0.83], [2, 0.83], [2, 3.75]]) * FOOT_M
        return [
            Marking(np.vstack([crease, goal]), "detail", "crease", None),
            Marking(crease, "crease", "red"),
            Marking(trapezoid, "detail", "red"),
            Marking(self._line_across(goal[0]).clip(0), "goal_line", "red"),
            Marking(self._line_across(self.blue_line_x_m).clip(0), "blue_line", "blue", _THICK_M),
            Marking(_arc(spot, self.circle_radius_m), "end_circle", "red"),
            Marking(_arc(spot, FOOT_M), "end_spot", "red", None),
            Marking(
                _arc((self.neutral_spot_x_m, self.spot_y_m), FOOT_M), "neutral_spot", "red", None
            ),
            *(
                Marking(spot + shape * signs, "detail", "red")
                for shape in (hash_mark, bracket)
                for signs in _QUADRANTS
            ),
        ]


def _arc(
    centre_m: Floats | tuple[float, float],
    radius_m: float,
    from_deg: float = 0,
    to_deg: float = 360,
) -> Floats:
    angles = np.radians(np.linspace(from_deg, to_deg, int(abs(to_deg - from_deg) / 5) + 2))
    return np.asarray(centre_m) + radius_m * np.column_stack([np.cos(angles), np.sin(angles)])


NHL = Rink(
    length_m=200 * FOOT_M,
    width_m=85 * FOOT_M,
    corner_radius_m=28 * FOOT_M,
    goal_line_x_m=89 * FOOT_M,
    blue_line_x_m=25.5 * FOOT_M,
    circle_radius_m=15 * FOOT_M,
    end_spot_x_m=69 * FOOT_M,
    neutral_spot_x_m=20 * FOOT_M,
    spot_y_m=22 * FOOT_M,
)
IIHF = Rink(
    length_m=60.0,
    width_m=30.0,
    corner_radius_m=8.5,
    goal_line_x_m=26.0,
    blue_line_x_m=7.29,
    circle_radius_m=4.5,
    end_spot_x_m=20.0,
    neutral_spot_x_m=5.64,
    spot_y_m=7.0,
)


def rink_named(name: str) -> Rink:
    """Return "nhl", "iihf", or a rink such as "60x28", in metres, that is marked the IIHF's way."""
    if known := {"nhl": NHL, "iihf": IIHF}.get(name.lower()):
        return known
    size = re.fullmatch(r"([4-7]\d(?:\.\d+)?) *[x×] *([23]\d(?:\.\d+)?)", name.lower())
    if not size:
        raise InputError(f"unknown rink '{name}'; give nhl, iihf or metres as in 60x28")
    length_m, width_m = map(float, size.groups())
    longer_m = (length_m - IIHF.length_m) / 2
    return replace(
        IIHF,
        length_m=length_m,
        width_m=width_m,
        goal_line_x_m=IIHF.goal_line_x_m + longer_m,
        end_spot_x_m=IIHF.end_spot_x_m + longer_m,
        blue_line_x_m=IIHF.blue_line_x_m + longer_m / 3,
        neutral_spot_x_m=IIHF.neutral_spot_x_m + longer_m / 3,
        spot_y_m=min(IIHF.spot_y_m, width_m / 2 - 5),
    )


LARGEST = rink_named("61x30.5")  # holds every usual rink, for when the size is unknown
