"""Cutting tracks wherever they may have passed from one person to another."""

import numpy as np

from rinktrack.core.arrays import Bools, Floats
from rinktrack.trackers.looks import unit
from rinktrack.trackers.overlaps import crowding
from rinktrack.trackers.tracklets import History

_CUT_EVERY_S = 0.15  # for as long as two people overlap
_MIN_KIT_EVIDENCE = 3.0  # the weight of about five clear sightings, on each side of a change
_OPPONENTS_KIT_DISTANCE = 0.3


def doubtful_steps(history: History, gap_s: float, overlap: float) -> Bools:
    """Mark the rows that start a track, follow a gap, or lie where two boxes have this IoU."""
    rows = np.flatnonzero(history.weight > 0)
    time_s = history.time_s[rows]
    crowded = crowding(history.frame[rows], history.xyxy_px[rows]).iou > overlap
    state = np.where(crowded, time_s // _CUT_EVERY_S, -np.inf)
    starts = history.starts
    starts[rows[1:]] |= state[1:] != state[:-1]
    after_gap = (np.diff(history.time_s) > gap_s) & (np.diff(history.frame) > 1)
    starts[1:] |= after_gap & (history.weight[1:] > 0)
    return starts


def with_kit_changes(history: History, starts: Bools, min_distance: float) -> Bools:
    """Also mark the rows at which the kit changes between two marked ones."""
    if history.seen.kit is None:
        return starts
    evidence, starts = history.seen.kit * history.weight[:, None], starts.copy()
    first = np.flatnonzero(starts)
    pending = list(zip(first, [*first[1:], len(starts)], strict=True))
    while pending:
        start, end = pending.pop()
        if row := _kit_change(evidence[start:end], min_distance):
            starts[start + row] = True
            pending += [(start, start + row), (start + row, end)]
    return starts


def are_opponents(kits: Floats, other_kits: Floats) -> Bools:
    """Mark the pairs of summed kits that differ beyond doubt."""
    is_known = np.minimum(kits.sum(axis=1), other_kits.sum(axis=1)) > _MIN_KIT_EVIDENCE
    return is_known & (_kit_distances(kits, other_kits) > _OPPONENTS_KIT_DISTANCE)


def _kit_distances(kits: Floats, other_kits: Floats) -> Floats:
    return 1 - (unit(np.sqrt(kits)) * unit(np.sqrt(other_kits))).sum(axis=1)


def _kit_change(evidence: Floats, min_distance: float) -> int:
    """Return the first row after the clearest change of kit, or 0 if there is none."""
    if evidence.sum() <= 2 * _MIN_KIT_EVIDENCE:
        return 0
    running = np.cumsum(evidence, axis=0)
    before, after = running[:-1], np.maximum(running[-1] - running[:-1], 0)
    distance = _kit_distances(before, after)
    mass_before, mass_after = before.sum(axis=1), after.sum(axis=1)
    possible = (np.minimum(mass_before, mass_after) > _MIN_KIT_EVIDENCE) & evidence[1:].any(axis=1)
    clarity = distance * mass_before * mass_after * possible
    row = int(clarity.argmax())
    return row + 1 if possible[row] and distance[row] > min_distance else 0
