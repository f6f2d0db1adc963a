"""What it costs `online` to give a box to a track, and who has first pick."""

import numpy as np

from rinktrack.core.arrays import Bools, Floats
from rinktrack.core.compiled import compiled

_MAX_SURPRISE = 25.0  # squared standard deviations between a predicted and a measured centre
_SECOND_PICK = 1e-6


@compiled
def motion_costs(
    mean: Floats,
    covariance: Floats,
    measured: Floats,
    variance: Floats,
    iou: Floats,
    surprise_weight: float,
    height_weight: float,
    max_miss: float,
) -> Floats:
    """Return (tracks, boxes) costs, infinite for a box that is out of a track's reach."""
    cost = np.full(iou.shape, np.inf)
    for row in range(len(mean)):
        for box in range(len(measured)):
            dx, dy = mean[row, 0, 0] - measured[box, 0], mean[row, 1, 0] - measured[box, 1]
            surprise = dx**2 / (covariance[row, 0, 0, 0] + variance[box, 0])
            surprise += dy**2 / (covariance[row, 1, 0, 0] + variance[box, 1])
            is_near = dx**2 + dy**2 < (max_miss * measured[box, 3]) ** 2
            if iou[row, box] > 0.3 or (surprise < _MAX_SURPRISE and is_near):
                growth = abs(np.log(measured[box, 3] / mean[row, 3, 0]))
                cost[row, box] = 1 - iou[row, box] + height_weight * growth
                cost[row, box] += surprise_weight * min(surprise, _MAX_SURPRISE)
    return cost


@compiled
def in_turns(
    cost: Floats, confirmed: Bools, confident: Bools, usable: Bools, limit: float, weak_limit: float
) -> Floats:
    """Return costs that are below 0 for the pairs allowed, so that one matching does two rounds.

    Confirmed tracks and confident boxes pair first. Then new tracks get the confident boxes that
    are left, and confirmed tracks the weak ones.
    """
    net = np.zeros(cost.shape)
    for row in range(len(confirmed)):
        for box in range(len(confident)):
            if confident[box]:
                net[row, box] = (cost[row, box] - limit) * (1 if confirmed[row] else _SECOND_PICK)
            elif usable[box] and confirmed[row]:
                net[row, box] = (cost[row, box] - weak_limit) * _SECOND_PICK
    return net
