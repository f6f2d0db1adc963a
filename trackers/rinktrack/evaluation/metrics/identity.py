"""Identity measures (Ristani et al. 2016): each true track gets one reported id for good."""

import numpy as np

from rinktrack.core.matching import match_sparse
from rinktrack.evaluation.metrics.overlaps import MIN_IOU, Overlaps


def identity_matches(overlaps: Overlaps) -> int:
    """Return IDTP: the boxes that the best one-to-one pairing of tracks gets right."""
    couple, true_track, result_track = overlaps.couples
    shared = np.bincount(couple[overlaps.iou >= MIN_IOU], minlength=len(true_track))
    return int(shared[match_sparse(true_track, result_track, -shared.astype(float), 0)].sum())


def identity_scores(matches: int, true_boxes: int, result_boxes: int) -> dict[str, float]:
    return {
        "IDF1": 100 * matches / max((true_boxes + result_boxes) / 2, 1),
        "IDP": 100 * matches / max(result_boxes, 1),
        "IDR": 100 * matches / max(true_boxes, 1),
    }
