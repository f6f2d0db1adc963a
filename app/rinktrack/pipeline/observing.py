"""From frames to observations. This is the only stage of the analysis that touches pixels."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np

from rinktrack.core.arrays import Floats
from rinktrack.core.detections import Detections
from rinktrack.core.threads import batched, map_ahead, usable_cores
from rinktrack.cv.camera import CameraStep, CameraWatcher, Sketch, make_sketch, sketch_size
from rinktrack.cv.images import resize
from rinktrack.cv.mapping.line_finder import LineFinder
from rinktrack.cv.puck.finder import PuckFinder
from rinktrack.cv.video import Frame, Source
from rinktrack.pipeline.given import Given
from rinktrack.pipeline.people_finder import Found, PeopleFinder
from rinktrack.pipeline.settings import RunSettings
from rinktrack.trackers import Observation


@dataclass(frozen=True)
class Sighting:
    frame: int
    scene: int  # from 1
    starts_piece: bool
    observation: Observation
    line_points: Floats | None  # on key frames
    puck_candidates: Floats | None  # (N, 3): pixel and score


@dataclass
class _Measured:
    frame: Frame
    found: Found | None  # None if nobody looked
    sketch: Sketch | None
    line_points: Floats | None = None
    puck_candidates: Floats | None = None


class Observer:
    """Decodes in the caller's thread while workers scale, detect and measure the frames ahead."""

    def __init__(self, source: Source, settings: RunSettings, given: Given) -> None:
        self._source, self._settings, self._given = source, settings, given
        self._frames_per_piece = max(round(settings.piece_s * source.fps), 1)
        self._sketch_size = sketch_size(source.size)
        self._size = self._sketch_size[0] * 2, self._sketch_size[1] * 2
        self._people = PeopleFinder(source, settings, given.detections)
        if self._people.detector:
            self._size = self._people.detector.input_size
        self._frames_per_key = max(round(source.fps / settings.rink.key_frames_hz), 1)
        self.line_finder = self.puck_finder = None
        if settings.hockey and source.has_pictures and not settings.players_only:
            self.puck_finder = PuckFinder(settings.puck.model, source.aspect, settings.device)
            if not given.views:
                self.line_finder = LineFinder(settings.rink.model, source.aspect, settings.device)

    @property
    def runners(self) -> dict[str, Any]:
        """The networks in use, each with a `digest` and a `device`."""
        people = self._people
        every: dict[str, Any] = {"detector": people.detector}
        every |= {"reid": people.embedder, "jersey": people.reader}
        every |= {"rink": self.line_finder, "puck": self.puck_finder}
        return {name: runner for name, runner in every.items() if runner}

    def watch(self, frames: Iterable[Frame]) -> Iterator[Sighting]:
        camera, scene = CameraWatcher(self._source.size), 0
        for measured in self._measure_all(frames):
            frame, (detections, regressor) = measured.frame, measured.found or (None, None)
            step = CameraStep(None)
            if measured.sketch is not None:
                step = camera.step(measured.sketch, frame.time_s, _surely_people(detections))
            if self._given.camera_motion is not None:
                step = replace(step, motion=self._given.camera_motion.get(frame.number))
            new_scene = step.is_cut or scene == 0
            scene += new_scene
            if new_scene and detections is None:
                detections, regressor = self._people.find([frame], [frame.image(self._size)])[0]
            motion = None if new_scene else step.motion
            observation = Observation(frame.time_s, detections, motion, regressor)
            starts_piece = new_scene or self._is_on_grid(frame)
            on_rink = measured.line_points, measured.puck_candidates
            yield Sighting(frame.number, scene, starts_piece, observation, *on_rink)

    def _is_on_grid(self, frame: Frame) -> bool:
        return (frame.number - 1) % self._frames_per_piece == 0

    def _measure_all(self, frames: Iterable[Frame]) -> Iterator[_Measured]:
        pacer = self._people.detector or self.puck_finder
        size, workers = (pacer.batch_size, pacer.workers) if pacer else (4, usable_cores())
        batches = batched(self._choose(frames), size)
        if self._source.has_pictures:
            results = map_ahead(self._measure, batches, workers, ahead=workers + max(8 // size, 1))
        else:
            results = map(self._measure, batches)
        for batch in results:
            yield from batch

    def _choose(self, frames: Iterable[Frame]) -> Iterator[tuple[Frame, bool]]:
        """Say of each frame whether the detector looks at it."""
        min_gap_s = 0.8 / self._settings.max_detection_hz if self._given.detections is None else 0
        looked_s = -np.inf
        for frame in frames:
            look = frame.time_s - looked_s >= min_gap_s or self._is_on_grid(frame)
            looked_s = frame.time_s if look else looked_s
            yield frame, look

    def _measure(self, batch: list[tuple[Frame, bool]]) -> list[_Measured]:
        if not self._source.has_pictures:
            return [_Measured(f, (self._people.given_on(f), None), None) for f, _ in batch]
        images = [frame.image(self._size) for frame, _ in batch]
        looked = [look for _, look in batch]
        frames = [frame for frame, look in batch if look]
        found = iter(self._people.find(frames, list(compress(images, looked))))
        sketches = (make_sketch(resize(image, self._sketch_size)) for image in images)
        return self._with_rink_and_puck(
            [
                _Measured(frame, next(found) if look else None, sketch)
                for (frame, look), sketch in zip(batch, sketches, strict=True)
            ]
        )

    def _with_rink_and_puck(self, batch: list[_Measured]) -> list[_Measured]:
        if finder := self.line_finder:
            keys = [m for m in batch if (m.frame.number - 1) % self._frames_per_key == 0]
            found = finder([key.frame.image(finder.input_size) for key in keys])
            for measured, points in zip(keys, found, strict=True):
                measured.line_points = points
        if seeker := self.puck_finder:
            looked = [measured for measured in batch if measured.found and measured.found[0]]
            found = seeker([measured.frame.image(seeker.input_size) for measured in looked])
            for measured, candidates in zip(looked, found, strict=True):
                measured.puck_candidates = candidates * [*self._source.size, 1]
        return batch


def _surely_people(detections: Detections | None) -> Floats | None:
    return None if detections is None else detections.xyxy_px[detections.score > 0.5]
