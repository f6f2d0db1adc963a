"""The expected-goals model: the mean log odds of a few small networks."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from rinktrack.analytics.perceptron import chance_of, fit_network, log_odds
from rinktrack.analytics.stored import Arrays, load_arrays, part, save_arrays, under
from rinktrack.analytics.xg.features import feature_groups, place_features
from rinktrack.core.arrays import Floats
from rinktrack.core.errors import InputError

_HIDDEN_SHARE = {"type": 0.4, "rebound": 0.1, "strength": 0.1, "play": 0.15}
_PLACE_ONLY_SHARE = 0.08
_NETWORKS, _WIDTHS, _EPOCHS, _PENALTY = 5, (48, 16), 24, 0.08


@dataclass(frozen=True, eq=False)
class XgModel:
    networks: list[Arrays]

    @classmethod
    def load(cls, folder: str | Path | None = None) -> XgModel:
        """Open what `rinktrack train xg` wrote, or the shipped model."""
        arrays, _ = load_arrays(folder, "xg")
        return cls([part(name, arrays) for name in sorted({key.split(".")[0] for key in arrays})])

    def save(self, folder: Path, scores: dict[str, float]) -> None:
        parts = (under(str(number), network) for number, network in enumerate(self.networks))
        save_arrays({k: v for each in parts for k, v in each.items()}, folder, "xg", scores)

    def of_shots(self, shots: pl.DataFrame) -> pl.Series:
        """Takes the rows of `shots_in_context`. A shot without a place has no value."""
        return pl.Series("xg", chance_of(self._log_odds(_inputs(shots))), nan_to_null=True)

    def of_places(self, along_m: ArrayLike, across_m: ArrayLike) -> Floats:
        """Return the chance of an unblocked shot at a goalie, knowing only where it is taken.

        The two arrays broadcast: metres out from the goal line (negative behind it), and metres
        to either side of the middle of the goal.
        """
        place = place_features(*np.broadcast_arrays(along_m, across_m))
        inputs = np.zeros((place[..., 0].size, len(self.networks[0]["weight0"])), np.float32)
        inputs[:, : place.shape[-1]] = place.reshape(-1, place.shape[-1])
        inputs[:, place.shape[-1]] = 1  # the flag of the nets, which are known to be guarded
        return chance_of(self._log_odds(inputs)).reshape(place.shape[:-1])

    def _log_odds(self, inputs: Floats) -> Floats:
        try:
            return np.mean([log_odds(network, inputs)[:, 0] for network in self.networks], axis=0)
        except (KeyError, ValueError) as error:
            raise InputError("this xg model is of another version; train it again") from error

    def recalibrated(self, shots: pl.DataFrame) -> XgModel:
        """Fit only a scale and a shift of the log odds, both drawn towards no change."""
        from scipy.optimize import minimize

        scores, is_goal = self._log_odds(_inputs(shots)), shots["is_goal"].to_numpy()
        centre = float(scores.mean())

        def loss(change: Floats) -> float:
            new = scores + change[0] * (scores - centre) + change[1]
            return np.logaddexp(0, new).sum() - new[is_goal].sum() + 12 * change @ change

        steeper, shift = minimize(loss, np.zeros(2)).x
        last = len(_WIDTHS)
        weight, bias = f"weight{last}", f"bias{last}"
        return XgModel(
            [
                each
                | {weight: each[weight] * (1 + steeper)}
                | {bias: each[bias] + steeper * (each[bias] - centre) + shift}
                for each in self.networks
            ]
        )


def fit_xg(shots: pl.DataFrame, on_progress: Callable[[int, int], None]) -> XgModel:
    groups, is_goal = feature_groups(shots), shots["is_goal"].to_numpy()
    random = np.random.default_rng(0)

    def draw_epoch() -> tuple[Floats, np.ndarray]:
        is_bare = random.random((len(shots), 1)) < _PLACE_ONLY_SHARE
        shown = [
            values * ~(is_bare | (random.random(is_bare.shape) < _HIDDEN_SHARE[name]))
            if name in _HIDDEN_SHARE
            else values
            for name, values in groups.items()
        ]
        return np.hstack(shown), is_goal

    networks = []
    for seed in range(_NETWORKS):
        networks.append(fit_network(draw_epoch, _WIDTHS, _EPOCHS, _PENALTY, seed))
        on_progress(seed + 1, _NETWORKS)
    return XgModel(networks).recalibrated(shots)


def _inputs(shots: pl.DataFrame) -> Floats:
    return np.hstack(list(feature_groups(shots).values()))
