"""What the two networks are told of an action and of the game, from the home team's side."""

import numpy as np
import polars as pl

from rinktrack.analytics import schema
from rinktrack.analytics.gim.actions import KINDS
from rinktrack.analytics.gpiv.contexts import REGULATION_S
from rinktrack.core.arrays import Floats

_SIGN = 1 - 2 * pl.col("side")


def action_features(actions: pl.DataFrame) -> Floats:
    along_m, kind = pl.col("along_m"), pl.col("kind")
    nearness = (-(along_m**2 + pl.col("across_m") ** 2).sqrt() / 8).exp()
    since_s = pl.when(pl.col("stretch").diff() == 0).then(pl.col("clock_s").diff().clip(0))
    return _matrix(
        actions,
        [
            *(2 * _SIGN * (kind == number) for number in range(len(KINDS))),
            *(kind == KINDS.index(name) for name in ("goal", "faceoff", "penalty")),
            _SIGN * (1 - along_m / 27),
            (1 - along_m / 27).abs(),
            3 * _SIGN * nearness,
            3 * nearness,
            since_s.log1p() - 2,
        ],
    )


def game_features(actions: pl.DataFrame) -> Floats:
    lead, left_s, manpower = pl.col("lead").clip(-4, 4), pl.col("left_s"), pl.col("manpower")
    is_extra = (pl.col("period") > 3).fill_null(False)
    period_left_s = (schema.PERIOD_S - pl.col("period_time_s")).clip(0)
    return _matrix(
        actions,
        [
            lead / 2,
            lead.abs() / 2,
            (lead / (left_s / REGULATION_S + 0.02).sqrt()).clip(-8, 8) / 2,
            2 * left_s / REGULATION_S - 1,
            *(2 * (-left_s / over_s).exp() * ~is_extra for over_s in (60, 400, 1200)),
            2 * (-period_left_s / 40).exp(),
            2 * is_extra,
            is_extra * pl.col("period_time_s").clip(0, 300) / 150,
            2 * manpower,
            manpower.abs(),
            2 * pl.col("pulled"),
        ],
    )


def _matrix(actions: pl.DataFrame, columns: list[pl.Expr]) -> Floats:
    named = (column.cast(pl.Float32).alias(str(n)) for n, column in enumerate(columns))
    return np.ascontiguousarray(actions.select(named).fill_null(0).to_numpy())
