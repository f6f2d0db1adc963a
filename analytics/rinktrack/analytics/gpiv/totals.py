"""Goals, assists, points and plus-minus, plain and weighed by importance."""

import polars as pl

from rinktrack.analytics.games import Games
from rinktrack.analytics.ratings.people import (
    PLAYER,
    credits,
    from_both_sides,
    with_names,
    with_season,
)

METRICS = ("goals", "assists", "points", "plus_minus")
_COUNTED = (*METRICS, "first_assists")


def shares_of_goals(goals: pl.DataFrame) -> pl.DataFrame:
    """Return a row for each part that a player had in a goal. As in the paper, all goals count."""
    credit, kept = pl.col("credit"), ("game_id", "player_id", "gpiv")
    scorers = credits(goals).select(
        *kept,
        goals=credit == "goal",
        assists=credit != "goal",
        first_assists=credit == "first_assist",
        points=True,
    )
    sided = from_both_sides(goals.lazy()).with_columns(player_id="on_ice")
    present = sided.select(*kept, plus_minus=pl.col("is_for").cast(pl.Int32) * 2 - 1)
    rows = pl.concat([scorers, present.explode("player_id").collect()], how="diagonal")
    rows = rows.drop_nulls("player_id").with_columns(pl.col(_COUNTED).cast(pl.Int32).fill_null(0))
    return rows.with_columns((pl.col(_COUNTED) * pl.col("gpiv")).name.prefix("gpiv_"))


def player_totals(shares: pl.DataFrame, games: Games) -> pl.DataFrame:
    """A standard error takes the goals as chance events, each with its own weight."""
    sums: dict[str, pl.Expr] = {}
    for name in _COUNTED:
        weighed = pl.col(f"gpiv_{name}")
        sums |= {
            name: pl.sum(name),
            f"gpiv_{name}": weighed.sum(),
            f"gpiv_{name}_se": (weighed**2).sum().sqrt(),
        }
    table = with_names(with_season(shares, games).group_by(PLAYER).agg(**sums), games)
    is_skater = pl.col("role").ne_missing("goalie")
    is_listed = is_skater & games.games["lineups"].is_not_null().any()
    table = table.filter(is_skater | (pl.col("points") > 0)).with_columns(
        pl.when(is_listed).then(pl.col("^.*plus_minus.*$"))
    )
    for name in METRICS:
        plain, weighed = (
            pl.col(column).rank("min", descending=True).over("season").cast(pl.Int32)
            for column in (name, f"gpiv_{name}")
        )
        ranks = {f"{name}_rank": plain, f"gpiv_{name}_rank": weighed}
        table = table.with_columns(**ranks, **{f"{name}_rank_change": plain - weighed})
    return table.sort("season", "gpiv_points_rank", "player_id")


def correlations(totals: pl.DataFrame) -> pl.DataFrame:
    """Compare each plain metric with its weighed form, among players who have any of it."""
    return pl.concat(
        totals.filter((pl.col(f"gpiv_{name}_se") > 0) | (pl.col(name) != 0))
        .group_by("season")
        .agg(
            metric=pl.lit(name),
            players=pl.len(),
            spearman=pl.corr(name, f"gpiv_{name}", method="spearman").fill_nan(None),
            most=pl.max(name),
            most_gpiv=pl.max(f"gpiv_{name}"),
        )
        for name in METRICS
    ).sort("season", maintain_order=True)
