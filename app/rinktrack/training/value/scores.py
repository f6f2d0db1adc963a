"""Log loss, AUC and calibration error, as in Table 2 of Murto (2023)."""

import numpy as np
from scipy.special import xlog1py, xlogy
from sklearn.metrics import roc_auc_score

from rinktrack.core.arrays import Floats

_BINS = 10


def log_loss(label: Floats, predicted: Floats) -> float:
    """Unlike scikit-learn's, it takes labels between 0 and 1."""
    chance = predicted.clip(1e-9, 1 - 1e-9)
    return float(-(xlogy(label, chance) + xlog1py(1 - label, -chance)).mean())


def auc(label: Floats, predicted: Floats) -> float | None:
    """A label between 0 and 1 counts as that much of a positive, and the rest of a negative."""
    if not (label.any() and (label < 1).any()):
        return None
    classes, weights = np.repeat([1, 0], len(label)), np.append(label, 1 - label)
    return float(roc_auc_score(classes, np.tile(predicted, 2), sample_weight=weights))


def calibration_error(label: Floats, predicted: Floats) -> float:
    """The mean gap between predicted and observed rates, in ten bins of equal size."""
    bins = np.array_split((label - predicted)[np.argsort(predicted)], _BINS)
    return float(sum(abs(gaps.sum()) for gaps in bins) / len(label))
