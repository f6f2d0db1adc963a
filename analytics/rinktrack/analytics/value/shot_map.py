"""The chance of a shot from each place, tabulated from the expected-goals model."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rinktrack.analytics.passing.plane import Points
from rinktrack.core.arrays import Floats

BEHIND_M, STEP_M, SHAPE = 5.0, 0.5, (124, 34)
_FROM_BEHIND = 0.015


@dataclass(frozen=True, eq=False)
class ShotMap:
    log_odds: Floats  # by distance out from BEHIND_M behind the goal line, and from the middle

    def __post_init__(self) -> None:
        if self.log_odds.shape != SHAPE:
            raise ValueError(f"a shot map has the shape {SHAPE}; got {self.log_odds.shape}")

    @classmethod
    def of(cls, chance_at: Callable[[Floats, Floats], Floats]) -> ShotMap:
        """Tabulate a function of the metres out from the goal line, and from the middle."""
        along_m, across_m = STEP_M * np.indices(SHAPE)
        chance = chance_at(along_m - BEHIND_M, across_m).clip(1e-4, 0.9)
        # Players shoot from behind the goal line only when they see an opening.
        chance = np.where(along_m < BEHIND_M, chance.clip(max=_FROM_BEHIND), chance)
        return cls(np.log(chance / (1 - chance)).astype(np.float32))

    def at(self, from_goal: Points) -> Floats:
        """Interpolate at places relative to the goal, which is attacked in the +x direction."""
        row = np.fmin(np.fmax((BEHIND_M - from_goal.real) / STEP_M, 0), SHAPE[0] - 1.001)
        column = np.fmin(np.abs(from_goal.imag) / STEP_M, SHAPE[1] - 1.001)
        i, j, grid = row.astype(int), column.astype(int), self.log_odds
        down, across = row - i, column - j
        near, far = (grid[k, j] + across * (grid[k, j + 1] - grid[k, j]) for k in (i, i + 1))
        return np.where(np.isnan(from_goal), np.nan, near + down * (far - near))
