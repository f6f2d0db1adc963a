"""The bookkeeping that the frame-by-frame trackers share."""

import numpy as np

from rinktrack.core.arrays import Bools, Floats, Ints
from rinktrack.core.detections import Detections
from rinktrack.trackers.base import PREDICTED, Tracks
from rinktrack.trackers.kalman import KalmanBank

ROUNDING_S = 1e-3  # containers round timestamps to the millisecond
_RECORD = np.dtype(
    [
        ("track_id", int),  # 0 until first reported
        ("class_id", int),
        ("detection", int),  # what it matched when the detector last looked, or PREDICTED
        ("seen_s", float),
        ("seen_since_s", float),  # its birth, or the last look that missed it
        ("confirmed", bool),
    ]
)


class LiveTracks:
    """Row i of `records` and of `filters` is the same track. Finished tracks leave no trace."""

    def __init__(self) -> None:
        self._ids_given = 0
        self.clear()

    def clear(self) -> None:
        self.records = np.empty(0, _RECORD)
        self.filters = KalmanBank()
        self.time_s: float | None = None
        self.first_look_s: float | None = None
        self.last_look_s = -np.inf

    def __len__(self) -> int:
        return len(self.records)

    @property
    def in_sight(self) -> Bools:
        return self.records["detection"] != PREDICTED

    def advance(self, time_s: float) -> float:
        """Move the clock, and return the seconds that passed."""
        dt_s = 0.0 if self.time_s is None else round(time_s - self.time_s, 6)
        if not dt_s >= 0:
            raise ValueError(f"time went from {self.time_s} to {time_s} s; call reset() first")
        self.time_s = time_s
        return dt_s

    def remembered(self, time_s: float, drop_after_s: float) -> Bools:
        """Mark the tracks seen lately. At any frame rate, that includes the last look."""
        return self.in_sight | (time_s - self.records["seen_s"] <= drop_after_s + ROUNDING_S)

    def keep(self, rows: Bools) -> None:
        if not rows.all():
            self.records = self.records[rows]
            self.filters.keep(rows)

    def same_class(self, detections: Detections) -> Bools:
        if detections.class_id is None:
            return np.ones((len(self), len(detections)), bool)
        return self.records["class_id"][:, None] == detections.class_id

    def note_matches(self, rows: Ints, matched: Ints, time_s: float) -> None:
        if self.first_look_s is None:
            self.first_look_s = time_s
        self.records["seen_since_s"][rows[~self.in_sight[rows]]] = self.last_look_s
        self.records["seen_s"][rows] = self.last_look_s = time_s
        self.records["detection"] = PREDICTED
        self.records["detection"][rows] = matched

    def start(self, detections: Detections, chosen: Ints, time_s: float) -> None:
        """Open records for the chosen detections; the caller adds their filters."""
        records = np.zeros(len(chosen), _RECORD)
        records["detection"] = chosen
        records["seen_s"] = records["seen_since_s"] = time_s
        if detections.class_id is not None:
            records["class_id"] = detections.class_id[chosen]
        self.records = np.concatenate([self.records, records])

    def seen_for_s(self) -> Floats:
        """How long each track has been matched without a break; those there at the start, ever."""
        since_s = self.records["seen_since_s"]
        unbroken_s = self.records["seen_s"] - since_s + ROUNDING_S
        return np.where(since_s == self.first_look_s, np.inf, unbroken_s)

    def report(self, rows: Bools, xyxy_px: Floats, looked: bool) -> Tracks:
        rows = rows & self.in_sight & (xyxy_px[:, 2:] > xyxy_px[:, :2]).all(axis=1)
        track_id = self.records["track_id"]
        for row in np.flatnonzero(rows & (track_id == 0)):
            self._ids_given = track_id[row] = self._ids_given + 1
        detection = self.records["detection"][rows] if looked else np.full(rows.sum(), PREDICTED)
        return Tracks(track_id[rows], xyxy_px[rows], detection)
