"""Joining the end of one tracklet to the start of another, for a whole scene at once.

The cost here is a formula. It serves footage that the neural solver was not trained on, and joins
the frame-by-frame trackers' tracks across pieces.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat

from rinktrack.core.arrays import Bools, Floats, Ints, expand_ranges
from rinktrack.core.matching import match_sparse
from rinktrack.core.settings import Settings
from rinktrack.trackers.looks import unit
from rinktrack.trackers.timeline import Timeline
from rinktrack.trackers.tracklets import Tracklet, join

_VELOCITY_WINDOW_S = 0.4
_MAX_OVERLAP_S = 0.15  # a new track often starts just before the old one is lost


class LinkSettings(Settings):
    """A link's cost is a negative log likelihood, give or take a constant."""

    max_cost: PositiveFloat = 9.0
    position_noise: PositiveFloat = 0.15  # in box heights
    wander: PositiveFloat = 0.45  # how far a person strays from their course, in heights/s
    max_gap_at_edge_s: NonNegativeFloat = 1.2  # longer out of the picture is a new stay in view
    embedding_weight: NonNegativeFloat = 4.0
    kit_weight: NonNegativeFloat = 25.0
    role_weight: NonNegativeFloat = 3.0


@dataclass(frozen=True, eq=False)
class _Ends:
    """One end of each tracklet, in the steady plane."""

    time_s: Floats
    centre: Floats
    velocity: Floats
    height: Floats
    at_edge: Bools
    look: Floats


def link(
    tracklets: Sequence[Tracklet],
    timeline: Timeline,
    settings: LinkSettings,
    max_gap_s: float,
    allowed: Callable[[Ints, Ints], Bools] | None = None,
) -> list[Tracklet]:
    """Return the tracklets after linking. `allowed` can veto pairs of earlier and later indices."""
    if not tracklets:
        return []
    heads, tails = (_ends(tracklets, timeline, end) for end in (0, -1))
    order = np.argsort(heads.time_s)
    window = tails.time_s + np.array([[-_MAX_OVERLAP_S], [max_gap_s]])
    first, last = np.searchsorted(heads.time_s[order], window, "right")
    earlier, place = expand_ranges(first, last)
    later = order[place]
    possible = heads.time_s[later] > heads.time_s[earlier]
    possible &= tails.time_s[later] > tails.time_s[earlier]
    away = tails.at_edge[earlier] | heads.at_edge[later]
    possible &= ~away | (heads.time_s[later] - tails.time_s[earlier] <= settings.max_gap_at_edge_s)
    if allowed is not None:
        possible &= allowed(earlier, later)
    earlier, later = earlier[possible], later[possible]

    cost = _motion_costs(tails, heads, earlier, later, settings)
    kits = unit(np.sqrt([tracklet.kit for tracklet in tracklets]))
    roles = unit(np.array([tracklet.role_votes for tracklet in tracklets]))
    for weight, before, after in (
        (settings.embedding_weight, tails.look, heads.look),
        (settings.kit_weight, kits, kits),
        (settings.role_weight, roles, roles),
    ):
        cost += weight * np.square(before[earlier] - after[later]).sum(axis=1) / 2
    chosen = match_sparse(earlier, later, cost, settings.max_cost)
    return chained(tracklets, earlier[chosen], later[chosen])


def chained(tracklets: Sequence[Tracklet], earlier: Ints, later: Ints) -> list[Tracklet]:
    """Join the tracklets that these links connect."""
    following = dict(zip(earlier.tolist(), later.tolist(), strict=True))
    joined = []
    for index in np.setdiff1d(np.arange(len(tracklets)), later).tolist():
        chain = [index]
        while chain[-1] in following:
            chain.append(following[chain[-1]])
        joined.append(join([tracklets[member] for member in chain]))
    return joined


def _ends(tracklets: Sequence[Tracklet], timeline: Timeline, end: int) -> _Ends:
    rows = []
    for tracklet in tracklets:
        time_s = timeline.times_s(tracklet.frame)
        near = np.abs(time_s - time_s[end]) <= _VELOCITY_WINDOW_S
        steady = timeline.steady(tracklet.frame[near], tracklet.xyxy_px[near])
        offset_s, mean = time_s[near] - time_s[near].mean(), steady.mean(axis=0)
        # The constant pulls the velocity of a very short tracklet towards zero.
        velocity = offset_s @ (steady - mean)[:, :2] / (offset_s @ offset_s + 2e-4 * len(steady))
        look = tracklet.last_look if end else tracklet.first_look
        centre = mean[:2] + velocity * offset_s[end]
        at_edge = timeline.touches_edge(tracklet.xyxy_px[[end]])[0]
        rows.append((time_s[end], centre, velocity, mean[3], at_edge, unit(look)))
    return _Ends(*map(np.array, zip(*rows, strict=True)))


def _motion_costs(
    tails: _Ends, heads: _Ends, earlier: Ints, later: Ints, settings: LinkSettings
) -> Floats:
    gap_s = heads.time_s[later] - tails.time_s[earlier]
    height = np.maximum(heads.height[later], tails.height[earlier])
    # Under steady acceleration, the mean of the two velocities covers the distance exactly.
    course = (tails.velocity[earlier] + heads.velocity[later]) / 2 * gap_s[:, None]
    miss = (heads.centre[later] - tails.centre[earlier] - course) * [1, 1.4]  # foreshortened
    spread = settings.position_noise + settings.wander * np.abs(gap_s)
    turn = np.linalg.norm(heads.velocity[later] - tails.velocity[earlier], axis=1) / height
    return (
        np.square(miss).sum(axis=1) / np.square(spread * height) / 2
        + 2 * np.log(spread / settings.position_noise)
        + turn / (1.5 + 1.5 * np.abs(gap_s))
        + 2 * np.abs(np.log(heads.height[later] / tails.height[earlier]))
    )
