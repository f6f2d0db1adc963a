"""What the models see. Each table describes one kind of option, and knows only the snapshot."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rinktrack.analytics.passing.boards import depth_m, inside
from rinktrack.analytics.passing.movement import PassSpeed, as_puck_goes_by
from rinktrack.analytics.passing.options import Lanes, lanes_of
from rinktrack.analytics.passing.plane import dot, known_or_zero, least, unit
from rinktrack.analytics.snapshots.arrays import SLOTS, Snapshots
from rinktrack.analytics.value.dump_ends import SIDES, chasers, dump_ends
from rinktrack.analytics.value.shape import shape_features
from rinktrack.analytics.value.shot_map import ShotMap
from rinktrack.analytics.value.spots import log_gamma, spot_features, unseen_skaters
from rinktrack.analytics.value.table import Block, Table
from rinktrack.core.arrays import Floats

MOVE_S = 1.0
_HOLDS_COURSE_S = 1.0
_TEAMMATES, _MOVE_END = np.s_[:, 1:SLOTS], np.s_[:, SLOTS:]
_IS_SELF = np.eye(SLOTS, dtype=bool)[[*range(SLOTS), 0]]
_STICK_M, _LUNGE_MPS2, _CROWD_M = 1.3, 4.0, 3.0
_CHASE_MPS, _TURN_S = 6.0, 0.7


@dataclass(frozen=True, eq=False)
class Groundwork:
    """The fitted parts that features rest on."""

    speed: PassSpeed
    shot_map: ShotMap
    dump_network: Mapping[str, Floats]


class Tables:
    """Call `tables[name]` for carrier, move, pass, dump_in, dump_out or interception."""

    def __init__(self, snapshots: Snapshots, groundwork: Groundwork) -> None:
        self._groundwork, self._now = groundwork, snapshots.on_left_wing()
        self._own_mps = known_or_zero(self._now.own_mps)
        self._opponents = self._now.opponents, known_or_zero(self._now.opponents_mps)
        self.opposing_unseen = unseen_skaters(snapshots.opponents, snapshots.opposing_count)
        self._has_carrier = np.isfinite(self._now.own[:, :1])
        self._in_own_zone = self._now.own[:, :1].real < -snapshots.rink.blue_line_x_m

    def __getitem__(self, name: str) -> Table:
        return getattr(self, f"_{name}")

    @cached_property
    def lanes(self) -> Lanes:
        teammates = self._now.own[_TEAMMATES], self._own_mps[_TEAMMATES]
        return lanes_of(
            self._now.puck, teammates, self._opponents, self._now.rink, self._groundwork.speed
        )

    @cached_property
    def _spots(self) -> Block:
        """The carrier, where each pass would be received, and where a move would end."""
        now, velocity = self._now, self._own_mps
        move_end = inside(now.own[:, :1] + MOVE_S * velocity[:, :1], now.rink)
        spots = np.hstack([now.own[:, :1], self.lanes.reception, move_end])
        after_s = self._groundwork.speed.duration_s(np.abs(spots - now.puck[:, None]))
        after_s[:, 0], after_s[_MOVE_END] = 0, MOVE_S
        features = spot_features(
            now,
            spots,
            np.hstack([velocity, velocity[:, :1]]),
            after_s.clip(max=_HOLDS_COURSE_S),
            _IS_SELF,
            self._groundwork.shot_map,
        )
        return Block.of(features)

    @cached_property
    def _carrier(self) -> Table:
        now = self._now
        overall = shape_features(now) | {
            "advantage": now.own_count - now.opposing_count,
            "own_unseen": unseen_skaters(now.own, now.own_count),
            "opposing_unseen": self.opposing_unseen,
            "score_lead": now.score_lead.clip(-3, 3),
            "game_time_s": now.game_time_s,
            "held_s": np.log(now.held_s.clip(0, 4) + 0.1),
            "best_lane": log_gamma(-least(-self.lanes.direct)),
            "in_zone": (now.own[:, 0].real > now.rink.blue_line_x_m),
        }
        here = Block(self._spots.names, self._spots.values[:, :1])
        return Table(self._has_carrier, [here, Block.of(overall)])

    def _with_targets(self, columns: tuple[slice, slice]) -> list[Block]:
        names = tuple(f"to_{name}" for name in self._spots.names)
        return [*self._carrier.blocks, Block(names, self._spots.values[columns])]

    @cached_property
    def _move(self) -> Table:
        return Table(self._has_carrier, self._with_targets(_MOVE_END))

    @cached_property
    def _pass(self) -> Table:
        now, lanes, ends = self._now, self.lanes, self.lanes.reception
        puck, (rivals, rivals_mps) = now.puck[:, None], self._opponents
        way = ends - puck
        length_m, heading = np.abs(way), unit(way)
        moved, time_s = as_puck_goes_by(
            puck, ends, rivals[:, None], rivals_mps[:, None], self._groundwork.speed
        )
        offsets = (moved - puck[..., None]) * heading.conj()[..., None]
        apart_m = np.abs(offsets - offsets.real.clip(0, length_m[..., None]))
        # How far out of reach the puck stays, if each opponent lunges for it.
        margin_m = apart_m - _STICK_M - _LUNGE_MPS2 / 2 * time_s.clip(max=1) ** 2
        in_front = offsets.real > 0
        features = {
            "length_m": np.log(length_m + 1),
            "forward": heading.real,
            "across": heading.imag,
            "crosses_middle": (ends.imag < 0),
            "direct_lane": log_gamma(lanes.direct),
            "bank_lane": log_gamma(lanes.bank),
            "rim_lane": log_gamma(lanes.rim),
            "widest_lane": log_gamma(lanes.best),
            "crowd": (in_front & (apart_m < _CROWD_M)).sum(axis=-1),
            "margin_m": np.fmin(least(np.where(in_front, margin_m, np.nan)), 4),
            "passer_along_mps": dot(self._own_mps[:, :1], heading),
            "receiver_along_mps": dot(self._own_mps[_TEAMMATES], heading),
        }
        return Table(
            self._has_carrier & np.isfinite(ends),
            [*self._with_targets(_TEAMMATES), Block.of(features)],
        )

    @cached_property
    def _dump_in(self) -> Table:
        places, velocity = chasers(self._now)
        ends = dump_ends(self._groundwork.dump_network, self._now)
        # Row k: how long each player takes to get to where a dump-in for player k would end.
        race_s = np.abs((places + _TURN_S * velocity)[:, None] - ends[..., None]) / _CHASE_MPS
        own_s, is_own = race_s.diagonal(0, 1, 2), SIDES > 0
        slot = np.zeros(places.shape, int) + np.arange(len(SIDES))
        first_s = least(race_s[..., :SLOTS]), least(race_s[..., SLOTS:-1])
        features = {
            "is_own": SIDES[slot] > 0,
            "is_carrier": slot == 0,
            "is_goalie": slot == len(SIDES) - 1,
            "chaser_x_m": places.real,
            "chaser_y_m": places.imag,
            "chaser_forward_mps": velocity.real,
            "end_x_m": ends.real,
            "end_y_m": ends.imag,
            "chase_s": own_s,
            "behind_teammate_s": own_s - np.where(is_own, *first_s),
            "behind_rival_s": own_s - np.where(~is_own, *first_s),
        }
        exists = self._has_carrier & ~self._in_own_zone & np.isfinite(places)
        return Table(exists, [*self._carrier.blocks, Block.of(features)])

    @cached_property
    def _dump_out(self) -> Table:
        return Table(self._in_own_zone, self._carrier.blocks)

    @cached_property
    def _interception(self) -> Table:
        now, (rivals, velocity) = self._now, self._opponents
        offsets = rivals - now.own[:, :1]
        features = {
            "keeper_x_m": rivals.real + now.rink.blue_line_x_m,
            "keeper_y_m": rivals.imag,
            "keeper_boards_m": depth_m(rivals, now.rink),
            "keeper_m": np.abs(offsets),
            "keeper_ahead": unit(offsets).real,
            "keeper_forward_mps": velocity.real,
        }
        return Table(
            self._in_own_zone & np.isfinite(rivals), [*self._carrier.blocks, Block.of(features)]
        )
