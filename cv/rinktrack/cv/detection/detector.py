"""The default detector: people, their roles and their embeddings from pictures."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from rinktrack.core.arrays import Image
from rinktrack.core.detections import Detections
from rinktrack.cv.detection.decoding import decode_cells
from rinktrack.cv.detection.models import open_model
from rinktrack.cv.images import resize
from rinktrack.learning.devices import choose_device
from rinktrack.learning.runtime import load_runtime

if TYPE_CHECKING:
    from torch import nn


class Detector:
    """Finds the people on the ice in pictures whose width over height is about `aspect`."""

    def __init__(
        self,
        model: str | Path = "default",
        aspect: float = 16 / 9,
        device: str = "auto",
        min_score: float = 0.2,
    ) -> None:
        weights, architecture = open_model(model)

        def build() -> "nn.Module":
            from rinktrack.cv.detection.network import CentrePointNetwork

            return weights.load_into(CentrePointNetwork(architecture))

        self.digest, self.device = weights.digest, choose_device(device)
        self.input_size = architecture.input_size(aspect)
        self.runtime = load_runtime(build, weights.digest, self.input_size, self.device)
        self._min_score = min_score

    def __call__(self, images: Sequence[Image]) -> list[Detections]:
        """Take (height, width, 3) uint8 BGR pictures; return boxes in each one's own pixels."""
        width, height = self.input_size
        found = []
        for first in range(0, len(images), self.runtime.batch_size):
            batch = images[first : first + self.runtime.batch_size]
            grids = self.runtime.run(np.stack([resize(image, self.input_size) for image in batch]))
            for image, cells in zip(batch, grids, strict=True):
                people = decode_cells(cells, self._min_score)
                found.append(people.scaled(image.shape[1] / width, image.shape[0] / height))
        return found
