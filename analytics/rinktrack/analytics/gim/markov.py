"""The second route: a Markov model of discrete states, solved by dynamic programming."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from rinktrack.analytics.gim.actions import KINDS
from rinktrack.analytics.gim.success import SUCCESSES
from rinktrack.analytics.stored import Arrays
from rinktrack.core.arrays import Floats, Ints

_PRIOR_ACTIONS, _TOLERANCE, _MAX_ROUNDS = 30.0, 1e-6, 5000
_WIN_PHASES_S = (1, 60, 120, 180, 300, 450, 600, 900, 1200, 1600, 2000, 2400, 3000)
_PHASES_S = (1, 60, 180, 420, 800, 1500)


def fit(actions: pl.DataFrame, success: str) -> Arrays:
    """Value iteration. A state seen seldom leans on those that differ from it only in detail."""
    notion = SUCCESSES[success]
    state, (coarse, details) = _states(actions, success)
    width = 2 * len(notion.horizons)
    cell = _cells(state, actions, len(notion.horizons)).ravel().astype(np.int32)
    size = coarse * details * width
    rewards, onwards = notion.bellman(actions)
    pairs = onwards.tocoo()
    moves = csr_array((pairs.data, (cell[pairs.row], cell[pairs.col])), (size, size), dtype=float)
    rewards = np.bincount(cell, rewards, size)
    seen = np.bincount(state, minlength=coarse * details).reshape(coarse, details, 1)
    values = np.zeros(size)
    for _ in range(_MAX_ROUNDS):
        sums = (rewards + moves @ values).reshape(coarse, details, width)
        overall = sums.sum(axis=(0, 1)) / len(actions)
        prior = (sums.sum(axis=1, keepdims=True) + overall) / (seen.sum(axis=1, keepdims=True) + 1)
        values, before = ((sums + _PRIOR_ACTIONS * prior) / (seen + _PRIOR_ACTIONS)).ravel(), values
        if np.abs(values - before).max() < _TOLERANCE:
            break
    return {success: values.reshape(-1, 2, len(notion.horizons))[..., -1]}


def chances(arrays: Arrays, actions: pl.DataFrame, success: str) -> Floats:
    state, _ = _states(actions, success)
    return arrays[success].ravel()[_cells(state, actions, 1)[..., 0]].astype(float)


def _cells(state: Ints, actions: pl.DataFrame, horizons: int) -> Ints:
    """States are as the acting team sees them, so its side is 0 there."""
    side = actions["side"].to_numpy()[:, None] != [0, 1]
    return (2 * state[:, None] + side)[..., None] * horizons + np.arange(horizons)


def _states(actions: pl.DataFrame, success: str) -> tuple[Ints, tuple[int, int]]:
    """Number each action's state, and say how many coarse states and details of them there are."""
    sign, along_m = 1 - 2 * pl.col("side"), pl.col("along_m")
    range_m = (along_m**2 + pl.col("across_m") ** 2).sqrt()
    bounds = ((along_m, 35), (along_m, 19.5), (range_m, 11), (range_m, 5))
    region = pl.sum_horizontal(value < limit_m for value, limit_m in bounds), 5
    kind, venue = (pl.col("kind"), len(KINDS)), (pl.col("side"), 2)

    def signed(name: str, most: int) -> tuple[pl.Expr, int]:
        return (sign * pl.col(name)).clip(-most, most) + most, 2 * most + 1

    def phase(edges_s: tuple[int, ...]) -> tuple[pl.Expr, int]:
        passed = pl.sum_horizontal(pl.col("left_s") >= edge_s for edge_s in edges_s)
        return pl.when(pl.col("period") == 3).then(passed.clip(1)).otherwise(passed), len(
            edges_s
        ) + 1

    region = pl.when(along_m.is_null()).then(1).otherwise(region[0]), region[1]
    if success == "win":
        coarse, detail = (
            [signed("lead", 4), phase(_WIN_PHASES_S)],
            [venue, signed("manpower", 1), kind],
        )
    else:
        coarse = [kind, phase(_PHASES_S), signed("pulled", 1)]
        detail = [region, signed("manpower", 1), venue]
    columns, sizes = zip(*coarse, *detail, strict=True)
    digits = actions.select(c.cast(pl.Int64).alias(str(n)) for n, c in enumerate(columns))
    counts = int(np.prod(sizes[: len(coarse)])), int(np.prod(sizes[len(coarse) :]))
    return np.asarray(np.ravel_multi_index(tuple(digits.to_numpy().T), sizes)), counts
