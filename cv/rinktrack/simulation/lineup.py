"""Who is on the ice. A person is an index: the dark team, the light team, then the officials."""

import numpy as np

from rinktrack.core.people import GOALIE, OFFICIAL, SKATER, UNKNOWN

ROLE = np.array(([SKATER] * 5 + [GOALIE]) * 2 + [OFFICIAL] * 3)
TEAM = np.array([0] * 6 + [1] * 6 + [UNKNOWN] * 3)
ATTACK_SIGN = (1, -1)  # the dark team shoots towards +x
PEOPLE = len(ROLE)
NOBODY = -1


def skaters_of(team: int) -> list[int]:
    return np.flatnonzero((ROLE == SKATER) & (team == TEAM)).tolist()


def goalie_of(team: int) -> int:
    return int(np.flatnonzero((ROLE == GOALIE) & (team == TEAM))[0])
