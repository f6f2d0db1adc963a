"""A stretch of simulated play, as the path of each person and of the puck."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from rinktrack.core.arrays import Floats
from rinktrack.core.rink import Rink
from rinktrack.simulation.game import STEP_S, Event, Game
from rinktrack.simulation.lineup import PEOPLE

_GLIDE_STEPS = 25  # to the boards, while the substitute is already on


@dataclass(frozen=True, eq=False)
class Play:
    """One row for each step of STEP_S. People on the bench are NaN."""

    xy_m: Floats  # (T, PEOPLE, 2)
    velocity_mps: Floats  # (T, PEOPLE, 2)
    puck_m: Floats  # (T, 2)
    events: list[Event]


def at_time(series: Floats, time_s: float) -> Floats:
    """Interpolate a series that has one row for each step."""
    step, share = divmod(time_s / STEP_S, 1)
    return (1 - share) * series[int(step)] + share * series[int(step) + 1]


def simulate_play(rink: Rink, duration_s: float, rng: Generator) -> Play:
    game = Game(rink, rng)
    states = [game.advance() for _ in range(int(duration_s / STEP_S) + 2)]
    person, place_m, place_mps, puck_m = map(np.array, zip(*states, strict=True))
    xy_m, velocity_mps = np.full((2, len(states), PEOPLE, 2), np.nan)
    steps = np.arange(len(states))[:, None]
    xy_m[steps, person], velocity_mps[steps, person] = place_m, place_mps
    for step, place in np.argwhere(person[:-1] != person[1:]):
        last_m = place_m[step, place]
        to_boards_m = np.array([0, rink.width_m / 2 - 0.6 - last_m[1]])
        glide = np.s_[step + 1 : step + 1 + _GLIDE_STEPS, person[step, place]]
        shares = np.arange(1, len(xy_m[glide]) + 1)[:, None] / _GLIDE_STEPS
        xy_m[glide] = last_m + shares * to_boards_m
        velocity_mps[glide] = to_boards_m / (_GLIDE_STEPS * STEP_S)
    return Play(xy_m, velocity_mps, puck_m, game.events)
