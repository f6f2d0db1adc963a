"""One assignment of a team's stays to its places on the ice, with the doubt that remains.

A place holds one person at a time. Each stay takes a free place, as its last holder or as their
substitute; so when four skaters are in view, the fifth is known by elimination. The likeliest ways
of filling the places form a lattice through time, and whole assignments are drawn from it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from rinktrack.core.arrays import Floats, Ints
from rinktrack.core.people import GOALIE, OFFICIAL, SKATER
from rinktrack.trackers.people.ends import Ends
from rinktrack.trackers.people.likeness import Likeness
from rinktrack.trackers.people.returns import return_odds
from rinktrack.trackers.people.stays import Stay

_PLACES = {SKATER: 5, GOALIE: 1, OFFICIAL: 4}
_NOBODY = -1
_STATES, _DRAWS = 100, 400
_LOOK_BACK = 4  # stays of one person
_NUMBER_TRUST = 0.98  # a track may have changed person since its number was read


@dataclass(frozen=True, eq=False)
class _Step:
    """The ways into the states after one stay, sorted by that state."""

    parent: Ints  # the state before
    previous: Ints  # the same person's stay before this one, or _NOBODY
    ceiling: Floats  # the state after, plus the running share of that state's weight


def likely_pairs(
    stays: Sequence[Stay], prior: Floats, min_chance: float
) -> Iterator[tuple[float, int, int]]:
    """Yield the chance that two stays are one person, and their indices.

    The stays are of one team and role, in order of beginning. `prior` is over jersey numbers.
    """
    previous = _draw(*_Lattice(stays, prior).build())
    draws = np.arange(_DRAWS)
    person = np.empty_like(previous)
    for index, before in enumerate(previous):
        person[index] = np.where(before == _NOBODY, index, person[before, draws])
        chain = [before]
        for _ in range(_LOOK_BACK - 1):
            chain.append(np.where(chain[-1] == _NOBODY, _NOBODY, previous[chain[-1], draws]))
        earlier = np.flatnonzero(np.bincount(np.ravel(chain) + 1)[1:])
        chances = (person[earlier] == person[index]).mean(axis=1)
        for other, chance in zip(earlier.tolist(), chances.tolist(), strict=True):
            if chance >= min_chance:
                yield chance, other, index


class _Lattice:
    """A state holds each place's last stay, and the stay that best shows its holder's number."""

    def __init__(self, stays: Sequence[Stay], prior: Floats) -> None:
        self._role, self._prior = stays[0].role, prior
        self._heads, self._tails = Ends.of(stays, 0), Ends.of(stays, -1)
        self._likeness = Likeness(self._heads, self._tails)
        # The last row serves for _NOBODY.
        self._belief = np.array([*(stay.votes.belief(prior) for stay in stays), prior])
        self._legibility = np.array([*(stay.votes.support.max() for stay in stays), 0])
        self._keys = np.random.default_rng(0).integers(1, 2**63, (2, len(stays) + 1), np.uint64)

    def build(self) -> tuple[list[_Step], Floats]:
        """Return the steps, and the weights of the last states."""
        last, shown = np.full((2, 1, _PLACES[self._role]), _NOBODY)
        weight, steps = np.ones(1), []
        for stay in range(len(self._heads.time_s)):
            odds = weight[:, None, None] * self._odds(stay, last, shown)
            parent, place, way = np.nonzero(odds > 1e-7 * odds.max())
            ways_weight, rows = odds[parent, place, way], np.flatnonzero(way < 2)
            last, shown = last[parent], shown[parent]
            previous = np.where(way == 0, last[np.arange(len(way)), place], _NOBODY)
            taken = rows, place[rows]
            kept = np.where(way[rows] == 0, shown[taken], _NOBODY)
            last[taken] = stay
            shown[taken] = np.where(self._legibility[stay] > self._legibility[kept], stay, kept)

            key = (self._keys[0, last] * self._keys[1, shown]).sum(axis=1)  # in any order of places
            _, example, state = np.unique(key, return_index=True, return_inverse=True)
            weight = np.bincount(state, ways_weight)
            best = np.sort(np.argsort(-weight)[:_STATES])
            ways = np.flatnonzero(np.isin(state, best))
            ways = ways[np.argsort(state[ways], kind="stable")]
            ceiling = np.cumsum(ways_weight[ways] / weight[state[ways]])
            steps.append(_Step(parent[ways], previous[ways], ceiling))
            last, shown = last[example[best]], shown[example[best]]
            weight = weight[best] / weight[best].sum()
        return steps, weight

    def _odds(self, stay: int, last: Ints, shown: Ints) -> Floats:
        """Return (states, places, 3): as the last holder, as somebody new, and without a place."""
        head = self._heads[stay]
        earlier, at = np.unique(last, return_inverse=True)
        tails = self._tails[earlier]
        own, new = return_odds(self._role, tails, head)
        own *= self._likeness.odds(tails.look, head.look)
        # A place that has stayed empty for long may not exist: leagues differ in their officials.
        unfilled = 1 / (1 + (head.time_s - self._heads.time_s[0]) / 10)
        own[earlier == _NOBODY], new[earlier == _NOBODY] = 0, unfilled

        witnesses, shown_at = np.unique(shown, return_inverse=True)
        beliefs = self._belief[witnesses]
        agreement = (beliefs @ (self._belief[stay] / self._prior))[shown_at]
        # Whoever wears the number of one holder is neither another holder nor new.
        not_theirs = 1 - _NUMBER_TRUST * (beliefs @ self._belief[stay])[shown_at]
        nobodys = not_theirs.prod(axis=1, keepdims=True)
        odds = np.zeros((*last.shape, 3))
        odds[..., 0] = own[at] * (_NUMBER_TRUST * agreement + 1 - _NUMBER_TRUST) / not_theirs
        odds[..., 1] = new[at]
        # A sixth skater, or a false track, which is mostly brief.
        odds[:, 0, 2] = 0.02 + np.exp(-(self._tails.time_s[stay] - head.time_s) / 0.4)
        return odds * nobodys[..., None]


def _draw(steps: list[_Step], last_weight: Floats) -> Ints:
    """Walk back through the lattice. Return (stays, draws): the same person's stay before."""
    rng = np.random.default_rng(0)
    state: Ints = rng.choice(len(last_weight), _DRAWS, p=last_weight)
    previous = np.empty((len(steps), _DRAWS), np.int32)
    for index, step in reversed(list(enumerate(steps))):
        way = np.searchsorted(step.ceiling, state + rng.uniform(1e-9, 1 - 1e-9, _DRAWS))
        previous[index], state = step.previous[way], step.parent[way]
    return previous
