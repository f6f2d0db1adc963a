"""The people of a frame: their boxes, kits, embeddings and numbers."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from rinktrack.core.arrays import Floats, Image
from rinktrack.core.detections import Detections, Regressor
from rinktrack.cv.crops.jersey import NumberReader, worth_reading
from rinktrack.cv.crops.reid import Embedder
from rinktrack.cv.kits import measure_kits
from rinktrack.cv.video import Frame, Source
from rinktrack.pipeline.detectors import open_detector
from rinktrack.pipeline.pairing import pair
from rinktrack.pipeline.settings import RunSettings

Found = tuple[Detections, Regressor | None]
_READING_HEIGHT_PX = 720  # taller pictures are shrunk to this


class PeopleFinder:
    """Boxes are in the source's pixels, whatever the size of the pictures."""

    def __init__(
        self, source: Source, settings: RunSettings, given: dict[int, Detections] | None
    ) -> None:
        self._source, self._settings, self._given = source, settings, given
        pairing = pair(settings, source, boxes_given=given is not None)
        min_score = min(max(settings.frame_tracker.min_score, 0.01), 0.99)
        self.detector = None
        if pairing.detector:
            self.detector = open_detector(pairing.detector, source, settings.device, min_score)
        self.embedder = Embedder(pairing.reid, settings.device) if pairing.reid else None
        self.reader = None
        if settings.hockey and source.has_pictures and not settings.players_only and READY:
            self.reader = NumberReader(settings.jersey.model, settings.device)
        self._frames_per_reading = max(round(source.fps / settings.jersey.readings_hz), 1)

    def given_on(self, frame: Frame) -> Detections:
        return (self._given or {}).get(frame.number) or Detections.empty()

    def find(self, frames: Sequence[Frame], images: Sequence[Image]) -> list[Found]:
        results: list[Found] = []
        for frame, image, (found, regressor) in zip(
            frames, images, self._detect(images), strict=True
        ):
            to_source = np.divide(self._source.size, image.shape[1::-1])
            found = found.scaled(*to_source) if self._given is None else self.given_on(frame)
            describe = partial(self._describe, frame, image, to_source)
            if regressor is None:
                results.append((describe(found), None))
            else:
                results.append((found, partial(_regress, regressor, to_source, describe)))
        return results

    def _detect(self, images: Sequence[Image]) -> Sequence[Found]:
        if self.detector is None:
            return [(Detections.empty(), None)] * len(images)
        if self._settings.tracker == "tracktor":
            return self.detector.look(images)  # type: ignore[attr-defined]
        return [(found, None) for found in self.detector(images)]

    def _describe(
        self, frame: Frame, image: Image, to_source: Floats, found: Detections
    ) -> Detections:
        in_image_px = found.xyxy_px / np.tile(to_source, 2)
        return replace(
            found,
            kit=measure_kits(image, in_image_px) if self._settings.hockey else None,
            embedding=self.embedder(image, in_image_px) if self.embedder else found.embedding,
            reading=self._read(frame, found, self.reader) if self.reader else None,
        )

    def _read(self, frame: Frame, found: Detections, reader: NumberReader) -> Floats:
        reading = np.zeros((len(found), 2))
        if (frame.number - 1) % self._frames_per_reading == 0:
            height = min(self._source.size[1], _READING_HEIGHT_PX)
            size = round(height * self._source.aspect), height
            found = found.scaled(*np.divide(size, self._source.size))
            if (rows := worth_reading(found, size)).any():
                reading[rows] = reader(frame.image(size), found.xyxy_px[rows])
        return reading


def _regress(
    regressor: Regressor, to_source: Floats, describe: partial[Detections], xyxy_px: Floats
) -> Detections:
    return describe(regressor(xyxy_px / np.tile(to_source, 2)).scaled(*to_source))


from rinktrack.cv.models import SHIPPED_MODELS  # noqa: E402

READY = (SHIPPED_MODELS / "jersey").exists()
