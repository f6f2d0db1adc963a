"""How far each regular season's leaders went in the playoffs (Johansson et al. 2022, Table 1)."""

import polars as pl

from rinktrack.analytics.games import Games
from rinktrack.analytics.ratings.people import joined
from rinktrack.analytics.stints import SIDES

IS_REGULAR = pl.col("game_type").fill_null("regular") == "regular"
_RANKED = {"points": "points", "corsi": "corsi_share", "xg": "xg_share"}
_TEAM = ["season", "team"]


def season_leaders(teams: pl.DataFrame, games: Games) -> pl.DataFrame:
    """Return each season's champion and its best team by points, Corsi share and xG share.

    `playoff_points` is the paper's scale: one for each round played, and one for the title.
    """
    last_periods = games.scan("events").group_by("game_id").agg(pl.max("period")).collect()
    played = games.games.join(last_periods, "game_id")
    results = pl.concat(
        played.select(
            *("season", "date", "game_type", "period"),
            team=f"{own}_team",
            opponent=f"{other}_team",
            won=pl.col(f"{own}_goals") > pl.col(f"{other}_goals"),
        )
        for own, other in (SIDES, SIDES[::-1])
    )
    points = pl.when("won").then(2).otherwise(pl.col("period") > 3).sum()
    standings = results.filter(IS_REGULAR).group_by(_TEAM).agg(points=points)
    rounds, last_day = pl.col("rounds"), pl.col("date")
    playoffs = (
        results.filter(game_type="playoffs")
        .sort("date")
        .group_by(_TEAM)
        .agg(pl.last("won", "date"), rounds=pl.col("opponent").n_unique())
        .with_columns(is_champion=pl.col("won") & (last_day == last_day.max().over("season")))
        .select(*_TEAM, "is_champion", playoff_points=rounds + pl.col("is_champion"))
    )
    table = joined(joined(teams, standings, _TEAM), playoffs, _TEAM)
    reached = pl.col("playoff_points")
    table = table.with_columns(
        *(
            pl.col(column).rank("min", descending=True).over("season").alias(f"{name}_rank")
            for name, column in _RANKED.items()
        ),
        playoff_points=pl.when(reached.count().over("season") > 0).then(reached.fill_null(0)),
    )
    titles = {"champion": pl.col("is_champion")}
    titles |= {f"best by {name}": pl.col(f"{name}_rank") == 1 for name in _RANKED}
    return pl.concat(
        table.filter(holds).select(
            "season", pl.lit(title).alias("title"), "team", "^.*_rank$", reached
        )
        for title, holds in titles.items()
    ).sort("season", maintain_order=True)
