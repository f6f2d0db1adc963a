"""Where each person wants to be."""

import numpy as np

from rinktrack.core.arrays import Floats
from rinktrack.core.people import OFFICIAL
from rinktrack.core.rink import Rink
from rinktrack.simulation.lineup import ATTACK_SIGN, PLACE_ROLE, PLACES, goalie_of, skaters_of

# Centre, wings and defence, as metres towards the opponents' goal and across.
_ATTACK_SHAPE_M = np.array([[2, 0], [3, 7], [3, -7], [-8, 5.5], [-8, -5.5]])
_DEFENCE_SHAPE_M = np.array([[-2, 0], [2, 5], [2, -5], [-6, 2.5], [-6, -2.5]])
_FACEOFF_SHAPE_M = np.array([[-0.8, 0], [-1, 5], [-1, -5], [-6, 3], [-6, -3]])


def formation(rink: Rink, puck_m: Floats, attacking_team: int | None) -> Floats:
    """Return (PLACES, 2) places around the puck; with no attacking team, for a face-off."""
    places = np.zeros((PLACES, 2))
    deepest_m = rink.goal_line_x_m - 8
    anchor = np.array([np.clip(puck_m[0], -deepest_m, deepest_m), 0.3 * puck_m[1]])
    for team, sign in enumerate(ATTACK_SIGN):
        shape = _ATTACK_SHAPE_M if team == attacking_team else _DEFENCE_SHAPE_M
        places[skaters_of(team)] = anchor + sign * (
            _FACEOFF_SHAPE_M if attacking_team is None else shape
        )
        goal = np.array([-sign * (rink.goal_line_x_m - 0.4), 0])
        angle = np.clip(np.arctan2(puck_m[1], sign * (puck_m[0] - goal[0])), -1.2, 1.2)
        places[goalie_of(team)] = goal + 0.9 * np.array([sign * np.cos(angle), np.sin(angle)])
    side_m = rink.width_m / 2 - 1.5
    places[PLACE_ROLE == OFFICIAL] = [
        [1.2 * anchor[0] + 4, side_m],
        [0.5 * anchor[0] - 7, side_m],
        [0.7 * anchor[0], -side_m + 2],
    ]
    return places
