"""The people of a frame: their boxes, kits, embeddings and numbers."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from rinktrack.core.arrays import Floats, Image
from rinktrack.core.detections import Detections, Regressor
from rinktrack.cv.crops.jersey import NumberReader, torso_crop, worth_reading
from rinktrack.cv.crops.reid import Embedder
from rinktrack.cv.kits import measure_kits
from rinktrack.cv.video import Frame, Source
from rinktrack.pipeline.detectors import open_detector
from rinktrack.pipeline.networks import Networks
from rinktrack.pipeline.pace import is_due
from rinktrack.pipeline.settings import RunSettings

Found = tuple[Detections, Regressor | None]
_READING_HEIGHT_PX = 720  # taller pictures are shrunk to this


class PeopleFinder:
    """Boxes are in the source's pixels, whatever the size of the pictures."""

    def __init__(
        self,
        source: Source,
        settings: RunSettings,
        chosen: Networks,
        given: dict[int, Detections] | None,
        frames_per_reading: int,
    ) -> None:
        self._source, self._settings, self._given = source, settings, given
        self._frames_per_reading, device = frames_per_reading, settings.device
        min_score = min(max(settings.frame_tracker.min_score, 0.01), 0.99)
        self.detector = None
        if chosen.detector:
            self.detector = open_detector(chosen.detector, source, device, min_score)
        self._embedder = Embedder(chosen.reid, device) if chosen.reid else None
        self._reader = NumberReader(chosen.jersey, device) if chosen.jersey else None

    def given_on(self, frame: Frame) -> Detections:
        return (self._given or {}).get(frame.number) or Detections.empty()

    def find(self, frames: Sequence[Frame], images: Sequence[Image]) -> list[Found]:
        if not frames:
            return []
        to_source = np.divide(self._source.size, images[0].shape[1::-1])
        if self.detector and self._settings.tracker == "tracktor":
            looked = self.detector.look(images)  # type: ignore[attr-defined]
            return [
                (
                    self._placed(frame, found, to_source),
                    partial(self._regress, regressor, frame, image, to_source),
                )
                for frame, image, (found, regressor) in zip(frames, images, looked, strict=True)
            ]
        detected = self.detector(images) if self.detector else [Detections.empty()] * len(frames)
        placed = list(
            map(partial(self._placed, to_source=to_source), frames, detected, strict=True)
        )
        return [(found, None) for found in self._describe(frames, images, to_source, placed)]

    def _placed(self, frame: Frame, found: Detections, to_source: Floats) -> Detections:
        return found.scaled(*to_source) if self._given is None else self.given_on(frame)

    def _regress(
        self, regressor: Regressor, frame: Frame, image: Image, to_source: Floats, xyxy_px: Floats
    ) -> Detections:
        moved = regressor(xyxy_px / np.tile(to_source, 2)).scaled(*to_source)
        return self._describe([frame], [image], to_source, [moved])[0]

    def _describe(
        self,
        frames: Sequence[Frame],
        images: Sequence[Image],
        to_source: Floats,
        people: list[Detections],
    ) -> list[Detections]:
        described = []
        for image, found, reading in zip(images, people, self._read(frames, people), strict=True):
            in_image_px = found.xyxy_px / np.tile(to_source, 2)
            kit = measure_kits(image, in_image_px) if self._settings.hockey else None
            embedding = self._embedder(image, in_image_px) if self._embedder else found.embedding
            described.append(replace(found, kit=kit, embedding=embedding, reading=reading))
        return described

    def _read(self, frames: Sequence[Frame], people: list[Detections]) -> Sequence[Floats | None]:
        """All the frames' crops go to the reader at once, which a GPU needs."""
        if self._reader is None:
            return [None] * len(frames)
        height = min(self._source.size[1], _READING_HEIGHT_PX)
        size = round(height * self._source.aspect), height
        starts, rows, crops = np.cumsum([0, *map(len, people)]), [], []
        for frame, found, start in zip(frames, people, starts, strict=False):
            if is_due(frame.number, self._frames_per_reading):
                found = found.scaled(*np.divide(size, self._source.size))
                if len(worth := np.flatnonzero(worth_reading(found, size))):
                    image = frame.image(size)
                    crops += [torso_crop(image, box) for box in found.xyxy_px[worth]]
                    rows += list(start + worth)
        readings = np.zeros((starts[-1], 2))
        readings[rows] = self._reader(crops)
        return np.split(readings, starts[1:-1])
