"""Who is dressed. A person is an index: the starters of the dark team and of the light team, the
officials, and then each team's bench.

The first PLACES indices also name the places on the ice, which substitutes take over.
"""

import numpy as np

from rinktrack.core.people import GOALIE, OFFICIAL, SKATER, UNKNOWN

_SUBSTITUTES = 13  # of 18 skaters
PLACES = 15
ROLE = np.array(([SKATER] * 5 + [GOALIE]) * 2 + [OFFICIAL] * 3 + [SKATER] * 2 * _SUBSTITUTES)
TEAM = np.array([0] * 6 + [1] * 6 + [UNKNOWN] * 3 + [0] * _SUBSTITUTES + [1] * _SUBSTITUTES)
PLACE_ROLE = ROLE[:PLACES]
ATTACK_SIGN = (1, -1)  # the dark team shoots towards +x
PEOPLE = len(ROLE)
NOBODY = -1


def skaters_of(team: int) -> list[int]:
    """The places of three forwards and two defenders."""
    return list(range(6 * team, 6 * team + 5))


def goalie_of(team: int) -> int:
    return 6 * team + 5


def substitutes_of(team: int) -> list[int]:
    """Nine forwards, then four defenders."""
    first = PLACES + team * _SUBSTITUTES
    return list(range(first, first + _SUBSTITUTES))
