"""Box overlaps for the trackers' inner loops, where NumPy's overhead would dominate."""

from typing import NamedTuple

import numpy as np

from rinktrack.core.arrays import Floats, Ints
from rinktrack.core.compiled import compiled


@compiled
def overlaps(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """Return the (N, M) IoU of the boxes, and the share of each `a` that each `b` covers."""
    iou, covered = np.zeros((len(a), len(b))), np.zeros((len(a), len(b)))
    for i in range(len(a)):
        area = (a[i, 2] - a[i, 0]) * (a[i, 3] - a[i, 1])
        for j in range(len(b)):
            width = min(a[i, 2], b[j, 2]) - max(a[i, 0], b[j, 0])
            height = min(a[i, 3], b[j, 3]) - max(a[i, 1], b[j, 1])
            if width > 0 and height > 0:
                shared = width * height
                iou[i, j] = shared / (area + (b[j, 2] - b[j, 0]) * (b[j, 3] - b[j, 1]) - shared)
                covered[i, j] = shared / area
    return iou, covered


class Crowding(NamedTuple):
    """What the other boxes of its frame do to each box."""

    iou: Floats  # the largest with any of them
    hidden: Floats  # the largest share that one covers whose skates are nearer the camera
    hidden_by: Ints  # that box's row, or its own


def crowding(frame: Ints, xyxy_px: Floats) -> Crowding:
    """Take the boxes of many frames, in any order."""
    order = np.argsort(frame, kind="stable")
    return Crowding(*_crowding(np.array(frame, int), np.array(xyxy_px, float, order="C"), order))


@compiled
def _crowding(frame: Ints, box: Floats, order: Ints) -> tuple[Floats, Floats, Ints]:
    iou, hidden, hidden_by = np.zeros(len(frame)), np.zeros(len(frame)), np.arange(len(frame))
    area = (box[:, 2] - box[:, 0]) * (box[:, 3] - box[:, 1])
    for place, i in enumerate(order):
        for j in order[place + 1 :]:
            if frame[j] != frame[i]:
                break
            width = min(box[i, 2], box[j, 2]) - max(box[i, 0], box[j, 0])
            height = min(box[i, 3], box[j, 3]) - max(box[i, 1], box[j, 1])
            if width > 0 and height > 0:
                shared = width * height
                both = shared / (area[i] + area[j] - shared)
                iou[i], iou[j] = max(iou[i], both), max(iou[j], both)
                far, near = (i, j) if box[i, 3] < box[j, 3] else (j, i)
                if shared / area[far] > hidden[far]:
                    hidden[far], hidden_by[far] = shared / area[far], near
    return iou, hidden, hidden_by
