"""Jersey numbers, voted from the readings of a track or of a person."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from rinktrack.core.arrays import Floats
from rinktrack.core.people import UNKNOWN

NUMBERS = np.arange(100)
ANY_NUMBER = np.full(len(NUMBERS), 1 / len(NUMBERS))

_MIN_CHANCE = 0.4
_MAX_CHANCE = 0.95  # no reader is surer than this on footage that it was not trained on
_SAME_POSE_S = 1.0  # readings this close together tend to share their mistakes
_ONE_DIGIT_CHANCE = 0.3  # of seeing one digit of two, and taking it for the whole number
_MIN_BELIEF = 0.995
_MIN_SUPPORT = 1.2
_MIN_SUPPORT_TO_OBJECT = 0.75
_MAX_AGREEMENT = 0.003
_MAX_RIVALRY = 0.3  # more support for another number suggests that the track changed person

# Rows are the number read, and columns the number worn.
_TENS, _ONES = np.divmod(NUMBERS, 10)
_IS_DIGIT_OF = (_TENS > 0) & ((NUMBERS[:, None] == _TENS) | (NUMBERS[:, None] == _ONES))
_SHARES_A_DIGIT = (_TENS[:, None] == _TENS) | (_ONES[:, None] == _ONES) | _IS_DIGIT_OF.T
_MISREAD_AS = np.where(_SHARES_A_DIGIT, 0.04, 0.004)
# Reading a digit of the best number is no objection; reading a longer number is a strong one.
_RIVALRY = 1 - np.eye(len(NUMBERS)) - _IS_DIGIT_OF.T + 3 * _IS_DIGIT_OF


@dataclass(frozen=True, eq=False)
class Votes:
    """One entry for each of NUMBERS."""

    log_likelihood: Floats
    support: Floats  # about how many separate, sure sightings of it there were

    @classmethod
    def count(cls, time_s: Floats, number: Floats, chance: Floats) -> Self:
        """Weigh readings, which come in order of time."""
        legible = chance >= _MIN_CHANCE
        time_s, read = time_s[legible], number[legible].astype(int)
        chance = np.minimum(chance[legible], _MAX_CHANCE)
        first, end = np.searchsorted(time_s, [time_s - _SAME_POSE_S, time_s + _SAME_POSE_S])
        weight = (end - first) ** -0.5
        sure = chance[:, None]
        likelihood = np.where(
            _IS_DIGIT_OF[read], _ONE_DIGIT_CHANCE * sure, (1 - sure) * _MISREAD_AS[read]
        )
        likelihood[np.arange(len(read)), read] = chance
        support = np.bincount(read, weight * chance, len(NUMBERS))
        return cls(weight @ np.log(likelihood), support)

    def __add__(self, other: Self) -> Self:
        return type(self)(self.log_likelihood + other.log_likelihood, self.support + other.support)

    @property
    def has_a_favourite(self) -> bool:
        return bool(self.support.max() >= _MIN_SUPPORT_TO_OBJECT)

    def contradicts(self, other: Self) -> bool:
        """Whether two different numbers explain the readings far better than one."""
        if not (self.has_a_favourite and other.has_a_favourite):
            return False
        return bool(self.belief(ANY_NUMBER) @ other.belief(ANY_NUMBER) < _MAX_AGREEMENT)

    def belief(self, prior: Floats) -> Floats:
        odds = prior * np.exp(self.log_likelihood - self.log_likelihood.max())
        return odds / odds.sum()

    def winner(self, prior: Floats = ANY_NUMBER) -> int:
        """Return the number if it is beyond doubt, and otherwise UNKNOWN."""
        if self.support.max() < _MIN_SUPPORT:
            return UNKNOWN
        belief = self.belief(prior)
        best = int(belief.argmax())
        rivals = self.support * _RIVALRY[best]
        is_sure = belief[best] >= _MIN_BELIEF and self.support[best] >= _MIN_SUPPORT
        is_alone = rivals.max() <= _MAX_RIVALRY * self.support[best]
        return best if is_sure and is_alone else UNKNOWN
