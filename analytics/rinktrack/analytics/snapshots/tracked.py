"""One game's events and paths together, from which snapshots are taken."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from rinktrack.analytics import schema
from rinktrack.analytics.games import Games, rink_of
from rinktrack.analytics.passing.plane import NOWHERE, as_points
from rinktrack.analytics.snapshots.arrays import SLOTS, Snapshots
from rinktrack.analytics.snapshots.clock import with_clocks
from rinktrack.analytics.snapshots.holds import holds_at, holds_of
from rinktrack.analytics.snapshots.paths import Paths
from rinktrack.core.arrays import Bools, Ints

# The people of a snapshot take these columns of one table.
_CARRIER, _TEAMMATES, _OPPONENTS, _GOALIE, _WIDTH = 0, 1, SLOTS, 2 * SLOTS, 2 * SLOTS + 1


@dataclass(frozen=True, eq=False)
class Seen:
    """Snapshots, and who is in each slot: a row of the stays, or -1."""

    snapshots: Snapshots
    own: Ints
    opponents: Ints
    sign: Ints  # multiplies a place back to where the positions have it

    @property
    def is_tracked(self) -> Bools:
        return np.isfinite(self.snapshots.puck) & (self.snapshots.skaters_seen > 1)


class TrackedGame:
    def __init__(
        self,
        game: dict[str, Any],
        positions: pl.DataFrame,
        events: pl.DataFrame,
        players: pl.DataFrame,
    ) -> None:
        self.game_id, self.home_team, self.players = game["game_id"], game["home_team"], players
        self.rink = rink_of(game)
        positions = positions.filter(pl.col("x_m").is_finite(), pl.col("y_m").is_finite())
        self.positions, self.events = with_clocks(positions, events)
        self.holds = holds_of(self.events)

    @cached_property
    def paths(self) -> Paths:
        return Paths(self.positions.filter(pl.col("role").is_in(["skater", "goalie"])))

    @cached_property
    def frames(self) -> pl.DataFrame:
        """A row for each moment that has positions; `at_s` is its clock."""
        moments = self.positions.unique("clock_s", keep="first").sort("clock_s")
        return moments.select("game_id", "period", "scene", "frame", "time_s", at_s="clock_s")

    def carriers(self) -> pl.DataFrame:
        """Return the hold under way in each frame in which somebody has the puck."""
        return holds_at(self.holds, self.frames.select("at_s"))

    def people(self, stays: Ints, prefix: str = "") -> pl.DataFrame:
        """Return `player_id` and `track_id` for rows of the stays; null for -1."""
        ids = self.paths.stays.select(pl.col("player_id", "track_id").name.prefix(prefix))
        return ids.select(pl.all().gather(pl.Series(stays).replace(-1, None)))

    def slot_of(self, stays: Ints, player_id: pl.Series, track_id: pl.Series) -> Ints:
        """Return which of each row's (N, K) stays is this person, or -1."""
        row = np.repeat(np.arange(len(stays)), stays.shape[1])
        found = self.people(stays.ravel()).select(_is_person(player_id[row], track_id[row]))
        matches = found.to_series().to_numpy().reshape(stays.shape)
        return np.where(matches.any(axis=1), matches.argmax(axis=1), -1)

    def seen_at(self, holds: pl.DataFrame) -> Seen:
        """Take a snapshot at each hold's `clock_s`. If the ends are unknown, nothing is turned."""
        sightings = self.paths.at(holds["clock_s"].to_numpy())
        asked = holds.select("team", "player_id", "track_id", "attack_sign")[sightings.moment]
        is_carrier = _is_person(asked["player_id"], asked["track_id"])
        is_own, is_goalie = pl.col("team") == asked["team"], pl.col("role") == "goalie"
        is_attacked = pl.Series(sightings.place.real) * asked["attack_sign"] > 0
        group = (
            pl.when(is_carrier, is_own.fill_null(True))
            .then(_CARRIER)
            .when(is_goalie)
            .then(pl.when(is_attacked).then(_GOALIE))
            .when(is_own)
            .then(_TEAMMATES)
            .when(~is_own)
            .then(_OPPONENTS)
        )
        groups = self.paths.stays[sightings.stay].select(group.fill_null(-1)).to_series().to_numpy()
        puck = as_points(holds.select("rink_x_m", "rink_y_m").to_numpy())
        carrier = puck.copy()
        carrier[sightings.moment[groups == _CARRIER]] = sightings.place[groups == _CARRIER]
        apart_m = np.abs(sightings.place - carrier[sightings.moment])
        kept, column = _columns(sightings.moment, groups, apart_m)
        sign = holds["attack_sign"].fill_null(1).to_numpy()
        places, velocities = np.full((2, len(holds), _WIDTH), NOWHERE)
        stays = np.full(places.shape, -1)
        cells = sightings.moment[kept], column
        places[cells], velocities[cells] = sightings.place[kept], sightings.velocity[kept]
        stays[cells], places[:, 0] = sightings.stay[kept], carrier
        places, velocities = places * sign[:, None], velocities * sign[:, None]
        own, rivals = np.s_[:, :_OPPONENTS], np.s_[:, _OPPONENTS:_GOALIE]
        snapshots = Snapshots(
            self.rink,
            np.where(np.isnan(puck), carrier, puck) * sign,
            places[own],
            velocities[own],
            places[rivals],
            velocities[rivals],
            places[:, _GOALIE],
            *holds.select(_context()).cast(pl.Float64).to_numpy().T,
        )
        return Seen(snapshots, stays[own], stays[rivals], sign)


def tracked_games(games: Games) -> Iterator[TrackedGame]:
    """One game's positions are in memory at a time."""
    events = games.events.partition_by("game_id", as_dict=True)
    for game in games.games.iter_rows(named=True):
        one = games if len(games.games) == 1 else games.only([game["game_id"]])
        own = events.get((game["game_id"],), games.events.clear())
        yield TrackedGame(game, one.positions, own, games.players.filter(game_id=game["game_id"]))


def _is_person(player_id: pl.Series, track_id: pl.Series) -> pl.Expr:
    same = pl.coalesce(pl.col("track_id") == track_id, pl.col("player_id") == player_id, False)
    return same.alias("is_person")


def _columns(moment: Ints, groups: Ints, apart_m: np.ndarray) -> tuple[Ints, Ints]:
    """Fill each group's columns with those nearest to the carrier; a line change has too many."""
    order = np.lexsort((apart_m, groups, moment))
    order = order[groups[order] >= 0]
    key = moment[order] * _WIDTH + groups[order]
    column = groups[order] + np.arange(len(order)) - key.searchsorted(key)
    starts = np.array([_CARRIER, _TEAMMATES, _OPPONENTS, _GOALIE, _WIDTH])
    fits = column < starts[starts.searchsorted(groups[order], "right")]
    return order[fits], column[fits]


def _context() -> list[pl.Expr]:
    def skaters(is_home: pl.Expr, name: str) -> pl.Expr:
        return pl.when(is_home).then("home_skaters").when(~is_home).then("away_skaters").alias(name)

    return [
        skaters(pl.col("is_home"), "own_count"),
        skaters(~pl.col("is_home"), "opposing_count"),
        pl.col("score_lead"),
        (pl.col("period") - 1) * schema.PERIOD_S + pl.col("period_time_s"),
        pl.col("held_s"),
    ]
