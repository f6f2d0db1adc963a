"""What Deep SORT and FairMOT share: the filter, and the births and deaths of tracks."""

from abc import ABC, abstractmethod

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat

from rinktrack.core import boxes
from rinktrack.core.arrays import Bools, Floats, Ints
from rinktrack.core.detections import Detections
from rinktrack.core.settings import Settings, Share
from rinktrack.trackers import aspect_filter
from rinktrack.trackers.base import Observation, Tracks
from rinktrack.trackers.live_tracks import LiveTracks
from rinktrack.trackers.stages import Stages


class AppearanceSettings(Settings):
    min_score: Share
    confirm_after_s: NonNegativeFloat
    drop_after_s: NonNegativeFloat = 1.0  # 30 frames in both papers
    max_distance: NonNegativeFloat  # between embeddings, by cosine
    gate: PositiveFloat = aspect_filter.GATE  # the greatest squared Mahalanobis distance


class AppearanceTracker[SettingsT: AppearanceSettings](ABC):
    def __init__(self, settings: SettingsT) -> None:
        self.settings = settings
        self._live = LiveTracks()
        self._looks: list[Floats] = []  # for each track, the (K, D) embeddings to compare with

    def reset(self) -> None:
        self._live.clear()
        self._looks.clear()

    def update(self, observation: Observation) -> Tracks:
        live, detections = self._live, observation.detections
        dt_s = live.advance(observation.time_s)
        kept = live.remembered(observation.time_s, self.settings.drop_after_s)
        kept &= live.records["confirmed"] | live.in_sight
        live.keep(kept)
        self._looks = [self._looks[row] for row in np.flatnonzero(kept)]
        self._predict(dt_s)
        if detections is not None:
            self._associate(detections, observation.time_s)
            live.records["confirmed"] |= live.seen_for_s() >= self.settings.confirm_after_s
        xyxy_px = aspect_filter.predicted_boxes(live.filters)
        return live.report(live.records["confirmed"], xyxy_px, looked=detections is not None)

    def _predict(self, dt_s: float) -> None:
        aspect_filter.predict(self._live.filters, dt_s)

    def _associate(self, detections: Detections, time_s: float) -> None:
        live, embedding = self._live, detections.embeddings()
        stages = Stages(len(live), detections.score >= self.settings.min_score)
        if len(live) and len(detections):
            barred = np.where(live.same_class(detections), 0, np.inf)
            unlike = np.array([1 - (looks @ embedding.T).max(axis=0) for looks in self._looks])
            surprise = aspect_filter.mahalanobis(live.filters, detections.xyxy_px)
            unlike[surprise > self.settings.gate] = np.inf
            predicted = aspect_filter.predicted_boxes(live.filters)
            apart = 1 - boxes.iou_matrix(predicted, detections.xyxy_px)
            self._match(stages, unlike + barred, surprise, apart + barred)
        rows, matched = stages.pairs()
        aspect_filter.correct(live.filters, rows, detections.xyxy_px[matched])
        live.note_matches(rows, matched, time_s)
        for row, look in zip(rows, embedding[matched], strict=True):
            self._looks[row] = self._remember(self._looks[row], look)
        fresh: Ints = np.flatnonzero(stages.free)
        if len(fresh):
            live.start(detections, fresh, time_s)
            aspect_filter.start(live.filters, detections.xyxy_px[fresh])
            self._looks += list(embedding[fresh, None])

    @property
    def _confirmed(self) -> Bools:
        return self._live.records["confirmed"]

    @abstractmethod
    def _match(self, stages: Stages, unlike: Floats, surprise: Floats, apart: Floats) -> None:
        """Take gated cosine, squared Mahalanobis and overlap distances of (tracks, boxes)."""

    @abstractmethod
    def _remember(self, looks: Floats, look: Floats) -> Floats:
        """Return a track's (K, D) embeddings after it has matched this one."""
