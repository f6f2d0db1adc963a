"""Stretches of play in which the puck is followed without a break, and who is near it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, starmap

import numpy as np
import polars as pl

from rinktrack.analytics import schema
from rinktrack.core.arrays import Bools, Floats, Ints
from rinktrack.core.rink import Rink

MAX_GAP_S = 0.8  # a puck or a player unseen for longer is lost
UNSEEN_S = 0.25  # in a longer gap, the puck may have done anything
_GAP_S = pl.col("time_s").diff().fill_null(0)
_SKIPPED_S = 0.11
_NEAR_M = 4.5
_MIN_STRETCH_S = 0.3
_STOPPED_CLOCK_S = 2.5
_WINDOW_S = 0.2  # on each side of a sample, for the puck's velocity
_STRIDE_S = 0.2  # half the time over which a player's velocity is taken


@dataclass(frozen=True)
class Person:
    track_id: int | None
    player_id: int | None
    team: str | None
    role: str
    attack_sign: int | None
    from_s: float
    until_s: float

    def is_seen_with(self, other: Person) -> bool:
        """Only then are they surely two: a track that takes over may be the same player."""
        overlap_s = min(self.until_s, other.until_s) - max(self.from_s, other.from_s)
        return overlap_s > 0 and not self.is_same(other)

    def is_same(self, other: Person) -> bool:
        return self == other or (self.player_id is not None and self.player_id == other.player_id)


@dataclass(frozen=True, eq=False)
class Nearby:
    """One row for each player near the puck at each of its samples, in order of sample."""

    sample: Ints
    person: Ints  # an index into the stretch's `people`
    distance_m: Floats
    velocity_mps: Floats  # (N, 2)

    def between(self, first: int, end: int) -> Nearby:
        rows = slice(*self.sample.searchsorted([first, end]))
        return Nearby(
            self.sample[rows] - first,
            self.person[rows],
            self.distance_m[rows],
            self.velocity_mps[rows],
        )


@dataclass(frozen=True, eq=False)
class Stretch:
    puck: pl.DataFrame  # its rows of the positions; the arrays below go with them
    time_s: Floats
    xy_m: Floats
    seen: Bools
    nearby: Nearby
    people: list[Person]
    rink: Rink

    @cached_property
    def puck_mps(self) -> tuple[Floats, Floats]:
        """The puck's velocity just before each sample, and just after it."""
        return _velocities(self.time_s, self.xy_m)

    @cached_property
    def kick_mps(self) -> Floats:
        """How sharply the puck's velocity changes at each sample."""
        return np.hypot(*np.subtract(*self.puck_mps).T)

    @cached_property
    def slip_mps(self) -> Floats:
        """For each row of `nearby`, how fast the puck moves against the player, at the least."""
        near = self.nearby
        return np.minimum(
            *(np.hypot(*(v[near.sample] - near.velocity_mps).T) for v in self.puck_mps)
        )


def stretches(positions: pl.DataFrame, rink: Rink) -> Iterator[Stretch]:
    """Cut one game at each period, camera cut, stopped clock and loss of the puck."""
    for _, scene in positions.group_by("period", "clip", "scene", maintain_order=True):
        puck = scene.filter(role=schema.PUCK).unique("time_s", keep="first").sort("time_s")
        puck = _in_play(puck).with_columns(stretch=(_GAP_S > MAX_GAP_S).cum_sum())
        puck = _without_glimpses(puck)
        if puck.is_empty():
            continue
        time_s, xy_m = puck["time_s"].to_numpy(), puck.select("x_m", "y_m").to_numpy()
        seen = puck.select(_is_seen()).to_series().to_numpy()
        people, nearby = _near(
            time_s, xy_m, scene.filter(pl.col("role").is_in(["skater", "goalie"]))
        )
        cuts = [0, *np.flatnonzero(np.diff(puck["stretch"])) + 1, len(time_s)]
        for rows in starmap(slice, pairwise(cuts)):
            if time_s[rows.stop - 1] - time_s[rows.start] >= _MIN_STRETCH_S:
                near = nearby.between(rows.start, rows.stop)
                yield Stretch(puck[rows], time_s[rows], xy_m[rows], seen[rows], near, people, rink)


def _is_seen() -> pl.Expr:
    """A frame that was merely skipped between two sightings is as good as seen."""
    seen_s = pl.when(pl.col("interpolated").ne_missing(True)).then("time_s")
    return (seen_s.backward_fill() - seen_s.forward_fill() <= _SKIPPED_S).fill_null(False)


