"""The lines that a camera is fitted to: the paint, the foot of the boards and the near rail."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from rinktrack.core.arrays import Bools, Floats, Ints
from rinktrack.core.rink import BOARDS_HEIGHT_M, Rink

KINDS = (
    "boards",
    "near_rail",  # the top of the boards that hide their own foot
    "goal_line",
    "blue_line",
    "centre_line",
    "end_circle",
    "centre_circle",
    "crease",
    "end_spot",
    "neutral_spot",
)
NEAR_RAIL, FIRST_SPOT = KINDS.index("near_rail"), KINDS.index("end_spot")
HEIGHT_M = BOARDS_HEIGHT_M * (np.arange(len(KINDS)) == NEAR_RAIL)
_SEGMENT_M, _GRID_M, _GRID_MARGIN_M = 0.5, 0.2, 6


@dataclass(frozen=True, eq=False)
class Landmarks:
    """Short straight segments. A spot is a segment of no length."""

    rink: Rink
    ends_m: Floats  # (N, 2, 3)
    kind: Ints  # (N,), an index into KINDS

    def visible_from(self, position_m: Floats) -> Bools:
        """Mark the segments that the boards leave in sight of a camera."""
        foot_m = self.ends_m.mean(axis=1)[:, :2]
        at_rail_m = foot_m + (position_m[:2] - foot_m) * BOARDS_HEIGHT_M / position_m[2]
        hidden = self.rink.beyond_boards_m(at_rail_m) > 0
        return hidden == (self.kind == NEAR_RAIL)

    def nearest(self, xy_m: Floats, kind: Ints) -> tuple[Ints, Floats]:
        """Return the nearest segment of each point's kind, and about how far away it is."""
        segment, distance_m = self._grids
        exact = (xy_m + self._half_size_m) / _GRID_M
        cell = exact.clip(0, np.array(segment.shape[1:]) - 1)
        at = (kind * segment.shape[1] + cell[..., 0].astype(int)) * segment.shape[2]
        at += cell[..., 1].astype(int)
        beyond = np.abs(exact - cell)
        return segment.take(at), distance_m.take(at) + (beyond[..., 0] + beyond[..., 1]) * _GRID_M

    @cached_property
    def _half_size_m(self) -> Floats:
        return np.array([self.rink.length_m, self.rink.width_m]) / 2 + _GRID_MARGIN_M

    @cached_property
    def _grids(self) -> tuple[Ints, Floats]:
        from scipy.ndimage import distance_transform_edt

        segment = np.full((len(KINDS), *(2 * self._half_size_m / _GRID_M).astype(int)), -1)
        along_m = np.linspace(self.ends_m[:, 0, :2], self.ends_m[:, 1, :2], 9)[1::2]
        x, y = ((along_m + self._half_size_m) / _GRID_M).astype(int).transpose(2, 0, 1)
        segment[self.kind, x, y] = np.arange(len(self.kind))
        distance_m = np.empty(segment.shape, np.float32)
        for kind, owners in enumerate(segment):
            distance_m[kind], source = distance_transform_edt(
                owners < 0, _GRID_M, return_indices=True
            )
            segment[kind] = owners[tuple(source)]
        return segment, distance_m


@cache
def landmarks_of(rink: Rink) -> Landmarks:
    lines = [(rink.boards(), "boards"), (rink.boards(), "near_rail")]
    lines += [(mark.points_m, mark.kind) for mark in rink.markings() if mark.kind in KINDS]
    ends, kinds = [], []
    for points_m, name in lines:
        kind = KINDS.index(name)
        if kind >= FIRST_SPOT:
            points_m = np.tile(points_m[:-1].mean(axis=0), (2, 1))
        else:
            along_m = np.r_[0, np.linalg.norm(np.diff(points_m, axis=0), axis=1).cumsum()]
            even_m = np.linspace(0, along_m[-1], int(along_m[-1] / _SEGMENT_M) + 2)
            points_m = np.column_stack([np.interp(even_m, along_m, xs) for xs in points_m.T])
        xyz_m = np.insert(points_m, 2, HEIGHT_M[kind], axis=1)
        ends.append(np.stack([xyz_m[:-1], xyz_m[1:]], axis=1))
        kinds += [kind] * (len(xyz_m) - 1)
    return Landmarks(rink, np.concatenate(ends), np.array(kinds))
