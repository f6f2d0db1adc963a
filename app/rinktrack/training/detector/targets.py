"""What a detector should answer for labelled pictures."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rinktrack.core import boxes
from rinktrack.core.people import UNKNOWN
from rinktrack.cv.detection.layout import STRIDE_PX
from rinktrack.learning.loop import Batch
from rinktrack.training.pictures import Picture

_SPREAD_OF_SIZE = 0.11
_MIN_SPREAD_PX = 0.45 * STRIDE_PX


def listed_people(pictures: list[Picture]) -> Batch:
    """Return (N, 6) rows for Faster R-CNN: the picture's index, the box and the role."""
    rows = [
        np.column_stack([np.full(len(people), index), people.xyxy_px, people.role])
        for index, people in enumerate(p.people[p.people.box_weight > 0] for p in pictures)
    ]
    return {"people": np.vstack(rows).astype(np.float32)}


def stacked_cell_targets(pictures: list[Picture]) -> Batch:
    targets = [cell_targets(picture) for picture in pictures]
    return {name: np.stack([target[name] for target in targets]) for name in targets[0]}


def cell_targets(picture: Picture) -> dict[str, NDArray[Any]]:
    """Return maps of (rows, columns, ...). Each cell learns the person whose centre is nearest."""
    people = picture.people[picture.people.box_weight > 0]
    shape = tuple(side // STRIDE_PX for side in picture.image.shape[:2])
    y, x = ((np.arange(cells) + 0.5) * STRIDE_PX for cells in shape)
    targets: dict[str, NDArray[Any]] = {
        "centre": np.zeros(shape, np.float32),
        "counts": np.ones(shape, np.float32),  # 0 where the label is in doubt
        "share": np.zeros(shape, np.float32),  # sums to about 1 over a person's cells
        "box_weight": np.zeros(shape, np.float32),
        "reach_px": np.ones((*shape, 4), np.float32),
        "role": np.full(shape, UNKNOWN),
        "identity": np.full(shape, UNKNOWN),
    }
    for x1, y1, x2, y2 in picture.people.xyxy_px[picture.people.box_weight == 0] / STRIDE_PX:
        targets["counts"][int(y1) : int(y2) + 1, int(x1) : int(x2) + 1] = 0
    spreads = np.maximum(boxes.sizes(people.xyxy_px) * _SPREAD_OF_SIZE, _MIN_SPREAD_PX)
    for row, (centre, spread) in enumerate(
        zip(boxes.centres(people.xyxy_px), spreads, strict=True)
    ):
        across = np.exp(-(((x - centre[0]) / spread[0]) ** 2) / 2)
        down = np.exp(-(((y - centre[1]) / spread[1]) ** 2) / 2)
        bump = np.outer(down / down.max(), across / across.max())
        own = np.nonzero(bump > np.maximum(targets["centre"], 0.03))
        origin = np.column_stack([x[own[1]], y[own[0]]] * 2)
        targets["centre"][own] = bump[own]
        targets["counts"][own] = 1
        targets["share"][own] = bump[own] / bump.sum()
        targets["box_weight"][own] = people.box_weight[row]
        targets["reach_px"][own] = (people.xyxy_px[row] - origin) * [-1, -1, 1, 1]
        targets["role"][own] = people.role[row]
        targets["identity"][own] = people.identity[row]
    return targets
