"""From the network's cells to one box per person."""

import numpy as np

from rinktrack.core import boxes
from rinktrack.core.arrays import Floats
from rinktrack.core.detections import Detections
from rinktrack.cv.detection.layout import CENTRE, IDENTITY, REACH, REACH_UNIT_PX, ROLE, STRIDE_PX

_MAX_CANDIDATES = 600
_SAME_PERSON_IOU = 0.55
_VOTING_IOU = 0.7


def decode_cells(cells: Floats, min_score: float) -> Detections:
    """Turn (rows, columns, C) cells into people, in the pixels of the network's input.

    Every cell near a centre proposes a box. The best of each cluster stays, and moves to the
    mean of those that agree with it. Unlike picking peaks, this keeps two people whose centres
    fall in neighbouring cells.
    """
    height, width, depth = cells.shape
    cells = cells.reshape(-1, depth)
    index = np.flatnonzero(cells[:, CENTRE] > np.log(min_score / (1 - min_score)))
    index = index[np.argsort(-cells[index, CENTRE], kind="stable")[:_MAX_CANDIDATES]]
    cells = cells[index].astype(np.float64)
    score = 1 / (1 + np.exp(-cells[:, CENTRE]))
    origin = (np.column_stack([index % width, index // width] * 2) + 0.5) * STRIDE_PX
    reach = np.exp(cells[:, REACH]) * REACH_UNIT_PX * [-1, -1, 1, 1]
    xyxy = boxes.clip(origin + reach, (width * STRIDE_PX, height * STRIDE_PX))

    best = Detections(xyxy, score).strongest(_SAME_PERSON_IOU)
    votes = (boxes.iou_matrix(xyxy[best], xyxy) > _VOTING_IOU) * score**2
    votes /= votes.sum(axis=1, keepdims=True)
    role_odds = np.exp(votes @ cells[:, ROLE])
    embedding = votes @ cells[:, IDENTITY]
    return Detections(
        votes @ xyxy,
        score[best],
        role_odds=role_odds / role_odds.sum(axis=1, keepdims=True),
        embedding=embedding / np.linalg.norm(embedding, axis=1, keepdims=True),
    )
