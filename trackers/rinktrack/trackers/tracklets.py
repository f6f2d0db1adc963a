"""Stretches of track with their evidence: all that is needed once the pixels are gone."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from rinktrack.core import boxes
from rinktrack.core.arrays import Bools, Floats, Ints, group_rows
from rinktrack.core.detections import Detections
from rinktrack.trackers.base import PREDICTED, Tracks

_END_LOOK_S = 0.6  # how far from an end of a tracklet its look there is averaged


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
    frame = np.concatenate([tracklet.frame for tracklet in chain])
    _, from_end = np.unique(frame[::-1], return_index=True)
    rows = len(frame) - 1 - from_end
    fading = 0.5 ** np.arange(len(chain))
    return Tracklet(
        frame[rows],
        np.concatenate([tracklet.xyxy_px for tracklet in chain])[rows],
        np.concatenate([tracklet.score for tracklet in chain])[rows],
        np.sum([tracklet.role_votes for tracklet in chain], axis=0),
        np.sum([tracklet.kit for tracklet in chain], axis=0),
        fading @ np.array([tracklet.first_look for tracklet in chain]),
        fading[::-1] @ np.array([tracklet.last_look for tracklet in chain]),
        np.concatenate([tracklet.readings for tracklet in chain]),
    )


def evidence_weights(detections: Detections, tracked: Ints) -> Floats:
    """How much the tracked detections say about their own person, rather than a neighbour."""
    return detections.score[tracked] * boxes.clear_shares(detections.xyxy_px[tracked]) ** 3 + 1e-3


@dataclass(frozen=True, eq=False)
class History:
    """Every frame of one track."""

    frame: Ints
    time_s: Floats
    xyxy_px: Floats  # as the tracker gave them
    seen: Detections  # the detection behind each row; its score is NaN if there was none
    weight: Floats

    def __getitem__(self, rows: slice | Ints) -> Self:
        return type(self)(*(column[rows] for column in vars(self).values()))

    def summarise(self) -> Tracklet:
        def total(values: Floats | None, weight: Floats) -> Floats:
            return np.empty(0) if values is None else weight @ values

        def look_near(end_s: float) -> Floats:
            nearness = np.exp(-abs(self.time_s - end_s) / _END_LOOK_S)
            return total(self.seen.embedding, self.weight * nearness)

        return Tracklet(
            self.frame,
            self.xyxy_px,
            self.seen.score,
            total(self.seen.role_odds, self.weight),
            total(self.seen.kit, self.weight),
            look_near(self.time_s[0]),
            look_near(self.time_s[-1]),
            self._readings(),
        )

    def _readings(self) -> Floats:
        if self.seen.reading is None:
            return np.empty((0, 3))
        was_read = (self.seen.reading[:, 1] > 0) & (self.weight > 0)
        return np.column_stack([self.frame, self.seen.reading])[was_read]


class Recorder:
    """Collects a tracker's output, frame by frame, into one history for each track."""

    def __init__(self) -> None:
        self._rows: list[tuple[Ints, Ints, Floats, Floats, Floats]] = []
        self._seen: list[Detections] = []

    def add(self, frame: int, time_s: float, tracks: Tracks, detections: Detections | None) -> None:
        if not len(tracks):
            return
        detected = tracks.detection != PREDICTED
        weight = np.zeros(len(tracks))
        if detections is not None:
            self._seen.append(detections[tracks.detection[detected]])
            weight[detected] = evidence_weights(detections, tracks.detection[detected])
        when = np.full(len(tracks), frame), np.full(len(tracks), time_s)
        self._rows.append((tracks.track_id, *when, tracks.xyxy_px, weight))

    def histories(self) -> list[History]:
        if not self._seen:
            return []
        track_id, frame, time_s, xyxy_px, weight = map(
            np.concatenate, zip(*self._rows, strict=True)
        )
        seen = Detections.concatenate(self._seen)[np.cumsum(weight > 0) - 1]
        seen.score[weight == 0] = np.nan
        whole = History(frame, time_s, xyxy_px, seen, weight)
        return [whole[rows] for rows in group_rows(track_id)]
