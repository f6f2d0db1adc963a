"""Tracktor++ (Bergmann et al. 2019): the detector's second stage is the tracker.

Faster R-CNN's regression head carries each box into the next frame, and its classifier ends the
tracks that hold nobody. Detections only start tracks, or revive lost ones that look alike.

It departs from the paper in taking the camera's motion from tracked corners rather than ECC, in
comparing embeddings by cosine, and in counting seconds.
"""

from collections import deque
from dataclasses import dataclass, field

import numpy as np
from pydantic import NonNegativeFloat

from rinktrack.core import boxes
from rinktrack.core.arrays import Bools, Floats
from rinktrack.core.detections import Detections, Regressor
from rinktrack.core.errors import InputError
from rinktrack.core.matching import match
from rinktrack.core.settings import Settings, Share
from rinktrack.trackers.base import PREDICTED, Observation, Tracks
from rinktrack.trackers.looks import unit

_LOOKS_KEPT = 10
_VELOCITY_MEMORY_S = 0.15


class TracktorSettings(Settings):
    min_score: Share = 0.5  # sigma_active: a track ends below it
    start_score: Share = 0.8
    max_track_iou: Share = 0.6  # lambda_active: of two tracks that overlap more, the weaker ends
    max_start_iou: Share = 0.3  # lambda_new: a detection that overlaps a track more starts none
    drop_after_s: NonNegativeFloat = 1.0
    max_distance: NonNegativeFloat = 0.5  # between embeddings, to revive a track
    min_revival_iou: Share = 0.05


@dataclass(eq=False)
class _Track:
    track_id: int
    xyxy_px: Floats
    seen_s: float
    velocity_pxps: Floats = field(default_factory=lambda: np.zeros(2))
    looks: deque[Floats] = field(default_factory=lambda: deque(maxlen=_LOOKS_KEPT))

    def move(self, dt_s: float, camera_motion: Floats | None) -> None:
        corners = self.xyxy_px.reshape(2, 2) + self.velocity_pxps * dt_s
        if camera_motion is not None:
            corners = corners @ camera_motion[:, :2].T + camera_motion[:, 2]
        self.xyxy_px = corners.ravel()

    def see(self, xyxy_px: Floats, look: Floats, time_s: float) -> None:
        if unseen_s := time_s - self.seen_s:
            miss_px = boxes.centres(xyxy_px) - boxes.centres(self.xyxy_px)
            self.velocity_pxps += miss_px / max(unseen_s, _VELOCITY_MEMORY_S)
        self.xyxy_px, self.seen_s = xyxy_px, time_s
        self.looks.append(look)


class Tracktor:
    def __init__(self, settings: TracktorSettings | None = None) -> None:
        self.settings = settings or TracktorSettings()
        self._ids_given = 0
        self.reset()

    def reset(self) -> None:
        self._active: list[_Track] = []
        self._lost: list[_Track] = []
        self._time_s = 0.0

    def update(self, observation: Observation) -> Tracks:
        time_s, detections = observation.time_s, observation.detections
        self._lost = [t for t in self._lost if time_s - t.seen_s <= self.settings.drop_after_s]
        for track in (*self._active, *self._lost):
            track.move(time_s - self._time_s, observation.camera_motion)
        self._time_s = time_s
        measured, rows = None, np.full(len(self._active), PREDICTED)
        if detections is not None:
            if observation.regressor is None:
                raise InputError("tracktor needs each observation's `regressor`, from Faster R-CNN")
            measured = self._follow(observation.regressor)
            if len(unclaimed := self._unclaimed(detections, observation.regressor)):
                self._revive_or_start(unclaimed)
                measured = Detections.concatenate([measured, unclaimed])
            rows = np.arange(len(measured))
        track_id = np.array([track.track_id for track in self._active], int)
        return Tracks(track_id, _boxes_of(self._active), rows, measured)

    def _follow(self, regress: Regressor) -> Detections:
        moved = regress(_boxes_of(self._active))
        alive = moved.is_sound() & (moved.score >= self.settings.min_score)
        alive = _suppress(moved, alive, self.settings.max_track_iou)
        self._lost += [self._active[row] for row in np.flatnonzero(~alive)]
        self._active, moved = [self._active[row] for row in np.flatnonzero(alive)], moved[alive]
        for track, box, look in zip(self._active, moved.xyxy_px, moved.embeddings(), strict=True):
            track.see(box, look, self._time_s)
        return moved

    def _unclaimed(self, detections: Detections, regress: Regressor) -> Detections:
        """Return the detections that no track covers, as the second stage sees them."""
        settings, taken_px = self.settings, _boxes_of(self._active)

        def is_free(found: Detections) -> Bools:
            overlap = boxes.iou_matrix(found.xyxy_px, taken_px).max(axis=1, initial=0)
            return overlap <= settings.max_start_iou

        offered = detections[is_free(detections) & (detections.score >= settings.min_score)]
        found = regress(offered.xyxy_px)
        wanted = found.is_sound() & is_free(found) & (found.score >= settings.start_score)
        return found[_suppress(found, wanted, settings.max_start_iou)]

    def _revive_or_start(self, found: Detections) -> None:
        revived: dict[int, _Track] = {}
        if self._lost:
            looks = unit(np.array([np.mean(track.looks, axis=0) for track in self._lost]))
            overlap = boxes.iou_matrix(_boxes_of(self._lost), found.xyxy_px)
            cost = 1 - looks @ found.embeddings().T
            cost[overlap < self.settings.min_revival_iou] = np.inf
            rows, columns = match(cost, self.settings.max_distance)
            revived = {column: self._lost[row] for row, column in zip(rows, columns, strict=True)}
            self._lost = [track for track in self._lost if track not in revived.values()]
        for column, (box, look) in enumerate(zip(found.xyxy_px, found.embeddings(), strict=True)):
            self._ids_given += column not in revived
            track = revived.get(column) or _Track(self._ids_given, box, self._time_s)
            track.see(box, look, self._time_s)
            self._active.append(track)


def _boxes_of(tracks: list[_Track]) -> Floats:
    return np.array([track.xyxy_px for track in tracks]).reshape(-1, 4)


def _suppress(found: Detections, wanted: Bools, max_iou: float) -> Bools:
    kept = np.zeros(len(found), bool)
    kept[np.flatnonzero(wanted)[found[wanted].strongest(max_iou)]] = True
    return kept
