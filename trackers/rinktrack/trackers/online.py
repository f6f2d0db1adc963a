"""Our frame-by-frame tracker: camera-compensated, with appearance and low-scoring boxes.

Confident boxes are matched first and the rest afterwards, as in ByteTrack (Zhang et al. 2022).
The cost adds up overlap, the filter's surprise, and differences in embedding and kit. Noise is in
box heights and seconds, so neither zoom nor frame rate changes its meaning.
"""

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat

from rinktrack.core import boxes
from rinktrack.core.arrays import Bools, Floats, Ints
from rinktrack.core.camera_motion import zoom_of
from rinktrack.core.detections import Detections
from rinktrack.core.matching import match
from rinktrack.core.settings import Settings, Share
from rinktrack.trackers.base import Observation, Tracks
from rinktrack.trackers.kalman import white_noise
from rinktrack.trackers.live_tracks import LiveTracks
from rinktrack.trackers.looks import Looks

_SIZE_MEMORY_S = 0.15  # a stride widens a box only for a moment
_LOOKS_MEMORY_S = 0.4
_MAX_SURPRISE = 25.0  # squared standard deviations between a predicted and a measured centre
_DUPLICATE_IOU = 0.45


class OnlineSettings(Settings):
    min_score: Share = 0.25  # boxes from here up can continue a track
    confident_score: Share = 0.45  # from here up they are matched first, also to lost tracks
    start_score: Share = 0.55  # from here up they can start one
    confirm_after_s: NonNegativeFloat = 0.06
    drop_after_s: NonNegativeFloat = 1.0
    box_noise: PositiveFloat = 0.04  # of a detection, in box heights
    acceleration: PositiveFloat = 2.0  # how far the velocity drifts in a second, in heights/s
    start_speed: PositiveFloat = 2.5  # the spread of a new track's velocity, in heights/s
    max_cost: PositiveFloat = 1.6
    max_weak_cost: PositiveFloat = 0.9  # for a box below `confident_score`
    surprise_weight: NonNegativeFloat = 0.012
    embedding_weight: NonNegativeFloat = 1.2
    kit_weight: NonNegativeFloat = 2.5


