"""The players' paths through a game, to be read at any moment."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from rinktrack.analytics.passing.plane import Points, as_points
from rinktrack.analytics.trajectories.stretch import MAX_GAP_S
from rinktrack.core.arrays import Floats, Ints, expand_ranges

_SNAPSHOT_GAP_S = 20  # a source that has positions only at events may pause this long
_AT_END_S = 0.05
_STRIDE_S = 0.3
_TOP_SPEED_MPS = 11.0
_FACTS = ("track_id", "player_id", "team", "role")


@dataclass(frozen=True, eq=False)
class Sightings:
    """One row for each player seen at each of the moments that were asked for."""

    moment: Ints
    stay: Ints  # a row of `Paths.stays`
    place: Points
    velocity: Points


class Paths:
    """Takes the positions of people with a `clock_s` that runs through the whole game."""

    def __init__(self, people: pl.DataFrame) -> None:
        clock_s, track = pl.col("clock_s"), pl.col("track")
        # Without tracks, an id may be a jersey number that both teams use.
        untracked = pl.when(pl.col("track_id").is_null()).then(pl.col("player_id", "team"))
        rows = (
            people.filter(pl.coalesce("track_id", "player_id").is_not_null())
            .with_columns(track=pl.struct("track_id", untracked).rank("dense"))
            .with_columns(sample=clock_s.rank("dense").cast(pl.Int64))
            .sort("track", "clock_s")
            .filter((track.ne_missing(track.shift())) | (clock_s.diff() > 0))
        )
        is_missed = (clock_s.diff() > MAX_GAP_S) & (pl.col("sample").diff() > 1)
        is_new = (track != track.shift()) | is_missed | (clock_s.diff() > _SNAPSHOT_GAP_S)
        rows = rows.with_columns(stay=is_new.fill_null(True).cum_sum())
        self.stays = rows.group_by("stay", maintain_order=True).agg(
            pl.col(_FACTS).drop_nulls().first(),
            first_s=clock_s.first(),
            last_s=clock_s.last(),
            rows=pl.len(),
        )
        self._first_s, self._last_s = self.stays.select("first_s", "last_s").to_numpy().T
        # Laid end to end on one axis, all the stays can be searched at once.
        lengths_s = self._last_s - self._first_s + 1
        self._shift_s = lengths_s.cumsum() - lengths_s - self._first_s
        stay = np.repeat(np.arange(len(self.stays)), self.stays["rows"])
        self._axis_s = rows["clock_s"].to_numpy() + self._shift_s[stay]
        self._places = as_points(rows.select("x_m", "y_m").to_numpy())
        given = as_points(rows.select("vx_mps", "vy_mps").to_numpy())
        self._velocities = np.where(np.isnan(given), self._strides(stay), given)

    def at(self, clock_s: Floats) -> Sightings:
        """Between samples a path is a cubic that keeps the velocities at both ends."""
        order = np.argsort(clock_s)
        stay, rank = expand_ranges(
            clock_s[order].searchsorted(self._first_s - _AT_END_S),
            clock_s[order].searchsorted(self._last_s + _AT_END_S),
        )
        at_s = clock_s[order[rank]].clip(self._first_s[stay], self._last_s[stay])
        at_s += self._shift_s[stay]
        before = self._axis_s.searchsorted(at_s, "right") - 1
        after = np.minimum(before + 1, len(self._axis_s) - 1)
        gap_s = (self._axis_s[after] - self._axis_s[before]).clip(1e-9)
        t = (at_s - self._axis_s[before]) / gap_s
        (p0, p1), (v0, v1) = ((z[before], z[after]) for z in (self._places, self._velocities))
        place = p0 + t * t * (3 - 2 * t) * (p1 - p0) + gap_s * t * (1 - t) * ((1 - t) * v0 - t * v1)
        return Sightings(order[rank], stay, place, v0 + t * (v1 - v0))

    def _strides(self, stay: Ints) -> Points:
        """Velocities look back, so that they know nothing of what an action led to."""
        if not len(stay):
            return self._places
        first_s, last_s = ((end_s + self._shift_s)[stay] for end_s in (self._first_s, self._last_s))
        from_s = np.maximum(self._axis_s - _STRIDE_S, first_s)
        to_s = np.minimum(from_s + _STRIDE_S, last_s)
        start, end = (np.interp(at_s, self._axis_s, self._places) for at_s in (from_s, to_s))
        velocity = (end - start) / (to_s - from_s).clip(_STRIDE_S / 3)
        return velocity * (_TOP_SPEED_MPS / np.abs(velocity).clip(_TOP_SPEED_MPS))
