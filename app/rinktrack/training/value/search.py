"""Bayesian optimisation of a model's depth and penalties, by cross-validation."""

import numpy as np
from scipy.stats import norm, qmc
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import Matern

from rinktrack.analytics.value.scorer import DEPTH
from rinktrack.core.arrays import Floats
from rinktrack.training.value.boosting import Tuning, fit_scorer
from rinktrack.training.value.datasets import Dataset
from rinktrack.training.value.scores import log_loss

# Moderate to high regularisation throughout; each range is searched on a log scale.
_LOWEST = Tuning(prior_rows=40, leaf_rows=20, shrink_rows=20, learning_rate=0.01, depth=2)
_HIGHEST = Tuning(prior_rows=8000, leaf_rows=200, shrink_rows=500, learning_rate=0.25, depth=DEPTH)
_FOLDS, _FIRST_TRIALS, _MAX_ROWS = 3, 4, 12_000


def best_tuning(name: str, data: Dataset, trials: int) -> Tuning:
    """Try the middle of the ranges, a few spread points, then the best expected improvement."""
    rng = np.random.default_rng(0)
    data = data[rng.permutation(len(data))[:_MAX_ROWS]]
    fold = np.unique(data.group, return_inverse=True)[1] % _FOLDS
    untried = qmc.Sobol(len(vars(_LOWEST)), seed=0).random(256)
    untried[0] = 0.5
    if trials < 2 or not fold.any():
        return _tuning(untried[0])
    tried: list[Floats] = []
    losses: list[float] = []
    for trial in range(min(trials, len(untried))):
        choice = 0 if trial < _FIRST_TRIALS else _most_promising(np.array(tried), losses, untried)
        tried.append(untried[choice])
        untried = np.delete(untried, choice, axis=0)
        predicted = np.empty(len(data))
        for held_out in (fold == each for each in np.unique(fold)):
            scorer = fit_scorer(name, data[~held_out], _tuning(tried[-1]))
            predicted[held_out] = scorer.predict(data.features[held_out])
        losses.append(log_loss(data.label, predicted))
    return _tuning(tried[np.argmin(losses)])


def _tuning(point: Floats) -> Tuning:
    low, high = (np.array(list(vars(end).values())) for end in (_LOWEST, _HIGHEST))
    return Tuning(*(low * (high / low) ** point).tolist())


def _most_promising(tried: Floats, losses: list[float], untried: Floats) -> int:
    surrogate = GaussianProcessRegressor(Matern(0.8, "fixed", 2.5), alpha=0.01, normalize_y=True)
    mean, spread = surrogate.fit(tried, losses).predict(untried, return_std=True)
    gain = (min(losses) - mean) / spread.clip(1e-12)
    return int(np.argmax(spread * (gain * norm.cdf(gain) + norm.pdf(gain))))
