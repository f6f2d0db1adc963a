"""SARAH's two sets of random forests. Unknown values are NaN throughout."""

from typing import Any

import numpy as np

from rinktrack.core.arrays import Bools, Floats

LINK_THRESHOLD = 0.0325
FOLDS, MIN_PLAYERS = 5, 10
# With few habits to choose from at a split, a weak link is not hidden behind a strong one.
_LINKING = {"colsample_bynode": 0.15, "min_child_weight": 2}
_CLASSIFYING = {"colsample_bynode": 0.4, "min_child_weight": 5}
_FOREST = {
    "num_parallel_tree": 100,
    "subsample": 0.632,
    "learning_rate": 1,
    "reg_lambda": 0,
    "max_depth": 8,
    "max_bin": 32,
    "nthread": 1,  # the trees are too small to gain from threads
}


def link_importances(habits: Floats, rates: Floats, minutes: Floats, seed: int = 0) -> Floats:
    """SARAH 1: return (microstats, habits), each habit's share of a microstat's forest's gain."""
    shares = np.zeros((rates.shape[1], habits.shape[1]))
    for share, rate in zip(shares, rates.T, strict=True):
        known = np.isfinite(rate) & np.isfinite(habits).any(1)
        if known.sum() >= MIN_PLAYERS and rate[known].std() > 0:
            target = (rate[known] - rate[known].mean()) / rate[known].std()
            forest = _grow(habits[known], target, minutes[known], _LINKING | {"seed": seed})
            for feature, gain in forest.get_score(importance_type="total_gain").items():
                share[int(feature.removeprefix("f"))] = gain
    return shares / shares.sum(1, keepdims=True).clip(1e-12)


def habit_chances(habits: Floats, rates: Floats, links: Bools, of: Floats, seed: int = 0) -> Floats:
    """SARAH 2: learn each habit from its linked microstats, and apply that to the rates `of`."""
    chances = np.full((len(of), habits.shape[1]), np.nan)
    for chance, habit, linked in zip(chances.T, habits.T, links.T, strict=True):
        known = np.isfinite(habit) & np.isfinite(rates[:, linked]).any(1)
        if known.sum() >= MIN_PLAYERS:
            features, weights = rates[known][:, linked], np.ones(known.sum())
            forest = _grow(features, habit[known], weights, _CLASSIFYING | {"seed": seed})
            has_rates = np.isfinite(of[:, linked]).any(1)
            chance[has_rates] = forest.inplace_predict(of[:, linked]).clip(0, 1)[has_rates]
    return chances


def cross_validate(
    habits: Floats, rates: Floats, minutes: Floats, threshold: float = LINK_THRESHOLD, seed: int = 0
) -> tuple[Floats, Floats]:
    """Return each player's chances and the majority class, both from other players alone.

    The links too are found anew in each fold. A player without scores gets the folds' mean.
    """
    scored = np.isfinite(habits).any(1)
    fold = np.full(len(habits), -1)
    fold[scored] = np.random.default_rng(seed).permutation(scored.sum()) % FOLDS
    chances, majority = np.full((2, FOLDS, *habits.shape), np.nan)
    for k in range(FOLDS):
        train = scored & (fold != k)
        links = link_importances(habits[train], rates[train], minutes[train], seed) > threshold
        chances[k, ~train] = habit_chances(habits[train], rates[train], links, rates[~train], seed)
        majority[k, ~train] = (habits[train] == 1).sum(0) > (habits[train] == 0).sum(0)
    return _mean_of_known(chances), _mean_of_known(majority)


def _mean_of_known(folds: Floats) -> Floats:
    return np.ma.masked_invalid(folds).mean(0).filled(np.nan)


def _grow(features: Floats, target: Floats, weights: Floats, settings: dict[str, float]) -> Any:
    """One round of XGBoost is a random forest. On 0 and 1, squared error is Gini impurity."""
    import xgboost

    rows = xgboost.DMatrix(features, target, weight=weights / weights.mean(), nthread=1)
    return xgboost.train(_FOREST | settings, rows, num_boost_round=1)
