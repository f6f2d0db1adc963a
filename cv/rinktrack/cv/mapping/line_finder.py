"""Points on the rink's lines, from a picture."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from rinktrack.core.arrays import Floats, Image
from rinktrack.cv.architecture import HEATMAP_STRIDE_PX, HeatmapArchitecture
from rinktrack.cv.heatmaps import centroids
from rinktrack.cv.images import resize
from rinktrack.cv.mapping.landmarks import FIRST_SPOT, KINDS
from rinktrack.cv.models import Model, Runner

MAX_POINTS = 320
_MIN_LOGIT = -0.2
_BLACK = 24
_BAR_MARGIN = np.ones(17)  # pixels


class RinkArchitecture(HeatmapArchitecture):
    kind = "rink"
    levels = (1, 2, 3, 4)
    maps = len(KINDS)


class LineFinder(Runner):
    def __init__(
        self, model: str | Path = "default", aspect: float = 16 / 9, device: str = "auto"
    ) -> None:
        super().__init__(Model(model, RinkArchitecture), aspect, device, batch=4)
        self._aspect = aspect

    def __call__(self, images: Sequence[Image]) -> list[Floats]:
        every = map(_without_black_bars, self.cells(images), images, strict=True)
        return [line_points(logits, self._aspect) for logits in every]


def _without_black_bars(logits: Floats, image: Image) -> Floats:
    """Clear the cells on and beside a black frame, whose edge looks like the boards."""
    rows, columns, _ = logits.shape
    size = columns * HEATMAP_STRIDE_PX, rows * HEATMAP_STRIDE_PX
    is_lit = cv2.cvtColor(resize(image, size), cv2.COLOR_BGR2GRAY) > _BLACK
    on_row, on_column = (
        np.convolve(is_lit.mean(axis) < 0.02, _BAR_MARGIN, "same")[::HEATMAP_STRIDE_PX] > 0
        for axis in (1, 0)
    )
    return np.where((on_row[:, None] | on_column)[..., None], -30, logits)


def line_points(logits: Floats, aspect: float) -> Floats:
    """Return (MAX_POINTS, 3) rows of view x, view y and kind, spread evenly; the rest is NaN.

    Any first part of the rows is a fair sample of the picture, with rare kinds favoured.
    """
    row, column, kind = np.nonzero(logits > _MIN_LOGIT)
    # One cell in each 2×2 block, and one for each spot, is plenty.
    block = np.where(kind >= FIRST_SPOT, 8, 2)
    order = np.argsort(-logits[row, column, kind], kind="stable")
    place = np.ravel_multi_index((row // block, column // block, kind), logits.shape)
    chosen = order[np.unique(place[order], return_index=True)[1]]
    rarity = np.bincount(kind[chosen])[kind[chosen]] ** 0.5
    chosen = chosen[np.argsort(np.random.default_rng(0).random(len(chosen)) * rarity)[:MAX_POINTS]]
    points = np.full((MAX_POINTS, 3), np.nan, np.float32)
    shares = centroids(logits, row[chosen], column[chosen], kind[chosen])
    points[: len(chosen)] = np.column_stack([(shares - 0.5) / (1, aspect), kind[chosen]])
    return points
