"""A batch of moments at which one player has the puck."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from rinktrack.analytics.passing.plane import Points
from rinktrack.core.arrays import Bools, Floats, Ints
from rinktrack.core.rink import Rink

SLOTS = 6  # skaters a side, with the goalie pulled


@dataclass(frozen=True, eq=False)
class Snapshots:
    """Row i of every array is one moment, turned so that the carrier attacks +x.

    Places are x + iy in metres. Whatever is unknown or out of view is NaN.
    """

    rink: Rink
    puck: Points  # (N,)
    own: Points  # (N, SLOTS), the carrier first
    own_mps: Points
    opponents: Points  # (N, SLOTS), skaters only
    opponents_mps: Points
    goalie: Points  # (N,), the opponents'
    own_count: Floats  # (N,), skaters on the ice, whether seen or not
    opposing_count: Floats
    score_lead: Floats
    game_time_s: Floats
    held_s: Floats  # how long the carrier has had the puck

    def __len__(self) -> int:
        return len(self.puck)

    def __getitem__(self, rows: slice | Ints | Bools) -> Snapshots:
        return replace(self, **{name: getattr(self, name)[rows] for name in _ARRAYS})

    @staticmethod
    def joined(batches: Sequence[Snapshots]) -> Snapshots:
        """Join batches of one rink."""
        arrays = {name: np.concatenate([getattr(b, name) for b in batches]) for name in _ARRAYS}
        return Snapshots(batches[0].rink, **arrays)

    @property
    def skaters_seen(self) -> Ints:
        return np.isfinite(self.own).sum(axis=1) + np.isfinite(self.opponents).sum(axis=1)

    def on_left_wing(self) -> Snapshots:
        """Mirror each moment so that its carrier is at +y: both wings are then one case."""
        flips = self.own[:, 0].imag < 0
        points = {name: getattr(self, name) for name in _POINTS}
        return replace(
            self, **{name: np.where(flips, z.T.conj(), z.T).T for name, z in points.items()}
        )


_ARRAYS = [field.name for field in fields(Snapshots)[1:]]
_POINTS = ("puck", "own", "own_mps", "opponents", "opponents_mps", "goalie")
