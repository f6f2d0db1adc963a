"""The notions of success that Schulte (2022) lists, as labels and as Bellman equations.

Values have the axes action, side and horizon. A notion with a limit keeps a value for each of
several horizons, the last being the limit itself: that is what makes it a Markov problem.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from rinktrack.analytics.gim.actions import KINDS
from rinktrack.core.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Success:
    event: str | None  # the kind of action that decides it; None for the result of the game
    horizons: tuple[int, ...] = (0,)
    unit: str | None = None  # of the horizons: "clock_s" or "action"

    def rewards(self, actions: pl.DataFrame) -> Bools:
        """(N, 2): whether the home and the away team succeed at each action."""
        if self.event is None:
            is_last = actions["game"].is_last_distinct().to_numpy()
            return is_last[:, None] & (actions["result"].to_numpy()[:, None] == [1, -1])
        gainers = [1, 0] if self.event == "penalty" else [0, 1]
        return self.is_decisive(actions)[:, None] & (actions["side"].to_numpy()[:, None] == gainers)

    def is_decisive(self, actions: pl.DataFrame) -> Bools:
        return actions["kind"].to_numpy() == (KINDS.index(self.event) if self.event else -1)

    def labels(self, actions: pl.DataFrame) -> Bools:
        """(N, 2): whether each team went on to succeed. A limited window ends with its period."""
        goes_on, row = self._goes_on(actions), np.arange(len(actions))[:, None]
        rewards = self.rewards(actions)
        stops = np.where(rewards | ~goes_on, row, len(row))
        stop = np.minimum.accumulate(stops[::-1])[::-1]
        place = self._places(actions)
        return np.take_along_axis(rewards, stop, 0) & (
            place[stop] - place[row] <= self.horizons[-1]
        )

    def bellman(self, actions: pl.DataFrame) -> tuple[Floats, csr_array]:
        """Return r and B for flat values v, such that the true v is the expectation of r + B v."""
        count, rewards = len(self.horizons), self.rewards(actions)
        action, side = np.nonzero(self._goes_on(actions) & ~rewards)
        left = np.array(self.horizons, np.float32) - np.diff(self._places(actions))[action, None]
        step, horizon = np.nonzero(left >= 0)
        # What is left of a horizon falls between two that are kept.
        between = np.interp(left[step, horizon], self.horizons, range(count)).astype(np.float32)
        lower = between.astype(np.int32)
        first = ((2 * action + side) * count).astype(np.int32)[step]
        size, is_split = 2 * count * len(actions), between > lower
        row, column = first + horizon.astype(np.int32), first + 2 * count + lower
        weights = np.concatenate([1 - (between - lower), (between - lower)[is_split]])
        rows, columns = np.r_[row, row[is_split]], np.r_[column, column[is_split] + 1]
        onwards = csr_array((weights, (rows, columns)), shape=(size, size), dtype=np.float32)
        return np.repeat(rewards.ravel(), count).astype(np.float32), onwards

    def _goes_on(self, actions: pl.DataFrame) -> Bools:
        """(N, 2): whether what follows an action can still bring each team success."""
        is_last = actions["stretch" if self.unit else "game"].is_last_distinct().to_numpy()
        is_over = is_last if self.unit else is_last | self.is_decisive(actions)
        return np.column_stack([~is_over, ~is_over])

    def _places(self, actions: pl.DataFrame) -> Floats | Ints:
        if self.unit == "clock_s":
            return actions["clock_s"].to_numpy().astype(np.float32)
        return np.arange(len(actions)) * (self.unit == "action")


SUCCESSES = {
    "next-goal": Success("goal"),
    "win": Success(None),
    "goal-in-60s": Success("goal", (0, 5, 15, 30, 45, 60), "clock_s"),
    "goal-in-5-actions": Success("goal", (0, 1, 2, 3, 4, 5), "action"),
    "next-penalty": Success("penalty"),
}
