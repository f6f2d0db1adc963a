"""Foretelling a season's totals from its first part (Lambrix and Carlsson 2022, section 9)."""

from collections.abc import Sequence

import polars as pl

from rinktrack.analytics.games import Games
from rinktrack.analytics.ratings.people import PLAYER

_MOST_PARTS = 10


def part_season_correlations(
    rows: pl.DataFrame, games: Games, pairs: Sequence[tuple[str, str]]
) -> pl.DataFrame:
    """Correlate players' sums of one column in the first 1/n of the games with another's in all.

    The forecast is n times that sum. `rows` has `game_id`, `player_id` and the columns of `pairs`.
    """
    before = (pl.int_range(pl.len()) / pl.len()).over("season")
    order = games.games.sort("date", "game_id").select("game_id", "season", before=before)
    rows, names = rows.join(order, "game_id"), sorted({name for pair in pairs for name in pair})
    tables = []
    for parts in range(1, _MOST_PARTS + 1):
        early = (pl.col(names) * (pl.col("before") < 1 / parts) * parts).sum().name.prefix("early_")
        totals = rows.group_by(PLAYER).agg(pl.sum(*names), early)
        tables += [
            totals.group_by("season").agg(
                parts=pl.lit(parts),
                from_metric=pl.lit(known),
                to_metric=pl.lit(wanted),
                pearson=pl.corr(f"early_{known}", wanted).fill_nan(None),
            )
            for known, wanted in pairs
        ]
    return pl.concat(tables).sort("season", "to_metric", "from_metric", "parts")
