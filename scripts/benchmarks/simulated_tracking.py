"""Simulated play as a tracker would see it on a broadcast, with its true events."""

import numpy as np
import polars as pl
from scipy.signal import lfilter

from rinktrack.core.people import ROLES, TEAMS
from rinktrack.core.rink import NHL
from rinktrack.simulation.game import STEP_S, Game
from rinktrack.simulation.lineup import ATTACK_SIGN, ROLE, TEAM

_PLAYERS = 12
_PLAYER_NOISE_M, _PUCK_NOISE_M = (0.25, 0.08), (0.15, 0.05)  # slow drift, and jitter
_PUCK_GAPS = ((0.5, 0.2), (0.02, 1.0))  # how many start in a second, and their mean length
_PLAYER_GAPS = ((0.1, 0.3),)
_HALF_VIEW_M = 13.0
_OVER_THE_LINE_M = 0.4


def simulated_tracking(seed: int, duration_s: float) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return a plain table of positions, and the true passes, shots and entries.

    Only players in the camera's view are there, under a new id each time they return. The picture
    cuts away after a goal. The table does not say which way the teams attack.
    """
    rng = np.random.default_rng(seed)
    game = Game(NHL, rng)
    steps = [
        (*game.advance(), game.attacking, game.faceoff_s is None)
        for _ in range(round(duration_s / STEP_S))
    ]
    person, xy_m, _, puck_m, attacking, in_play = map(np.array, zip(*steps, strict=True))
    time_s = np.arange(len(steps)) * STEP_S
    shown = pl.DataFrame({"time_s": time_s, "scene": np.cumsum(np.diff(in_play, prepend=False))})
    aim_m = lfilter([0.06], [1, -0.94], puck_m[:, 0] - puck_m[0, 0]) + puck_m[0, 0]
    puck = shown.with_columns(role=pl.lit("puck"), **_noisy(puck_m, _PUCK_NOISE_M, rng))
    tables = [puck.filter(in_play & _unhidden(len(steps), _PUCK_GAPS, rng))]
    for place in range(_PLAYERS):
        in_view = in_play & (np.abs(xy_m[:, place, 0] - aim_m) < _HALF_VIEW_M)
        stay = np.cumsum(~in_view | (np.diff(person[:, place], prepend=-1) != 0))
        rows = shown.with_columns(
            role=pl.lit(ROLES[ROLE[place]]),
            team=pl.lit(TEAMS[TEAM[place]]),
            track_id=stay * _PLAYERS + place,
            player_id=person[:, place],
            **_noisy(xy_m[:, place], _PLAYER_NOISE_M, rng),
        )
        tables.append(rows.filter(in_view & _unhidden(len(steps), _PLAYER_GAPS, rng)))
    kinds = {"pass": "pass", "shot": "shot", "missed_shot": "shot", "goal": "shot"}
    truth = [
        (kinds[event.type], event.time_s, TEAMS[TEAM[event.person]])
        for event in game.events
        if event.type in kinds
    ]
    for team, sign in enumerate(ATTACK_SIGN):
        beyond_m = pl.Series(sign * puck_m[:, 0] - NHL.blue_line_x_m)
        side = beyond_m.sign().set(beyond_m.abs() < _OVER_THE_LINE_M, None).forward_fill()
        enters = (side.diff() > 0).fill_null(False).to_numpy() & in_play & (attacking == team)
        truth += [("zone_entry", at_s, TEAMS[team]) for at_s in time_s[enters]]
    return pl.concat(tables, how="diagonal"), pl.DataFrame(
        truth, ["type", "at_s", "team"], orient="row"
    )


def _noisy(xy_m, noise_m, rng) -> dict[str, np.ndarray]:
    drift, jitter = rng.normal(size=(2, *xy_m.shape))
    memory = 1 - STEP_S
    drift = lfilter([np.sqrt(1 - memory**2)], [1, -memory], drift, axis=0)
    return dict(
        zip(("x_m", "y_m"), (xy_m + noise_m[0] * drift + noise_m[1] * jitter).T, strict=True)
    )


def _unhidden(count: int, gaps, rng) -> np.ndarray:
    is_seen = np.ones(count, bool)
    for per_s, mean_s in gaps:
        for start in np.flatnonzero(rng.random(count) < per_s * STEP_S):
            is_seen[start : start + round(rng.exponential(mean_s) / STEP_S)] = False
    return is_seen
