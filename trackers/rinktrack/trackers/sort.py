"""SORT (Bewley et al. 2016): a Kalman filter on centre, area and aspect, matched by overlap.

The noise and thresholds are the published ones. It departs in counting seconds where the paper
counts frames; at 30 frames/s the two are the same. In the first three frames, only
tracks that were there from the first are reported unconfirmed.
"""

import numpy as np
from pydantic import NonNegativeFloat

from rinktrack.core.arrays import Floats
from rinktrack.core.compiled import compiled
from rinktrack.core.detections import Detections
from rinktrack.core.matching import match
from rinktrack.core.settings import Settings, Share
from rinktrack.trackers.base import Observation, Tracks
from rinktrack.trackers.live_tracks import LiveTracks
from rinktrack.trackers.overlaps import overlaps

_STEPS_PER_S = 30
# Rows: x, y, area and aspect. Columns: position and velocity. The aspect has no velocity.
_START_VARIANCE = np.array([[10, 1e4], [10, 1e4], [10, 1e4], [10, 0]])
_STEP_VARIANCE = np.array([[1, 1e-2], [1, 1e-2], [1, 1e-4], [1, 0]])[..., None] * np.eye(2)
_MEASUREMENT_VARIANCE = np.array([1.0, 1, 10, 10])


class SortSettings(Settings):
    min_score: Share = 0.5  # the paper passes on detections above 50%
    min_iou: Share = 0.3
    confirm_after_s: NonNegativeFloat = 0.1  # three matches in a row
    drop_after_s: NonNegativeFloat = 0.09  # one missed frame


class SortTracker:
    def __init__(self, settings: SortSettings | None = None) -> None:
        self.settings = settings or SortSettings()
        self._live = LiveTracks()

    def reset(self) -> None:
        self._live.clear()

    def update(self, observation: Observation) -> Tracks:
        live, settings = self._live, self.settings
        steps = live.advance(observation.time_s) * _STEPS_PER_S
        live.keep(live.remembered(observation.time_s, settings.drop_after_s))
        area, growth = live.filters.mean[:, 2].T
        growth[area + growth * steps <= 0] = 0
        live.filters.predict(steps, steps * _STEP_VARIANCE)
        if observation.detections is not None:
            self._associate(observation.detections, observation.time_s)
        confirmed = live.seen_for_s() >= settings.confirm_after_s
        looked = observation.detections is not None
        return live.report(confirmed, _to_boxes(live.filters.mean), looked)

    def _associate(self, detections: Detections, time_s: float) -> None:
        live = self._live
        usable = detections.score >= self.settings.min_score
        xyxy_px = np.array(detections.xyxy_px, float, order="C")
        overlap, _ = overlaps(_to_boxes(live.filters.mean), xyxy_px)
        overlap *= live.same_class(detections) & usable
        rows, matched = match(1 - overlap, max_cost=1)
        close = overlap[rows, matched] >= self.settings.min_iou
        rows, matched = rows[close], matched[close]
        measured = _to_measurements(xyxy_px)
        live.filters.update(rows, measured.take(matched, axis=0), _MEASUREMENT_VARIANCE)
        live.note_matches(rows, matched, time_s)
        usable[matched] = False
        if np.count_nonzero(usable):
            live.start(detections, np.flatnonzero(usable), time_s)
            live.filters.add(measured[usable], _START_VARIANCE)


@compiled
def _to_measurements(xyxy_px: Floats) -> Floats:
    measured = np.empty((len(xyxy_px), 4))
    for row in range(len(xyxy_px)):
        x1, y1, x2, y2 = xyxy_px[row]
        measured[row, 0], measured[row, 1] = (x1 + x2) / 2, (y1 + y2) / 2
        measured[row, 2], measured[row, 3] = (x2 - x1) * (y2 - y1), (x2 - x1) / (y2 - y1)
    return measured


@compiled
def _to_boxes(mean: Floats) -> Floats:
    xyxy_px = np.empty((len(mean), 4))
    for row in range(len(mean)):
        x, y, area, aspect = mean[row, :, 0]
        width = np.sqrt(max(area, 1e-9) * max(aspect, 1e-9))
        height = max(area, 1e-9) / width
        xyxy_px[row, 0], xyxy_px[row, 1] = x - width / 2, y - height / 2
        xyxy_px[row, 2], xyxy_px[row, 3] = x + width / 2, y + height / 2
    return xyxy_px
