"""The first route: a classifier over a window of the latest actions."""

import numpy as np
import polars as pl

from rinktrack.analytics.gim.features import action_features, game_features
from rinktrack.analytics.gim.success import SUCCESSES
from rinktrack.analytics.perceptron import chance_of, fit_network, log_odds
from rinktrack.analytics.stored import Arrays, part, under
from rinktrack.core.arrays import Floats

_WINDOW, _WIDTHS, _EPOCHS, _PENALTY = 3, (24,), 4, 0.05


def fit(actions: pl.DataFrame, success: str) -> Arrays:
    inputs, labels = _windows(actions), SUCCESSES[success].labels(actions)
    return under(success, fit_network(lambda: (inputs, labels), _WIDTHS, _EPOCHS, _PENALTY, 0))


def chances(arrays: Arrays, actions: pl.DataFrame, success: str) -> Floats:
    return chance_of(log_odds(part(success, arrays), _windows(actions)))


def _windows(actions: pl.DataFrame) -> Floats:
    """No window reaches into an earlier period."""
    own, stretch = action_features(actions), actions["stretch"]
    earlier = (
        np.roll(own, back, axis=0) * stretch.eq_missing(stretch.shift(back)).to_numpy()[:, None]
        for back in range(1, _WINDOW)
    )
    return np.hstack([game_features(actions), own, *earlier])
