"""Places in a picture where the puck may be."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from pydantic import PositiveInt

from rinktrack.core.arrays import Floats, Image
from rinktrack.cv.architecture import HeatmapArchitecture
from rinktrack.cv.heatmaps import centroids, chances
from rinktrack.cv.models import Model, Runner

MAX_CANDIDATES = 10
_MIN_LOGIT = -2.2


class PuckArchitecture(HeatmapArchitecture):
    kind = "puck"
    runs_in_int8 = True
    levels = (1, 2, 3)
    maps = 1

    channels: PositiveInt = 24
    input_area_px: PositiveInt = 1280 * 720


class PuckFinder(Runner):
    def __init__(
        self, model: str | Path = "default", aspect: float = 16 / 9, device: str = "auto"
    ) -> None:
        super().__init__(Model(model, PuckArchitecture), aspect, device)

    def __call__(self, images: Sequence[Image]) -> list[Floats]:
        return list(map(puck_candidates, self.cells(images)))


def puck_candidates(logits: Floats) -> Floats:
    """Return (N, 3) rows of x and y, as shares of the picture, and score; the best first."""
    heat = np.ascontiguousarray(logits[..., 0])
    row, column = np.nonzero((heat > _MIN_LOGIT) & (heat == cv2.dilate(heat, np.ones((5, 5)))))
    best = np.argsort(-heat[row, column], kind="stable")[:MAX_CANDIDATES]
    row, column = row[best], column[best]
    shares = centroids(logits, row, column, np.zeros_like(row))
    return np.column_stack([shares, chances(heat[row, column])])
