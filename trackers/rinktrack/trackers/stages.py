"""Matching in stages, each of which takes what the earlier ones left."""

import numpy as np

from rinktrack.core.arrays import Bools, Floats, Ints
from rinktrack.core.matching import match


class Stages:
    def __init__(self, tracks: int, usable: Bools) -> None:
        self._detection_of = np.full(tracks, -1)
        self.free = usable.copy()  # the detections that no track has taken

    def match(self, tracks: Bools, cost: Floats, max_cost: float) -> None:
        rows, columns = np.flatnonzero(tracks & (self._detection_of < 0)), np.flatnonzero(self.free)
        chosen_rows, chosen_columns = match(cost[np.ix_(rows, columns)], max_cost)
        self._detection_of[rows[chosen_rows]] = columns[chosen_columns]
        self.free[columns[chosen_columns]] = False

    def pairs(self) -> tuple[Ints, Ints]:
        """Return the matched tracks' rows, and their detections."""
        rows = np.flatnonzero(self._detection_of >= 0)
        return rows, self._detection_of[rows]
