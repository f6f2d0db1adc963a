"""HOTA (Luiten et al. 2021): the mean over 19 overlap thresholds of sqrt(DetA × AssA)."""

from dataclasses import dataclass

import numpy as np

from rinktrack.core.arrays import Floats, Ints
from rinktrack.evaluation.metrics.assignment import best_pairs
from rinktrack.evaluation.metrics.overlaps import EPSILON, Overlaps

_THRESHOLDS = np.arange(0.05, 0.99, 0.05)


@dataclass(frozen=True, eq=False)
class HotaSums:
    """Sums over the matches at each threshold. Those of several sequences add up."""

    matches: Floats
    association: Floats
    iou: Floats


def hota_sums(overlaps: Overlaps) -> HotaSums:
    couple, true_track, result_track = overlaps.couples
    true_row, result_row, iou = overlaps.true_row, overlaps.result_row, overlaps.iou
    lengths = overlaps.truth.track_lengths[true_track] + overlaps.result.track_lengths[result_track]
    rivalry = np.bincount(true_row, iou)[true_row] + np.bincount(result_row, iou)[result_row] - iou
    together = np.bincount(couple, iou / rivalry, len(lengths))
    alignment = together / (lengths - together)
    matched = best_pairs(overlaps, np.arange(len(iou)), alignment[couple] * iou)

    levels = len(_THRESHOLDS) + 1
    passed = (_THRESHOLDS - EPSILON).searchsorted(iou[matched], "right")
    used = np.bincount(couple[matched], minlength=len(lengths)) > 0
    slot = (np.cumsum(used) - 1)[couple[matched]] * levels + passed
    matches = _at_each_threshold(
        np.bincount(slot, minlength=used.sum() * levels).reshape(-1, levels)
    )
    association = matches**2 / (lengths[used, None] - matches)
    iou_sums = _at_each_threshold(np.bincount(passed, iou[matched], levels))
    return HotaSums(matches.sum(axis=0), association.sum(axis=0), iou_sums)


def hota_scores(sums: HotaSums, true_boxes: int, result_boxes: int) -> dict[str, float]:
    detection = sums.matches / np.maximum(true_boxes + result_boxes - sums.matches, 1)
    association = sums.association / np.maximum(sums.matches, 1)
    localisation = np.where(sums.matches > 0, sums.iou / np.maximum(sums.matches, 1), 1)
    curves = {
        "HOTA": np.sqrt(detection * association),
        "DetA": detection,
        "AssA": association,
        "LocA": localisation,
    }
    return {name: 100 * float(curve.mean()) for name, curve in curves.items()}


def _at_each_threshold(by_thresholds_passed: Floats | Ints) -> Floats:
    return np.cumsum(by_thresholds_passed[..., :0:-1], axis=-1, dtype=float)[..., ::-1]
