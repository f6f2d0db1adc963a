"""The bookkeeping that the frame-by-frame trackers share."""

import numpy as np

from rinktrack.core.arrays import Bools, Floats, Ints
from rinktrack.core.compiled import compiled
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
        ("hidden", bool),  # behind somebody else, when a look last missed it
    ],
    align=True,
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
        if np.count_nonzero(rows) < len(rows):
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

    def report(self, marked: Bools, xyxy_px: Floats, looked: bool) -> Tracks:
        """Report the marked tracks that the last look saw, giving ids to those that have none."""
        records = self.records
        rows = _seen_and_sound(marked, records["detection"], np.ascontiguousarray(xyxy_px, float))
        return self.report_rows(rows, xyxy_px, looked)

    def report_rows(self, rows: Ints, xyxy_px: Floats, looked: bool) -> Tracks:
        """Report exactly these tracks, in sight or not."""
        track_id = self.records["track_id"][rows]
        if new := len(rows) - int(np.count_nonzero(track_id)):
            track_id[track_id == 0] = self._ids_given + 1 + np.arange(new)
            self.records["track_id"][rows] = track_id
            self._ids_given += new
        detection = self.records["detection"][rows] if looked else np.full(len(rows), PREDICTED)
        return Tracks(track_id, xyxy_px.take(rows, axis=0), detection)


@compiled
def _seen_and_sound(marked: Bools, detection: Ints, xyxy_px: Floats) -> Ints:
    rows, count = np.empty(len(marked), np.int64), 0
    for row in range(len(marked)):
        x1, y1, x2, y2 = xyxy_px[row]
        if marked[row] and detection[row] != PREDICTED and x2 > x1 and y2 > y1:
            rows[count] = row
            count += 1
    return rows[:count]