def _without_glimpses(puck: pl.DataFrame) -> pl.DataFrame:
    """Leave out a short sighting between two gaps: a camera takes a stick's tape for the puck."""
    time_s = pl.col("time_s")
    sighting = (_GAP_S > UNSEEN_S).cum_sum()
    is_inner = sighting.is_between(sighting.min(), sighting.max(), "none").over("stretch")
    is_brief = (time_s.max() - time_s.min() < UNSEEN_S).over(sighting)
    is_dense = _GAP_S.median() < UNSEEN_S  # in slow tracking, every sample stands alone
    return puck.filter(~(is_inner & is_brief & is_dense))


def _in_play(puck: pl.DataFrame) -> pl.DataFrame:
    """Leave out stoppages. A clock of whole seconds may run on a little after it last moved."""
    time_s, clock_s = pl.col("time_s"), pl.col("period_time_s")
    tick = clock_s.rle_id()
    since_s, until_s = (time_s - time_s.min()).over(tick), (time_s.max() - time_s).over(tick)
    is_stopped = clock_s.is_not_null() & (since_s + until_s > _STOPPED_CLOCK_S)
    is_whole = (clock_s % 1 == 0).all()
    return puck.filter(~is_stopped | (is_whole & (pl.min_horizontal(since_s, until_s) < 0.5)))


def _near(time_s: Floats, xy_m: Floats, players: pl.DataFrame) -> tuple[list[Person], Nearby]:
    """Players may be sampled at other times than the puck, so their paths are interpolated."""
    track = pl.coalesce("track_id", -pl.col("player_id")).alias("track")
    players = players.with_columns(track).sort("track", "time_s")
    is_new = (pl.col("track").diff() != 0) | (pl.col("time_s").diff() > MAX_GAP_S)
    players = players.with_columns(stay=is_new.fill_null(True).cum_sum())
    facts = ("track_id", "player_id", "team", "role", "attack_sign")
    stays = players.group_by("stay", maintain_order=True).agg(
        pl.col(facts).drop_nulls().first(),
        from_s=pl.min("time_s"),
        until_s=pl.max("time_s"),
        rows=pl.len(),
    )
    paths = np.split(
        players.select("time_s", "x_m", "y_m").to_numpy(), stays["rows"].cum_sum().to_list()[:-1]
    )
    found = [np.empty((0, 5))]
    for person, path in enumerate(paths if len(players) else []):
        first, end = time_s.searchsorted([path[0, 0] - 0.02, path[-1, 0] + 0.02])
        distance_m = np.hypot(*(_place(path, time_s[first:end]) - xy_m[first:end]).T)
        near = np.flatnonzero(distance_m < _NEAR_M)
        at_s = time_s[first + near]
        from_s, to_s = (
            np.clip(at_s + lag_s, *path[[0, -1], 0]) for lag_s in (-_STRIDE_S, _STRIDE_S)
        )
        velocity_mps = (_place(path, to_s) - _place(path, from_s)) / (to_s - from_s).clip(0.05)[
            :, None
        ]
        found.append(
            np.column_stack(
                [first + near, np.full(len(near), person), distance_m[near], velocity_mps]
            )
        )
    rows = np.concatenate(found)
    rows = rows[np.argsort(rows[:, 0], kind="stable")]
    people = [Person(*row) for row in stays.drop("stay", "rows").iter_rows()]
    return people, Nearby(rows[:, 0].astype(int), rows[:, 1].astype(int), rows[:, 2], rows[:, 3:])


def _place(path: Floats, at_s: Floats) -> Floats:
    return np.column_stack([np.interp(at_s, path[:, 0], path[:, axis]) for axis in (1, 2)])


def _velocities(time_s: Floats, xy_m: Floats) -> tuple[Floats, Floats]:
    """Fit a line to the puck's path just before each sample, and another just after it."""
    time_s, sample = time_s - time_s[0], np.arange(len(time_s))
    terms = np.column_stack([np.ones_like(time_s), time_s, time_s**2, xy_m, time_s[:, None] * xy_m])
    sums = np.vstack([np.zeros(7), terms.cumsum(axis=0)])

    def slope(first: Ints, last: Ints) -> Floats:
        count, t, tt, xy, txy = np.hsplit(sums[last + 1] - sums[first], [1, 2, 3, 5])
        return (txy - t * xy / count) / (tt - t * t / count).clip(1e-9)

    # At the stretch's ends, a window slides inwards rather than shrink.
    last = len(time_s) - 1
    earlier = np.minimum(time_s.searchsorted(time_s - _WINDOW_S - 1e-3), sample - 1).clip(0)
    later = np.maximum(time_s.searchsorted(time_s + _WINDOW_S + 1e-3) - 1, sample + 1).clip(
        max=last
    )
    before = slope(earlier, np.maximum(sample, later[0]))
    return before, slope(np.minimum(sample, earlier[-1]), later)
