"""Points on the rink's lines, from a picture."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from rinktrack.core.arrays import Floats, Image
from rinktrack.cv.architecture import HeatmapArchitecture
from rinktrack.cv.heatmaps import centroids
from rinktrack.cv.mapping.landmarks import FIRST_SPOT, KINDS
from rinktrack.cv.models import Model, Runner

MAX_POINTS = 320
_MIN_LOGIT = -0.2


class RinkArchitecture(HeatmapArchitecture):
    kind = "rink"
    levels = (1, 2, 3, 4)
    maps = len(KINDS)


class LineFinder(Runner):
    def __init__(
        self, model: str | Path = "default", aspect: float = 16 / 9, device: str = "auto"
    ) -> None:
        super().__init__(Model(model, RinkArchitecture), aspect, device)
        self._aspect = aspect

    def __call__(self, images: Sequence[Image]) -> list[Floats]:
        return [line_points(cells, self._aspect) for cells in self.cells(images)]


def line_points(logits: Floats, aspect: float) -> Floats:
    """Return (MAX_POINTS, 3) rows of view x, view y and kind, spread evenly; the rest is NaN.

    Any first part of the rows is a fair sample of the picture, with rare kinds favoured.
    """
    # The thin black frame around many broadcasts looks like the near rail.
    row, column, kind = np.add(np.nonzero(logits[1:-1, 1:-1] > _MIN_LOGIT), [[1], [1], [0]])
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
