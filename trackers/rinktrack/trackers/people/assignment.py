"""Gathering stays into people. The surest evidence goes first, and nothing may contradict it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from rinktrack.core.arrays import Floats
from rinktrack.core.people import OFFICIAL, SKATER, UNKNOWN
from rinktrack.trackers.people.numbers import Votes
from rinktrack.trackers.people.places import likely_pairs
from rinktrack.trackers.people.stays import Stay

_MIN_CHANCE = 0.85
_MIN_CHANCE_FOR_NUMBER = 0.985  # to carry a number to a stay in which it was not read
_CLEAR_LEAD = 2.0  # in support, to keep a number that two people in view together seem to wear

Prior = Callable[[int, int], Floats]  # over jersey numbers, by team and role


@dataclass
class Known:
    """What the user has said, by index of stay. It must not contradict itself."""

    same: list[tuple[int, int]] = field(default_factory=list)
    apart: list[tuple[int, int]] = field(default_factory=list)
    number: dict[int, int] = field(default_factory=dict)
    name: dict[int, str] = field(default_factory=dict)


@dataclass(eq=False)
class Person:
    stays: list[int]
    role: int
    team: int
    votes: Votes
    number: int = UNKNOWN
    is_stated: bool = False  # the number is the user's
    name: str | None = None
    is_not: set[int] = field(default_factory=set)  # stays


def identify(stays: Sequence[Stay], prior: Prior, known: Known) -> list[tuple[Person, int]]:
    """Return each stay's person, and their number if this stay is sure enough to show it."""
    crowd = _Crowd(stays, prior, known)
    for one, other in known.same:
        crowd.unite(crowd.person_of[one], crowd.person_of[other])
    crowd.unite_by_number()
    pairs = sorted(_likely_pairs(stays, prior), reverse=True)
    crowd.unite_pairs(
        [one, other]
        for chance, one, other in pairs
        if chance >= _MIN_CHANCE_FOR_NUMBER
        and stays[one].is_sure_at(-1)
        and stays[other].is_sure_at(0)
    )
    close_support = [person.votes.support for person in crowd.person_of]
    crowd.unite_pairs(pair for _, *pair in pairs)
    for outvoted in crowd.unite_by_number():
        outvoted.number = UNKNOWN
    return [
        (person, person.number if person.is_stated or support[person.number] > 0.5 else UNKNOWN)
        for person, support in zip(crowd.person_of, close_support, strict=True)
    ]


def _likely_pairs(stays: Sequence[Stay], prior: Prior) -> Iterable[tuple[float, int, int]]:
    groups = defaultdict(list)
    for index in np.argsort([stay.time_s[0] for stay in stays], kind="stable").tolist():
        groups[stays[index].team, stays[index].role].append(index)
    for (team, role), members in groups.items():
        if role != UNKNOWN and (team, role) != (UNKNOWN, SKATER):
            pairs = likely_pairs([stays[i] for i in members], prior(team, role), _MIN_CHANCE)
            yield from ((chance, members[one], members[other]) for chance, one, other in pairs)


class _Crowd:
    def __init__(self, stays: Sequence[Stay], prior: Prior, known: Known) -> None:
        self._prior = prior
        self._span = np.array([stay.track.frame[[0, -1]] for stay in stays])
        self.person_of = [
            Person([index], stay.role, stay.team, stay.votes, name=known.name.get(index))
            for index, stay in enumerate(stays)
        ]
        for index, number in known.number.items():
            self.person_of[index].number, self.person_of[index].is_stated = number, True
        for one, other in known.apart:
            self.person_of[one].is_not.add(other)
            self.person_of[other].is_not.add(one)
        for person in self.person_of:
            self._vote(person)

    def unite(self, person: Person, other: Person) -> None:
        if person is other:
            return
        if len(other.stays) > len(person.stays):
            person, other = other, person
        for index in other.stays:
            self.person_of[index] = person
        person.stays += other.stays
        person.is_not |= other.is_not
        person.votes += other.votes
        person.name = person.name or other.name
        if other.is_stated:
            person.number, person.is_stated = other.number, True
        self._vote(person)

    def unite_pairs(self, pairs: Iterable[list[int]]) -> None:
        for one, other in pairs:
            self.unite_if_possible(self.person_of[one], self.person_of[other])

    def unite_if_possible(self, person: Person, other: Person) -> bool:
        if person is other:
            return True
        (first, last), spans = self._span[person.stays].T, self._span[other.stays]
        if (
            len({person.number, other.number} - {UNKNOWN}) > 1
            or len({person.name, other.name} - {None}) > 1
            or (
                (person.number == UNKNOWN or other.number == UNKNOWN)
                and person.votes.contradicts(other.votes)
            )
            or not person.is_not.isdisjoint(other.stays)
            or ((first <= spans[:, 1:]) & (last >= spans[:, :1])).any()
        ):
            return False
        self.unite(person, other)
        return True

    def unite_by_number(self) -> list[Person]:
        """Unite teammates of one number. Return those who cannot be its true wearer, or may not."""
        wearers = defaultdict(list)
        for person in dict.fromkeys(self.person_of):
            if UNKNOWN not in (person.number, person.team):
                wearers[person.team, person.number].append(person)
        outvoted = []
        for (_, number), people in wearers.items():
            people.sort(key=lambda person: (person.is_stated, person.votes.support[number]))
            surest = people.pop().stays[0]
            rivals = [
                person
                for person in reversed(people)
                if not self.unite_if_possible(self.person_of[surest], person)
            ]
            wearer = self.person_of[surest]
            needed = _CLEAR_LEAD * max((rival.votes.support[number] for rival in rivals), default=0)
            outvoted += rivals + [wearer] * int(wearer.votes.support[number] < needed)
        return [person for person in outvoted if not person.is_stated]

    def _vote(self, person: Person) -> None:
        if not person.is_stated and person.role != OFFICIAL:
            person.number = person.votes.winner(self._prior(person.team, person.role))
