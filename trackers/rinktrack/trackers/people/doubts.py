"""Moments at which a track may have changed person, and cuts where its numbers say that it did."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from rinktrack.core import boxes
from rinktrack.core.arrays import Bools, Ints
from rinktrack.trackers.people.stays import Stay

_MIN_OVERLAP = 0.6  # with a teammate
_MIN_GAP_S = 0.5
_ONE_EPISODE_S = 0.5


def with_doubts(stays: Sequence[Stay]) -> list[Stay]:
    """Return the stays with their doubts marked, and cut between different numbers."""
    if not any(len(stay.track.readings) for stay in stays):
        return list(stays)
    marked = (
        replace(stay, doubts=_doubts(stay, tangled))
        for stay, tangled in zip(stays, _tangled_rows(stays), strict=True)
    )
    return [part for stay in marked for part in _cut_between_numbers(stay)]


def _tangled_rows(stays: Sequence[Stay]) -> list[Bools]:
    lengths = [len(stay.track.frame) for stay in stays]
    frame = np.concatenate([stay.track.frame for stay in stays])
    team = np.repeat([stay.team for stay in stays], lengths)
    xyxy_px = np.concatenate([stay.track.xyxy_px for stay in stays], dtype=np.float32)
    order, tangled = np.lexsort((frame, team)), np.zeros(len(frame), bool)
    rows = np.arange(len(order))
    for shift in count(1):  # each row meets the teammates who follow it in its frame
        rows = rows[rows + shift < len(order)]
        a, b = order[rows], order[rows + shift]
        together = (frame[a] == frame[b]) & (team[a] == team[b])
        rows, a, b = rows[together], a[together], b[together]
        if not len(rows):
            break
        close = boxes.iou(xyxy_px[a], xyxy_px[b]) > _MIN_OVERLAP
        tangled[a[close]] = tangled[b[close]] = True
    return np.split(tangled, np.cumsum(lengths)[:-1])


def _doubts(stay: Stay, tangled: Bools) -> Ints:
    """Return the middle frame of each episode."""
    seen = np.flatnonzero(stay.track.detected)
    after_gap = seen[1:][np.diff(stay.time_s[seen]) > _MIN_GAP_S]
    rows = np.union1d(np.flatnonzero(tangled[1:]) + 1, after_gap)
    episodes = np.split(rows, np.flatnonzero(np.diff(stay.time_s[rows]) > _ONE_EPISODE_S) + 1)
    return stay.track.frame[[rows[len(rows) // 2] for rows in episodes if len(rows)]]


def _cut_between_numbers(stay: Stay) -> Iterator[Stay]:
    """Stretches without a number between two that disagree become stays of their own."""
    cuts: list[int] = []
    so_far, last_read = None, 0
    for index, votes in enumerate(stay.stretch_votes):
        if not votes.has_a_favourite:
            continue
        if so_far is not None and so_far.contradicts(votes):
            cuts += stay.doubts[last_read:index].tolist()
            so_far = None
        so_far, last_read = votes if so_far is None else so_far + votes, index
    for frame in cuts:
        before, stay = stay.split(frame)
        yield before
    yield stay
