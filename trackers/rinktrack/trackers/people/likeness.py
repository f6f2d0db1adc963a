"""What two looks say about being one person, measured on the run itself.

Teammates who are in view together are different people, and the two ends of a long stay are one.
Distances only count by their rank among the former, so the embedding's scale plays no part.
"""

import numpy as np

from rinktrack.core.arrays import Floats, expand_ranges
from rinktrack.trackers.people.ends import Ends

_MIN_APART_S = 2.0  # closer looks share their frames
_DOUBT = 6.0  # as many made-up stays, whose looks say nothing
_TRUST = 0.8


class Likeness:
    def __init__(self, heads: Ends, tails: Ends) -> None:
        """The stays are of one team and role, in order of beginning."""
        overlapped = np.searchsorted(heads.time_s, tails.time_s, "right")
        one, other = expand_ranges(np.arange(len(overlapped)) + 1, overlapped)
        between = np.r_[
            _distances(tails.look[one], heads.look[other]),
            _distances(tails.look[other], heads.look[one]),
        ]
        self._between = np.sort(between[~np.isnan(between)])
        within = _distances(tails.look, heads.look)
        within = within[(tails.time_s - heads.time_s > _MIN_APART_S) & ~np.isnan(within)]
        # One person's ranks follow Beta(shape, 1), which is flat at a shape of 1.
        self._shape = min((len(within) + _DOUBT) / (_DOUBT - np.log(self._rank(within)).sum()), 1)

    def odds(self, looks: Floats, look: Floats) -> Floats:
        distance = _distances(looks, look)
        odds = self._shape * self._rank(distance) ** (self._shape - 1)
        return np.where(np.isnan(distance), 1, _TRUST * odds + 1 - _TRUST)

    def _rank(self, distance: Floats) -> Floats:
        rank = (np.searchsorted(self._between, distance) + 1) / (len(self._between) + 1)
        return rank.clip(0.01)


def _distances(looks: Floats, others: Floats) -> Floats:
    """NaN where either is unknown."""
    is_known = looks.any(axis=-1) & others.any(axis=-1)
    return np.where(is_known, np.square(looks - others).sum(axis=-1), np.nan)
