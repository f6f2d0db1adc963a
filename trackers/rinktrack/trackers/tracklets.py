"""Stretches of track with their evidence: all that is needed once the pixels are gone."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from rinktrack.core.arrays import Bools, Floats, Ints, group_rows
from rinktrack.core.detections import Detections
from rinktrack.trackers.base import PREDICTED, Tracks
from rinktrack.trackers.overlaps import overlaps

_END_LOOK_S = 0.6  # how far from an end of a tracklet its look there is averaged
_END_LOOK_ROWS = 30 * _END_LOOK_S


@dataclass(frozen=True, eq=False)
class Tracklet:
    """Evidence is a weighted sum over frames. It has length 0 where it was not measured."""

    frame: Ints  # (N,), rising
    xyxy_px: Floats  # (N, 4)
    score: Floats  # (N,), NaN where the box was not detected
    role_votes: Floats  # (3,)
    kit: Floats  # (K,)
    first_look: Floats  # (D,), the embeddings near the start
    last_look: Floats  # (D,)
    # (R, 3): the frame, the jersey number read in it, and the chance that it was read right
    readings: Floats = field(default_factory=lambda: np.empty((0, 3)))

    @property
    def detected(self) -> Bools:
        return ~np.isnan(self.score)


def join(chain: Sequence[Tracklet]) -> Tracklet:
    """Make one tracklet of several in order of time. Where two overlap, the later one counts."""
    if len(chain) == 1:
        return chain[0]
    frame = np.concatenate([tracklet.frame for tracklet in chain])
    _, from_end = np.unique(frame[::-1], return_index=True)
    rows = len(frame) - 1 - from_end
    lengths = np.array([len(tracklet.frame) for tracklet in chain])
    rows_before, rows_after = np.cumsum(lengths) - lengths, len(frame) - np.cumsum(lengths)
    return Tracklet(
        frame[rows],
        np.concatenate([tracklet.xyxy_px for tracklet in chain])[rows],
        np.concatenate([tracklet.score for tracklet in chain])[rows],
        np.sum([tracklet.role_votes for tracklet in chain], axis=0),
        np.sum([tracklet.kit for tracklet in chain], axis=0),
        np.exp(-rows_before / _END_LOOK_ROWS)
        @ np.array([tracklet.first_look for tracklet in chain]),
        np.exp(-rows_after / _END_LOOK_ROWS) @ np.array([tracklet.last_look for tracklet in chain]),
        np.concatenate([tracklet.readings for tracklet in chain]),
    )


@dataclass(frozen=True, eq=False)
class Bundle:
    """Many tracklets in flat arrays: their rows one after another, and their evidence stacked."""

    first: Ints  # (M,), the row at which each starts
    frame: Ints
    xyxy_px: Floats
    score: Floats
    role_votes: Floats  # (M, 3)
    kit: Floats
    first_look: Floats
    last_look: Floats

    @classmethod
    def of(cls, tracklets: Sequence[Tracklet]) -> Self:
        columns = list(zip(*(vars(tracklet).values() for tracklet in tracklets), strict=True))
        first = np.cumsum([0, *map(len, columns[0][:-1])])
        return cls(first, *map(np.concatenate, columns[:3]), *map(np.array, columns[3:7]))


def evidence_weights(detections: Detections, tracked: Ints) -> Floats:
    """How much the tracked detections say about their own person, rather than a neighbour.

    A row that is PREDICTED says nothing.
    """
    weight, detected = np.zeros(len(tracked)), tracked != PREDICTED
    rows = tracked[detected]
    xyxy_px = np.asarray(detections.xyxy_px.take(rows, axis=0), float)
    covered = overlaps(xyxy_px, xyxy_px)[1]
    covered.flat[:: len(rows) + 1] = 0
    weight[detected] = detections.score[rows] * (1 - covered.max(axis=1, initial=0)) ** 3 + 1e-3
    return weight


@dataclass(frozen=True, eq=False)
class History:
    """Every frame of one track, or of several, one track after another."""

    track_id: Ints
    frame: Ints
    time_s: Floats
    xyxy_px: Floats  # as the tracker gave them
    seen: Detections  # the detection behind each row; its score is NaN if there was none
    weight: Floats

    def __getitem__(self, rows: slice | Ints | Bools) -> Self:
        return type(self)(*(column[rows] for column in vars(self).values()))

    @property
    def starts(self) -> Bools:
        """Mark the first row of each track."""
        return np.diff(self.track_id, prepend=self.track_id[:1] - 1) != 0

    def bundle(self, starts: Bools) -> Bundle:
        """Sum up the evidence of the tracklets that start at the marked rows."""
        first, owner = np.flatnonzero(starts), np.cumsum(starts) - 1
        last = np.r_[first[1:], len(starts)] - 1

        def total(values: Floats | None, weight: Floats) -> Floats:
            if values is None:
                return np.empty((len(first), 0))
            return csr_array((weight, np.arange(len(weight)), np.r_[0, last + 1])) @ values

        def look_near(end: Ints) -> Floats:
            nearness = np.exp(-abs(self.time_s - self.time_s[end][owner]) / _END_LOOK_S)
            return total(self.seen.embedding, self.weight * nearness)

        evidence = total(self.seen.role_odds, self.weight), total(self.seen.kit, self.weight)
        rows = self.frame, self.xyxy_px, self.seen.score
        return Bundle(first, *rows, *evidence, look_near(first), look_near(last))

    def tracklets(self, starts: Bools) -> list[Tracklet]:
        """Return the tracklets that start at the marked rows."""
        if not len(starts):
            return []
        first, frame, xyxy_px, score, *evidence = vars(self.bundle(starts)).values()
        reading = np.zeros((len(frame), 2)) if self.seen.reading is None else self.seen.reading
        readings = np.column_stack([frame, reading])
        was_read = (reading[:, 1] > 0) & (self.weight > 0)
        return [
            Tracklet(frame[a:b], xyxy_px[a:b], score[a:b], *sums, readings[a:b][was_read[a:b]])  # type: ignore[call-arg]
            for (a, b), *sums in zip(pairwise([*first, len(frame)]), *evidence, strict=True)
        ]

    def summarise(self) -> Tracklet:
        """Return the history of one track as one tracklet."""
        (tracklet,) = self.tracklets(self.starts)
        return tracklet


class Recorder:
    """Collects a tracker's output, frame by frame."""

    def __init__(self) -> None:
        self._frames: list[tuple[int, float, int]] = []
        self._rows: list[tuple[Ints, Floats, Floats]] = []
        self._seen: list[Detections] = []

    def add(self, frame: int, time_s: float, tracks: Tracks, detections: Detections | None) -> None:
        if not len(tracks):
            return
        weight: Floats = np.zeros(len(tracks))
        if tracks.measured is not None:
            detections = tracks.measured
        if detections:
            self._seen.append(detections[tracks.detection[tracks.detection != PREDICTED]])
            weight = evidence_weights(detections, tracks.detection)
        self._frames.append((frame, time_s, len(tracks)))
        self._rows.append((tracks.track_id, tracks.xyxy_px, weight))

    def history(self) -> History:
        """Return all the tracks that had a detection."""
        if not any(self._seen):
            whole, real = np.empty(0, int), np.empty(0)
            return History(whole, whole, real, np.empty((0, 4)), Detections.empty(), real)
        *when, counts = zip(*self._frames, strict=True)
        frame, time_s = (np.repeat(column, counts) for column in when)
        track_id, xyxy_px, weight = map(np.concatenate, zip(*self._rows, strict=True))
        seen = Detections.concatenate(self._seen)[np.cumsum(weight > 0) - 1]
        seen.score[weight == 0] = np.nan
        rows = np.argsort(track_id, kind="stable")
        rows = rows[np.isin(track_id[rows], track_id[weight > 0])]
        return History(track_id, frame, time_s, xyxy_px, seen, weight)[rows]

    def histories(self) -> list[History]:
        """Return one history for each track."""
        whole = self.history()
        return [whole[rows] for rows in group_rows(whole.track_id)]