class OnlineTracker:
    """With `report_all`, tracks are reported before they are confirmed, for `offline` to judge."""

    def __init__(self, settings: OnlineSettings | None = None, report_all: bool = False) -> None:
        self.settings = settings or OnlineSettings()
        self._report_all = report_all
        self._live = LiveTracks()
        self.reset()

    def reset(self) -> None:
        self._live.clear()
        self._embeddings, self._kits = Looks(), Looks()

    def update(self, observation: Observation) -> Tracks:
        live, settings = self._live, self.settings
        dt_s = live.advance(observation.time_s)
        remembered = live.remembered(observation.time_s, settings.drop_after_s)
        self._keep(remembered & (live.records["confirmed"] | live.in_sight))
        self._predict(dt_s, observation.camera_motion)
        if observation.detections is not None:
            self._associate(observation.detections, observation.time_s)
            live.records["confirmed"] |= live.seen_for_s() >= settings.confirm_after_s
        reported = live.records["confirmed"] | self._report_all
        looked = observation.detections is not None
        return live.report(reported, boxes.from_centre_size(live.filters.position), looked)

    def _keep(self, rows: Bools) -> None:
        if not rows.all():
            for part in (self._live, self._embeddings, self._kits):
                part.keep(rows)

    def _predict(self, dt_s: float, camera_motion: Floats | None) -> None:
        filters = self._live.filters
        filters.mean[:, 2:, 1] *= np.exp(-dt_s / _SIZE_MEMORY_S)
        density = np.square(
            self.settings.acceleration * filters.position[:, 3:] * [1, 0.6, 0.7, 0.4]
        )
        filters.predict(dt_s, density[..., None, None] * white_noise(dt_s))
        if camera_motion is not None:
            zoom = zoom_of(camera_motion)
            filters.mean[:, :2] = camera_motion[:, :2] @ filters.mean[:, :2]
            filters.mean[:, :2, 0] += camera_motion[:, 2]
            filters.mean[:, 2:] *= zoom
            filters.covariance *= zoom**2
        np.maximum(filters.position[:, 2:], 1, out=filters.position[:, 2:])

    def _associate(self, detections: Detections, time_s: float) -> None:
        live, settings = self._live, self.settings
        measured = boxes.to_centre_size(detections.xyxy_px)
        confident = detections.score >= settings.confident_score
        weak = (detections.score >= settings.min_score) & ~confident
        clearness = boxes.clear_shares(detections.xyxy_px, confident)
        variance = np.square(settings.box_noise * measured[:, 3:] * (2 - clearness[:, None]))
        cost = self._costs(detections, measured, variance, clearness)
        rows, matched = self._match_in_stages(cost, confident, weak)
        live.filters.update(rows, measured[matched], variance[matched] * [1, 1, 4, 2])
        since_look_s = max(time_s - live.last_look_s, 1e-3)
        live.note_matches(rows, matched, time_s)

        fresh = detections.score >= settings.start_score
        fresh[matched] = False
        if fresh.any():
            overlap = boxes.iou_matrix(detections.xyxy_px[matched], detections.xyxy_px)
            fresh &= ~((overlap > _DUPLICATE_IOU) & live.same_class(detections)[rows]).any(axis=0)
            rows = np.r_[rows, len(live) + np.arange(fresh.sum())]
            matched = np.r_[matched, np.flatnonzero(fresh)]
            live.start(detections, np.flatnonzero(fresh), time_s)
            speed = settings.start_speed * measured[fresh, 3:] * [1, 0.5, 0.1, 0.1]
            spread = np.broadcast_arrays(variance[fresh] * 2, np.square(speed))
            live.filters.add(measured[fresh], np.stack(spread, axis=-1))
            for looks in (self._embeddings, self._kits):
                looks.add_rows(int(fresh.sum()))

        weight = -np.expm1(-since_look_s / _LOOKS_MEMORY_S) * clearness[matched] ** 2
        for looks, vectors, _ in self._cues(detections):
            looks.learn(rows, vectors[matched], weight)

    def _cues(self, detections: Detections) -> list[tuple[Looks, Floats, float]]:
        cues = []
        if detections.embedding is not None:
            cues.append((self._embeddings, detections.embedding, self.settings.embedding_weight))
        if detections.kit is not None:
            cues.append((self._kits, np.sqrt(detections.kit), self.settings.kit_weight))
        return cues

    def _costs(
        self, detections: Detections, measured: Floats, variance: Floats, clearness: Floats
    ) -> Floats:
        filters = self._live.filters
        overlap = boxes.iou_matrix(boxes.from_centre_size(filters.position), detections.xyxy_px)
        miss = filters.position[:, None, :2] - measured[:, :2]
        surprise = (miss**2 / (filters.position_variance[:, None, :2] + variance)).sum(axis=2)
        cost = 1 - overlap + self.settings.surprise_weight * np.minimum(surprise, _MAX_SURPRISE)
        for looks, vectors, weight in self._cues(detections):
            cost += weight * looks.distances(vectors) * (1 + clearness) / 2
        reachable = (surprise < _MAX_SURPRISE) | (overlap > 0.3)
        return np.where(reachable & self._live.same_class(detections), cost, np.inf)

    def _match_in_stages(self, cost: Floats, confident: Bools, weak: Bools) -> tuple[Ints, Ints]:
        confirmed, settings = self._live.records["confirmed"], self.settings
        detection_of = np.full(len(cost), -1)
        free = np.ones(len(confident), bool)
        for tracks, candidates, max_cost in (
            (confirmed, confident, settings.max_cost),
            (~confirmed, confident, settings.max_cost),
            (confirmed, weak, settings.max_weak_cost),
        ):
            rows = np.flatnonzero(tracks & (detection_of < 0))
            columns = np.flatnonzero(candidates & free)
            chosen_rows, chosen_columns = match(cost[rows][:, columns], max_cost)
            detection_of[rows[chosen_rows]] = columns[chosen_columns]
            free[columns[chosen_columns]] = False
        rows = np.flatnonzero(detection_of >= 0)
        return rows, detection_of[rows]
