"""The third route: a recurrent network, applied with NumPy. `rinktrack train gim` fits it."""

from itertools import pairwise, starmap

import numpy as np
import polars as pl

from rinktrack.analytics.gim.features import action_features, game_features
from rinktrack.analytics.gim.success import SUCCESSES
from rinktrack.analytics.perceptron import chance_of, log_odds
from rinktrack.analytics.stored import Arrays, part
from rinktrack.core.arrays import Floats

_ENDS = np.cumsum([0, *(2 * len(notion.horizons) for notion in SUCCESSES.values())]).tolist()
OUTPUTS = dict(zip(SUCCESSES, starmap(slice, pairwise(_ENDS)), strict=True))  # by side and horizon


def inputs_of(actions: pl.DataFrame) -> Floats:
    return np.hstack([game_features(actions), action_features(actions)])


def chances(arrays: Arrays, actions: pl.DataFrame, success: str) -> Floats:
    inputs = inputs_of(actions)
    memory = _remember(part("memory", arrays), inputs, actions["stretch"].to_numpy())
    outputs = log_odds(part("head", arrays), np.hstack([inputs, memory]))[:, OUTPUTS[success]]
    return chance_of(outputs.reshape(-1, 2, len(SUCCESSES[success].horizons))[..., -1])


def _remember(gru: Arrays, inputs: Floats, stretch: np.ndarray) -> Floats:
    """Run a gated recurrent unit over all periods at once, each from an empty memory."""
    _, first, lengths = np.unique(stretch, return_index=True, return_counts=True)
    memory = np.zeros((len(inputs), gru["weight_hh_l0"].shape[1]), np.float32)
    for step in range(lengths.max(initial=0)):
        rows = first[lengths > step] + step
        before = memory[rows - 1] * (step > 0)
        new = np.split(inputs[rows] @ gru["weight_ih_l0"].T + gru["bias_ih_l0"], 3, axis=1)
        old = np.split(before @ gru["weight_hh_l0"].T + gru["bias_hh_l0"], 3, axis=1)
        reset, keep = (chance_of(new[gate] + old[gate]) for gate in (0, 1))
        memory[rows] = keep * before + (1 - keep) * np.tanh(new[2] + reset * old[2])
    return memory
