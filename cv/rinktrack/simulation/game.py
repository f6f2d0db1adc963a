"""Five-a-side play, step by step: skating, passes, takeaways, shots, goals and face-offs."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from rinktrack.core.arrays import Floats, Ints
from rinktrack.core.people import GOALIE
from rinktrack.core.rink import GOAL_WIDTH_M, Rink
from rinktrack.simulation.benches import Benches
from rinktrack.simulation.lineup import (
    ATTACK_SIGN,
    NOBODY,
    PLACE_ROLE,
    PLACES,
    TEAM,
    goalie_of,
    skaters_of,
)
from rinktrack.simulation.tactics import formation

STEP_S = 1 / 30  # fixed, so that a seed gives the same play at any frame rate
_TOP_SPEED_MPS = np.where(PLACE_ROLE == GOALIE, 3.0, 8.5)[:, None]
_TOP_ACCELERATION_MPS2 = 6.0
_ELBOW_ROOM_M = 1.4
_STICK_REACH_M = 1.3
_STOPPAGE_S = 5.0


@dataclass(frozen=True)
class Event:
    time_s: float
    type: str  # faceoff, pass, takeaway, shot, missed_shot or goal
    person: int
    receiver: int  # the intended one, of a pass; otherwise NOBODY
    x_m: float
    y_m: float


class Game:
    """Skaters are known by their place here, and by their person only in the events."""

    def __init__(self, rink: Rink, rng: Generator) -> None:
        self.rink, self.rng = rink, rng
        self.events: list[Event] = []
        self.benches = Benches(rink, rng.spawn(1)[0])
        self.time_s = -STEP_S
        self.puck_m: Floats = rng.uniform(-1, 1, 2) * [15, 6]
        self.puck_mps: Floats = np.zeros(2)
        self.attacking = int(rng.integers(2))
        self.whim_m = rng.normal(0, 2, (PLACES, 2))  # each person's drift from the formation
        self.xy_m = self._places()
        self.velocity_mps: Floats = np.zeros((PLACES, 2))
        self.carrier = self.last_touch = self._nearest(self._in_play(self.attacking))
        self.receiver = NOBODY
        self.touched_s = 0.0
        self.shot: Event | None = None  # in flight, with its outcome still open
        self.faceoff_s: float | None = None

    def advance(self) -> tuple[Ints, Floats, Floats, Floats]:
        """Return the person, position and velocity of each place, and the puck."""
        self.time_s += STEP_S
        self._skate()
        self._change_lines()
        if self.faceoff_s is not None:
            self._await_faceoff(self.faceoff_s)
        elif self.carrier == NOBODY:
            self._slide_puck()
        else:
            self._carry_puck()
        return self.benches.person.copy(), self.xy_m, self.velocity_mps, self.puck_m

    def _change_lines(self) -> None:
        if self.faceoff_s is None:
            self.benches.call_off(self.time_s, self.puck_m, busy=(self.carrier, self.receiver))
        for place, entry_m in self.benches.relieve(self.time_s, self.xy_m).items():
            self.xy_m[place], self.velocity_mps[place] = entry_m, [0, -1.5]

    def _in_play(self, team: int) -> list[int]:
        return [place for place in skaters_of(team) if place not in self.benches.leaving]

    def _places(self) -> Floats:
        places = formation(self.rink, self.puck_m, self.attacking)
        return self.rink.keep_inside(places + self.whim_m * (PLACE_ROLE != GOALIE)[:, None], 1.0)

    def _skate(self) -> None:
        self.whim_m += -self.whim_m * STEP_S / 3 + self.rng.normal(0, 0.35, (PLACES, 2))
        if self.faceoff_s is not None:
            places = formation(self.rink, self.puck_m, None)
        else:
            places = self._places()
            for team in (0, 1):
                places[self._nearest(self._in_play(team))] = self.puck_m + 0.3 * self.puck_mps
            if self.carrier != NOBODY:
                slot_x_m = ATTACK_SIGN[self.attacking] * (self.rink.goal_line_x_m - 6)
                places[self.carrier] = [slot_x_m, 0] + 2 * self.whim_m[self.carrier]
            elif self.receiver != NOBODY:
                places[self.receiver] = self.xy_m[self.receiver] + self.velocity_mps[self.receiver]
        for place, spot_m in self.benches.leaving.items():
            places[place] = spot_m
        apart = self.xy_m[:, None] - self.xy_m
        distance_m = np.linalg.norm(apart, axis=2, keepdims=True).clip(1e-6)
        shove = 25 * (apart / distance_m * (_ELBOW_ROOM_M - distance_m).clip(0)).sum(axis=1)
        wanted_mps = _limit(1.1 * (places - self.xy_m), _TOP_SPEED_MPS)
        push = _limit(2.5 * (wanted_mps - self.velocity_mps), _TOP_ACCELERATION_MPS2) + shove
        velocity_mps = _limit(self.velocity_mps + push * STEP_S, _TOP_SPEED_MPS)
        xy_m = self.rink.keep_inside(self.xy_m + velocity_mps * STEP_S, 0.6)
        self.xy_m, self.velocity_mps = xy_m, (xy_m - self.xy_m) / STEP_S

    def _carry_puck(self) -> None:
        sign = ATTACK_SIGN[self.attacking]
        blade = self.xy_m[self.carrier] + _limit(self.velocity_mps[self.carrier] + [sign, 0], 0.9)
        self.puck_m = self.rink.keep_inside(self.puck_m + _limit(blade - self.puck_m, 0.5), 0.1)
        if self.time_s - self.touched_s < 0.5:
            return
        goal = np.array([sign * self.rink.goal_line_x_m, 0])
        checker = self._nearest(self._in_play(1 - self.attacking))
        if self._distance_m(checker) < _STICK_REACH_M and self._happens(per_s=0.8):
            self.events.append(self._event("takeaway", checker))
            self._take_puck(checker)
        elif 2 < sign * (goal[0] - self.puck_m[0]) < 13 and self._happens(per_s=0.9):
            self.shot = self._event("shot", self.carrier)
            self._send_puck(goal + self.rng.normal(0, [0, 0.8]), speed_mps=27)
        elif self._happens(per_s=0.7):
            mates = [mate for mate in self._in_play(self.attacking) if mate != self.carrier]
            odds = np.exp(sign * self.xy_m[mates, 0] / 6)
            self.receiver = int(self.rng.choice(mates, p=odds / odds.sum()))
            self.events.append(self._event("pass", self.carrier, self.receiver))
            lead_m = self.velocity_mps[self.receiver] * self._distance_m(self.receiver) / 16
            self._send_puck(self.xy_m[self.receiver] + lead_m, speed_mps=16)

    def _slide_puck(self) -> None:
        free_m = self.puck_m + self.puck_mps * STEP_S
        self.puck_m = self.rink.keep_inside(free_m, 0.05)
        self.puck_mps = self.puck_mps * (1 - 0.15 * STEP_S)
        if (past_boards_m := np.linalg.norm(free_m - self.puck_m)) > 0:
            outwards = (free_m - self.puck_m) / past_boards_m
            self.puck_mps = 0.8 * (self.puck_mps - 1.7 * (self.puck_mps @ outwards) * outwards)
        if self.shot is not None:
            self._judge_shot(self.shot)
            return
        flown_s = self.time_s - self.touched_s
        skaters = self._in_play(0) + self._in_play(1)
        takers = [p for p in skaters if p != self.last_touch or flown_s > 1]
        taker = self._nearest(takers)
        is_easy = taker == self.receiver or np.linalg.norm(self.puck_mps) < 10
        if self._distance_m(taker) < _STICK_REACH_M and (is_easy or self._happens(per_s=1.5)):
            self._take_puck(taker)

    def _judge_shot(self, shot: Event) -> None:
        sign = ATTACK_SIGN[self.attacking]
        if sign * self.puck_m[0] < self.rink.goal_line_x_m - 1 and self.time_s < shot.time_s + 2:
            return
        flight_s = (sign * self.rink.goal_line_x_m - self.puck_m[0]) / self.puck_mps[0]
        at_goal_line = self.puck_m + self.puck_mps * flight_s
        if abs(at_goal_line[1]) > GOAL_WIDTH_M / 2:
            outcome = "missed_shot"
        elif self.rng.random() < 0.12:
            outcome, self.puck_m, self.faceoff_s = "goal", at_goal_line, self.time_s + _STOPPAGE_S
        else:
            outcome, self.last_touch = "shot", goalie_of(1 - self.attacking)
            self.puck_mps = np.array([-sign * self.rng.uniform(2, 6), self.rng.normal(0, 6)])
        self.events.append(replace(shot, type=outcome))
        self.shot = None

    def _await_faceoff(self, faceoff_s: float) -> None:
        self.puck_m = self.puck_m - _limit(self.puck_m, 7 * STEP_S)  # carried back to centre ice
        if self.time_s >= faceoff_s:
            winner = self._nearest(self._in_play(0) + self._in_play(1))
            self.events.append(self._event("faceoff", winner))
            self._take_puck(winner)
            self.faceoff_s = None

    def _take_puck(self, person: int) -> None:
        self.carrier, self.receiver, self.attacking = person, NOBODY, int(TEAM[person])
        self.puck_mps, self.touched_s = np.zeros(2), self.time_s

    def _send_puck(self, target_m: Floats, speed_mps: float) -> None:
        path_m = target_m - self.puck_m
        self.puck_mps = path_m * speed_mps / np.linalg.norm(path_m)
        self.last_touch, self.carrier, self.touched_s = self.carrier, NOBODY, self.time_s

    def _event(self, kind: str, place: int, receiver: int = NOBODY) -> Event:
        person_at = [*self.benches.person.tolist(), NOBODY]
        return Event(
            self.time_s, kind, person_at[place], person_at[receiver], *self.puck_m.tolist()
        )

    def _distance_m(self, person: int) -> float:
        return float(np.linalg.norm(self.xy_m[person] - self.puck_m))

    def _nearest(self, people: list[int]) -> int:
        return people[int(np.square(self.xy_m[people] - self.puck_m).sum(axis=1).argmin())]

    def _happens(self, per_s: float) -> bool:
        return self.rng.random() < per_s * STEP_S


def _limit(vectors: Floats, length: Floats | float) -> Floats:
    return vectors * np.minimum(
        1, length / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9)
    )
