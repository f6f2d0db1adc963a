"""The default detector: people, their roles and their embeddings from pictures."""

from collections.abc import Sequence
from pathlib import Path

from rinktrack.core.arrays import Image
from rinktrack.core.detections import Detections
from rinktrack.cv.detection.decoding import decode_cells
from rinktrack.cv.detection.layout import DetectorArchitecture
from rinktrack.cv.models import Model, Runner


class Detector(Runner):
    def __init__(
        self,
        model: str | Path = "default",
        aspect: float = 16 / 9,
        device: str = "auto",
        min_score: float = 0.2,
    ) -> None:
        super().__init__(Model(model, DetectorArchitecture), aspect, device)
        self._min_score = min_score

    def __call__(self, images: Sequence[Image]) -> list[Detections]:
        """Take (height, width, 3) uint8 BGR pictures; return boxes in each one's own pixels."""
        width, height = self.input_size
        return [
            decode_cells(cells, self._min_score).scaled(image.shape[1] / width, len(image) / height)
            for image, cells in zip(images, self.cells(images), strict=True)
        ]
