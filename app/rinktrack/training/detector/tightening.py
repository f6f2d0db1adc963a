"""Mending boxes that hold a stick, with a network that has mostly learned from bodies."""

from dataclasses import replace

import numpy as np
from torch import nn

from rinktrack.core import boxes
from rinktrack.cv.detection.decoding import decode_cells
from rinktrack.training.passes import cells_of
from rinktrack.training.pictures import Picture

_MIN_SCORE = 0.4
_MIN_SHARE_INSIDE = 0.8
_TIGHTENED_BOX_WEIGHT = 0.5


def tighten(teacher: nn.Module, picture: Picture) -> Picture:
    """Replace each loose box with the teacher's best box inside it that is nobody else's."""
    xyxy_px, weight = picture.people.xyxy_px.copy(), picture.people.box_weight.copy()
    loose = np.flatnonzero((weight > 0) & (weight < 1))
    if not len(loose):
        return picture
    found = decode_cells(cells_of(teacher, picture.image), _MIN_SCORE)
    taken = boxes.iou_matrix(found.xyxy_px, xyxy_px[weight == 1]).max(axis=1, initial=0) > 0.5
    for row in loose[np.argsort(boxes.areas(xyxy_px[loose]))]:
        inside = boxes.shared_areas(found.xyxy_px, xyxy_px[row]) / boxes.areas(found.xyxy_px)
        overlap = boxes.iou(found.xyxy_px, xyxy_px[row])
        merit = (
            found.score**2 * overlap * (~taken & (inside > _MIN_SHARE_INSIDE) & (overlap > 0.15))
        )
        if merit.any():
            xyxy_px[row], weight[row] = found.xyxy_px[merit.argmax()], _TIGHTENED_BOX_WEIGHT
            taken |= boxes.iou(found.xyxy_px, xyxy_px[row]) > 0.5
    return Picture(picture.image, replace(picture.people, xyxy_px=xyxy_px, box_weight=weight))
