"""Who has the puck: the cheapest path through the states "loose" and "held by this player".

Holding is cheap where the puck is within a stick's reach and moves with the player, or turns
sharply beside the player as at a one-timer. A puck that only flies past is loose.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from rinktrack.analytics.trajectories.stretch import MAX_GAP_S, Person, Stretch
from rinktrack.core.arrays import Bools, Floats, Ints

_LOOSE = -1
# Costs are for each second, and a loose puck costs 1.
_REACH_M, _BEYOND_REACH_M, _FAR_M = 1.4, 0.9, 2.6
_SLIP_MPS, _MAX_SLIP_COST = 6.5, 3.0
_KICK_MPS, _KICK_SCALE_MPS, _MAX_KICK_GAIN = 5.0, 4.0, 3.0
_SWITCH_COST = 0.08
_CARRIED_M, _MAX_BLUR = 1.0, 1.7
_LONGEST_STEP_S = 0.1
_BANK_M = 0.7  # this near the boards, a turn needs no player
_SAVE_S = 0.6  # a goalie who has the puck no longer than this has only stopped it
_FLEETING_S = 0.15
_CONTEST_M, _CONTEST_MPS, _MIN_SPELL_S = 2.0, 5.0, 0.2


@dataclass(frozen=True)
class Hold:
    person: Person
    first: int  # samples of the stretch
    last: int
    confidence: float
    is_save: bool


def blur_of(stretches: list[Stretch]) -> float:
    """How many times farther from their carriers this tracking puts pucks than a precise one."""
    carried_m = [np.empty(0)]
    for stretch in stretches:
        near, nearest_m = stretch.nearby, np.full(len(stretch.time_s), np.inf)
        moves_along = stretch.slip_mps < _SLIP_MPS / 2
        np.minimum.at(nearest_m, near.sample[moves_along], near.distance_m[moves_along])
        carried_m.append(nearest_m[np.isfinite(nearest_m)])
    found_m = np.concatenate(carried_m)
    return float(np.clip(np.median(found_m) / _CARRIED_M, 1, _MAX_BLUR)) if len(found_m) else 1.0


def find_holds(stretch: Stretch, blur: float) -> list[Hold]:
    near, time_s = stretch.nearby, stretch.time_s
    cost = _holding_costs(stretch, blur)
    step_s = np.gradient(time_s).clip(max=_LONGEST_STEP_S)
    holder = _cheapest_path(near.sample, near.person, (cost - 1) * step_s[near.sample], len(time_s))
    # How far the holder is ahead of the next best account, be it another player or a loose puck.
    is_holder = holder[near.sample] == near.person
    own, rival = np.ones(len(time_s)), np.ones(len(time_s))
    own[near.sample[is_holder]] = cost[is_holder]
    np.minimum.at(rival, near.sample[~is_holder], cost[~is_holder])
    sureness = (0.5 + 0.5 * np.tanh(2 * (rival - own))) * np.where(stretch.seen, 1, 0.7)
    holds = []
    for first, end in _runs(holder, breaks=np.diff(time_s) > MAX_GAP_S):
        if holder[first] != _LOOSE:
            person = stretch.people[holder[first]]
            is_save = person.role == "goalie" and time_s[end - 1] - time_s[first] < _SAVE_S
            holds.append(Hold(person, first, end - 1, float(sureness[first:end].mean()), is_save))
    kept = (hold for place, hold in enumerate(holds) if not _is_bystander(place, holds, time_s))
    return [_trimmed(hold, stretch) for hold in kept]


def _trimmed(hold: Hold, stretch: Stretch) -> Hold:
    """A kick shows a little before and after its moment; a hold begins and ends at the peak."""
    samples = np.arange(hold.first, hold.last + 1)

    def peak_near(edge: int) -> int:
        near = samples[np.abs(stretch.time_s[samples] - stretch.time_s[edge]) < _FLEETING_S]
        peak = near[stretch.kick_mps[near].argmax()]
        return int(peak) if stretch.kick_mps[peak] > _KICK_MPS else edge

    first, last = sorted(map(peak_near, (hold.first, hold.last)))
    return replace(hold, first=first, last=last)


def _is_bystander(place: int, holds: list[Hold], time_s: Floats) -> bool:
    """A fleeting hold right beside another only shares the turn that the other player caused."""
    hold = holds[place]
    gaps_s = [
        time_s[b.first] - time_s[a.last] for a, b in pairwise(holds[max(place - 1, 0) : place + 2])
    ]
    is_fleeting = time_s[hold.last] - time_s[hold.first] < _FLEETING_S and not hold.is_save
    return is_fleeting and min(gaps_s, default=np.inf) < _FLEETING_S / 2


def loose_spells(stretch: Stretch, holds: list[Hold]) -> Iterator[tuple[int, int, str]]:
    """Yield what lies between holds: contested if the puck is slow and both teams can reach it."""
    near, time_s = stretch.nearby, stretch.time_s
    close = near.distance_m < _CONTEST_M
    teams = np.array([stretch.people[person].team or "" for person in near.person[close]], str)
    teams_near = np.zeros(len(time_s), int)
    for team in set(teams) - {""}:
        teams_near[np.unique(near.sample[close][teams == team])] += 1
    speed_mps = np.hypot(*np.mean(stretch.puck_mps, axis=0).T)
    is_contested = (teams_near > 1) & (speed_mps < _CONTEST_MPS)
    edges = [
        0,
        *(e for hold in holds if not hold.is_save for e in (hold.first, hold.last)),
        len(time_s) - 1,
    ]
    for first, last in zip(edges[::2], edges[1::2], strict=True):
        spans = (
            [
                (first + start, min(first + end, last))
                for start, end in _runs(is_contested[first:last])
                if is_contested[first + start]
                and time_s[first + end] - time_s[first + start] >= _MIN_SPELL_S
            ]
            if last > first
            else []
        )
        cuts = [first, *(edge for span in spans for edge in span), last]
        for number, (start, end) in enumerate(pairwise(cuts)):
            if end > start + 1:
                yield start, end, "contested" if number % 2 else "loose"


def _holding_costs(stretch: Stretch, blur: float) -> Floats:
    near = stretch.nearby
    distance_m = near.distance_m / blur
    kick = ((stretch.kick_mps - _KICK_MPS) / _KICK_SCALE_MPS).clip(0, _MAX_KICK_GAIN)
    kick[stretch.rink.beyond_boards_m(stretch.xy_m) > -_BANK_M] = 0
    return (
        (distance_m / _FAR_M) ** 2
        + ((distance_m - _REACH_M).clip(0) / _BEYOND_REACH_M) ** 2
        + ((stretch.slip_mps / _SLIP_MPS) ** 2).clip(max=_MAX_SLIP_COST)
        - kick[near.sample]
    )


def _cheapest_path(sample: Ints, person: Ints, cost: Floats, count: int) -> Ints:
    """Viterbi over the few states that each sample has. A path is a chain of its changes."""
    ends = sample.searchsorted(np.arange(count + 1)).tolist()
    people, costs = person.tolist(), cost.tolist()
    paths: dict[int, tuple[float, tuple]] = {_LOOSE: (0.0, (0, _LOOSE, ()))}
    for now, (first, end) in enumerate(pairwise(ends)):
        best_total, best_chain = min(paths.values(), key=lambda path: path[0])
        switched = best_total + (_SWITCH_COST if now else 0)
        extended = {}
        for state, price in ((_LOOSE, 0.0), *zip(people[first:end], costs[first:end], strict=True)):
            total, chain = paths.get(state, (np.inf, ()))
            if switched < total:
                total, chain = switched, (now, state, best_chain)
            extended[state] = (total + price, chain)
        paths = extended
    holder, end = np.empty(count, int), count
    chain = min(paths.values(), key=lambda path: path[0])[1]
    while chain:
        first, state, chain = chain
        holder[first:end], end = state, first
    return holder


def _runs(values: np.ndarray, breaks: Bools | bool = False) -> Iterator[tuple[int, int]]:
    starts = np.flatnonzero((values[1:] != values[:-1]) | breaks) + 1
    return pairwise([0, *starts.tolist(), len(values)])
