"""Our frame-by-frame tracker: camera-compensated, with appearance and low-scoring boxes.

Confident boxes are matched first and the rest afterwards, as in ByteTrack (Zhang et al. 2022).
The cost adds up overlap, the filter's surprise, and differences in height, embedding and kit.
"""

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat

from rinktrack.core.arrays import Bools, Floats, Ints
from rinktrack.core.detections import Detections
from rinktrack.core.matching import match
from rinktrack.core.settings import Settings, Share
from rinktrack.trackers import box_filters
from rinktrack.trackers.base import Observation, Tracks
from rinktrack.trackers.live_tracks import LiveTracks
from rinktrack.trackers.looks import Looks
from rinktrack.trackers.online_costs import in_turns, motion_costs
from rinktrack.trackers.overlaps import overlaps

_LOOKS_MEMORY_S = 0.4
_DUPLICATE_IOU = 0.45
_HIDDEN_SHARE = 0.45


class OnlineSettings(Settings):
    min_score: Share = 0.25  # boxes from here up can continue a track
    confident_score: Share = 0.45  # from here up they are matched first, also to lost tracks
    start_score: Share = 0.55  # from here up they can start one
    confirm_after_s: NonNegativeFloat = 0.06
    drop_after_s: NonNegativeFloat = 1.0
    report_hidden_s: NonNegativeFloat = 0.3  # a track that is behind another keeps its box
    box_noise: PositiveFloat = 0.04  # of a detection, in box heights
    acceleration: PositiveFloat = 2.0  # how far the velocity drifts in a second, in heights/s
    acceleration_shares: tuple[Share, Share, Share] = (0.4, 0.7, 0.2)  # of y, width and height
    start_speed: PositiveFloat = 2.5  # the spread of a new track's velocity, in heights/s
    crowd_response_s: NonNegativeFloat = 0.07  # to a pan that nobody measured; 0 turns it off
    max_miss: PositiveFloat = 2.0  # between a predicted and a measured centre, in heights
    max_cost: PositiveFloat = 2.0
    max_weak_cost: PositiveFloat = 0.9  # for a box below `confident_score`
    surprise_weight: NonNegativeFloat = 0.03
    height_weight: NonNegativeFloat = 1.0
    embedding_weight: NonNegativeFloat = 1.2
    kit_weight: NonNegativeFloat = 2.5


class OnlineTracker:
    """With `report_all`, it reports just what was detected, confirmed or not, for `offline`."""

    def __init__(self, settings: OnlineSettings | None = None, report_all: bool = False) -> None:
        self.settings = settings or OnlineSettings()
        self._report_all = report_all
        self._drift = self.settings.acceleration * np.array([1, *self.settings.acceleration_shares])
        self._live = LiveTracks()
        self.reset()

    def reset(self) -> None:
        self._live.clear()
        self._embeddings, self._kits = Looks(), Looks()

    def update(self, observation: Observation) -> Tracks:
        live, settings, time_s = self._live, self.settings, observation.time_s
        dt_s = live.advance(time_s)
        remembered = live.remembered(time_s, settings.drop_after_s)
        self._keep(remembered & (live.records["confirmed"] | live.in_sight))
        box_filters.predict(live.filters, dt_s, self._drift, observation.camera_motion)
        looked = observation.detections is not None
        if observation.detections is not None:
            self._associate(observation.detections, time_s, observation.camera_motion is None)
            live.records["confirmed"] |= live.seen_for_s() >= settings.confirm_after_s
        shown, records = live.in_sight, live.records
        if not self._report_all:
            shown |= records["hidden"] & (records["seen_s"] >= time_s - settings.report_hidden_s)
            shown &= records["confirmed"]
        return live.report_rows(shown.nonzero()[0], box_filters.corners(live.filters.mean), looked)

    def _keep(self, rows: Bools) -> None:
        if np.count_nonzero(rows) < len(rows):
            for part in (self._live, self._embeddings, self._kits):
                part.keep(rows)

    def _associate(self, detections: Detections, time_s: float, camera_unknown: bool) -> None:
        live, settings = self._live, self.settings
        state = live.filters.mean, live.filters.covariance
        xyxy_px = np.array(detections.xyxy_px, float, order="C")
        confident = detections.score >= settings.confident_score
        among_boxes, covered = overlaps(xyxy_px, xyxy_px)
        *seen, clearness = box_filters.measure(xyxy_px, covered, confident, settings.box_noise)
        iou, behind = overlaps(box_filters.corners(live.filters.mean), xyxy_px)
        weights = settings.surprise_weight, settings.height_weight, settings.max_miss
        cost, cues = motion_costs(*state, seen[0], seen[1], iou, *weights), self._cues(detections)
        for looks, vectors, weight in cues:
            cost += weight * looks.distances(vectors) * (1 + clearness) / 2
        if detections.class_id is not None:
            cost[~live.same_class(detections)] = np.inf
        confirmed, usable = live.records["confirmed"].copy(), detections.score >= settings.min_score
        limits = settings.max_cost, settings.max_weak_cost
        rows, matched = match(in_turns(cost, confirmed, confident, usable, *limits), 0)

        measured, variance = seen[0].take(matched, axis=0), seen[1].take(matched, axis=0)
        since_look_s = max(time_s - live.last_look_s, 1e-3)
        if camera_unknown and settings.crowd_response_s:
            settled, times_s = confirmed & live.in_sight, (since_look_s, settings.crowd_response_s)
            box_filters.follow_crowd(*state, rows, measured, variance, settled, *times_s)
        live.filters.update(rows, measured, variance)
        live.note_matches(rows, matched, time_s)
        if len(rows) < len(live):
            live.records["hidden"] = (behind.take(matched, axis=1) > _HIDDEN_SHARE).any(axis=1)

        fresh = detections.score >= settings.start_score
        fresh[matched] = False
        if np.count_nonzero(fresh):
            doubles = (among_boxes[matched] > _DUPLICATE_IOU) & live.same_class(detections)[rows]
            (chosen,) = (fresh & ~doubles.any(axis=0)).nonzero()
            rows = np.concatenate([rows, len(live) + np.arange(len(chosen))])
            matched = np.concatenate([matched, chosen])
            self._start(detections, chosen, seen[0][chosen], seen[1][chosen], time_s)
        for looks, vectors, _ in cues:
            share = -np.expm1(-since_look_s / _LOOKS_MEMORY_S) * clearness[matched] ** 2
            looks.learn(rows, vectors[matched], share)

    def _start(
        self, detections: Detections, chosen: Ints, place: Floats, variance: Floats, time_s: float
    ) -> None:
        self._live.start(detections, chosen, time_s)
        speed = self.settings.start_speed * place[:, 3:] * [1, 0.5, 0.1, 0.1]
        spread = np.broadcast_arrays(2 * variance[:, :1], np.square(speed))
        self._live.filters.add(place, np.stack(spread, axis=-1))
        for looks in (self._embeddings, self._kits):
            looks.add_rows(len(chosen))

    def _cues(self, detections: Detections) -> list[tuple[Looks, Floats, float]]:
        cues = []
        if detections.embedding is not None:
            cues.append((self._embeddings, detections.embedding, self.settings.embedding_weight))
        if detections.kit is not None:
            cues.append((self._kits, np.sqrt(detections.kit), self.settings.kit_weight))
        return cues
