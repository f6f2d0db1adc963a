"""Where a dump-in ends, if it is meant for a given player: a small network on the raw snapshot.

Two convolutions of width one run along the players and are pooled, so that neither their order
nor their number matters. A dense layer joins the pool with the carrier and the chaser.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rinktrack.analytics.passing.plane import Points, known_or_zero
from rinktrack.analytics.snapshots.arrays import SLOTS, Snapshots
from rinktrack.core.arrays import Floats

CHANNELS, WIDTH = 7, 16
LAYERS = {
    "first": (CHANNELS, WIDTH),
    "second": (WIDTH, WIDTH),
    "pool": (WIDTH, WIDTH),
    "carrier": (CHANNELS, WIDTH),
    "chaser": (CHANNELS, WIDTH),
    "end": (WIDTH, 2),
    "usual_end": (2,),
}
SCALE_M, _SCALE_MPS = 10.0, 5.0
SIDES = np.array([1] * SLOTS + [-1] * (SLOTS + 1))  # own skaters, opponents, and their goalie


def chasers(snapshots: Snapshots) -> tuple[Points, Points]:
    """Return the places and velocities of all who may recover a dump-in, in the order of SIDES."""
    goalie = snapshots.goalie[:, None]
    velocity = np.hstack([snapshots.own_mps, snapshots.opponents_mps, np.zeros_like(goalie)])
    return np.hstack([snapshots.own, snapshots.opponents, goalie]), known_or_zero(velocity)


def network_input(snapshots: Snapshots) -> Floats:
    """Return (N, 13, CHANNELS), all zero for whoever is out of view. Places are from the goal."""
    places, velocity = chasers(snapshots)
    is_seen = np.isfinite(places)
    places = known_or_zero(places - snapshots.rink.goal_line_x_m) / SCALE_M
    velocity, is_goalie = velocity / _SCALE_MPS, np.arange(len(SIDES)) == len(SIDES) - 1
    channels = (1, SIDES, is_goalie, places.real, places.imag, velocity.real, velocity.imag)
    return np.array([is_seen * each for each in channels], np.float32).transpose(1, 2, 0).copy()


def forward(weights: Mapping[str, Any], players: Any) -> Any:
    """Return (N, 13, 2) ends from the goal, in units of SCALE_M, for arrays or torch tensors."""
    hidden = ((players @ weights["first"]).clip(0) @ weights["second"]).clip(0)
    scene = hidden.mean(1) @ weights["pool"] + players[:, 0] @ weights["carrier"]
    joined = (scene[:, None] + players @ weights["chaser"]).clip(0)
    return joined @ weights["end"] + weights["usual_end"]


def dump_ends(weights: Mapping[str, Floats], snapshots: Snapshots) -> Points:
    ends = forward(weights, network_input(snapshots)) * SCALE_M
    return snapshots.rink.goal_line_x_m + ends[..., 0] + 1j * ends[..., 1]
