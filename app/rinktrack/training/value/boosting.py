"""Fitting one model: a constrained logistic prior, then XGBoost on what that leaves."""

import json
from dataclasses import dataclass, replace

import numpy as np
import xgboost
from scipy.optimize import minimize
from scipy.special import expit, logit

from rinktrack.analytics.value.scorer import DEPTH, Scorer
from rinktrack.core.arrays import Floats
from rinktrack.training.value.datasets import Dataset
from rinktrack.training.value.priors import RATE_ROWS, RATES, START_WEIGHTS, directions

_TREES = 70
_BOUNDS = {1: (0, None), -1: (None, 0), 0: (None, None)}


@dataclass(frozen=True)
class Tuning:
    """Penalties count in rows of data, so that one range suits common and rare outcomes alike."""

    prior_rows: float
    leaf_rows: float
    shrink_rows: float
    learning_rate: float
    depth: float


def fit_scorer(name: str, data: Dataset, tuning: Tuning) -> Scorer:
    signs = directions(name)
    usual, weight = (RATES[name], RATE_ROWS) if name in RATES else (0.5, 0.1)
    data = replace(data, label=(len(data) * data.label + weight * usual) / (len(data) + weight))
    rate = float(data.label.mean())
    per_row = rate * (1 - rate)
    prior, bias, log_odds = _fit_prior(name, data, rate, tuning.prior_rows * per_row)
    settings = {
        "objective": "reg:logistic",
        "max_depth": round(tuning.depth),
        "learning_rate": tuning.learning_rate,
        "min_child_weight": tuning.leaf_rows * per_row,
        "reg_lambda": tuning.shrink_rows * per_row,
        "monotone_constraints": tuple(signs.values()),
        "max_delta_step": 1,
        "subsample": 0.7,
        "colsample_bytree": 0.5,
        "max_bin": 32,
        "nthread": 1,
    }
    rows = xgboost.DMatrix(data.features, data.label, base_margin=log_odds, nthread=1)
    splits, thresholds, leaves = flattened(xgboost.train(settings, rows, _TREES))
    leaves[0] += bias
    return Scorer(list(signs), prior, splits, thresholds, leaves)


def _fit_prior(
    name: str, data: Dataset, rate: float, penalty: float
) -> tuple[Floats, float, Floats]:
    signs, is_known = directions(name), np.isfinite(data.features)
    known, count = np.where(is_known, data.features, 0), is_known.sum(axis=0).clip(1)
    centre = known.sum(axis=0) / count
    filled = np.where(is_known, known, centre)
    spread = filled.std(axis=0) + 1e-3
    scaled = np.column_stack([(filled - centre) / spread, np.ones(len(data))])
    weights = [START_WEIGHTS.get(name, {}).get(feature, 0) for feature in signs]
    start = np.append(weights * spread, logit(rate))
    penalties = np.append(np.full(len(signs), penalty), 0)
    scale = len(data) * rate * (1 - rate)

    def loss(coefficients: Floats) -> tuple[float, Floats]:
        log_odds, pull = scaled @ coefficients, penalties * (coefficients - start)
        total = (np.logaddexp(0, log_odds) - data.label * log_odds).sum()
        slope = (expit(log_odds) - data.label) @ scaled
        return (total + pull @ (coefficients - start) / 2) / scale, (slope + pull) / scale

    bounds = [_BOUNDS[sign] for sign in (*signs.values(), 0)]
    found = minimize(loss, start, jac=True, bounds=bounds, tol=1e-5).x
    prior = np.stack([found[:-1] / spread, centre, filled.min(axis=0), filled.max(axis=0)])
    return prior.astype(np.float32), found[-1], scaled @ found


def flattened(booster: xgboost.Booster) -> tuple[np.ndarray, Floats, Floats]:
    """Return a booster's trees as a Scorer keeps them: below an early leaf, all ways end in it."""
    model = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]
    splits, values = [], []
    for tree in model["trees"]:
        nodes = [0]
        for node in (nodes[place] for place in range(2**DEPTH - 1)):
            children = tree["left_children"][node], tree["right_children"][node]
            nodes += [node if child < 0 else child for child in children]
        splits.append([2 * tree["split_indices"][n] + 1 - tree["default_left"][n] for n in nodes])
        values.append([tree["split_conditions"][node] for node in nodes])
    # XGBoost parts missing values from all others at minus infinity, which a Scorer keeps for NaN.
    thresholds, leaves = np.hsplit(np.nan_to_num(np.array(values, np.float32)), [2**DEPTH - 1])
    return np.array(splits)[:, : 2**DEPTH - 1].astype(np.uint8), thresholds.copy(), leaves.copy()
