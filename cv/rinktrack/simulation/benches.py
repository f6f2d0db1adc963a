"""Line changes: tired skaters go to their bench, and the next in turn come over the boards."""

from collections import deque
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from rinktrack.core.arrays import Floats
from rinktrack.core.rink import Rink
from rinktrack.simulation.lineup import ATTACK_SIGN, PLACES, TEAM, skaters_of, substitutes_of

_BENCH_X_M = 2.0, 11.0  # from the centre line, along the far boards, in a team's own half
_FIRST_SHIFT_S, _SHIFT_S = (12.0, 45.0), (35.0, 55.0)
_RELIEVED_WITHIN_M = 2.5
_MAX_LEAVING = 3  # of one team at a time


@dataclass
class _Unit:
    """A team's forwards or its defenders, who change together."""

    team: int
    places: list[int]
    waiting: deque[int]
    due_s: float


class Benches:
    def __init__(self, rink: Rink, rng: Generator) -> None:
        self._rink, self._rng = rink, rng
        self.person = np.arange(PLACES)  # who holds each place
        self.leaving: dict[int, Floats] = {}  # by place, the spot at the boards to skate to
        self._tired: list[int] = []
        self._units = [
            _Unit(team, skaters_of(team)[on], deque(substitutes_of(team)[off]), due_s)
            for team in (0, 1)
            for on, off, due_s in zip(
                np.s_[:3, 3:], np.s_[:9, 9:], rng.uniform(*_FIRST_SHIFT_S, 2), strict=True
            )
        ]

    def call_off(self, time_s: float, puck_m: Floats, busy: tuple[int, ...]) -> None:
        """Send tired skaters off, unless they are `busy` or the puck is in their own zone."""
        for unit in self._units:
            if time_s >= unit.due_s:
                self._tired += unit.places
                unit.due_s = np.inf
        for place in list(self._tired):
            team = int(TEAM[place])
            is_safe = ATTACK_SIGN[team] * puck_m[0] > -self._rink.blue_line_x_m
            has_cover = sum(TEAM[other] == team for other in self.leaving) < _MAX_LEAVING
            if is_safe and has_cover and place not in busy:
                self._tired.remove(place)
                self.leaving[place] = self._spot(team)

    def relieve(self, time_s: float, xy_m: Floats) -> dict[int, Floats]:
        """Replace those who have arrived. Return, by place, where their substitutes step on."""
        entries = {}
        for unit in self._units:
            for place in unit.places:
                spot_m = self.leaving.get(place)
                if spot_m is None or np.linalg.norm(xy_m[place] - spot_m) > _RELIEVED_WITHIN_M:
                    continue
                del self.leaving[place]
                unit.waiting.append(int(self.person[place]))
                self.person[place], entries[place] = unit.waiting.popleft(), self._spot(unit.team)
                if not set(unit.places) & {*self._tired, *self.leaving}:
                    unit.due_s = time_s + self._rng.uniform(*_SHIFT_S)
        return entries

    def _spot(self, team: int) -> Floats:
        x_m = -ATTACK_SIGN[team] * self._rng.uniform(*_BENCH_X_M)
        return np.array([x_m, self._rink.width_m / 2 - 0.6])
