"""What the NHL's play-by-play has in common, whoever fetched it."""

import polars as pl

from rinktrack.analytics import schema
from rinktrack.analytics.runs import rink_columns
from rinktrack.core.rink import FOOT_M, NHL

_GAME_TYPES = {1: "preseason", 2: "regular", 3: "playoffs"}
_SHOOTOUT_PERIOD = 5  # in the playoffs, a second overtime
_NUMBER = pl.col("number")  # as in 2018020001: season, type and game
_GAME_TYPE = _NUMBER // 10_000 % 100
GAME_ID = pl.format("nhl-{}", _NUMBER).alias("game_id")


def nhl_games(table: pl.DataFrame, source: str) -> pl.DataFrame:
    """Takes `copy`, `number`, `date`, `home_team` and `away_team`."""
    return table.select(
        "copy",
        GAME_ID,
        "date",
        "home_team",
        "away_team",
        league=pl.lit("nhl"),
        season=_NUMBER // 1_000_000,
        game_type=_GAME_TYPE.replace_strict(_GAME_TYPES, default=None),
        source=pl.lit(source),
        **rink_columns(NHL),
    )


def nhl_events(table: pl.DataFrame) -> pl.DataFrame:
    """Takes event columns, with `number`, and `x_ft` and `y_ft` as the feed has them."""
    kind, x_m, y_m = pl.col("type"), pl.col("x_ft") * FOOT_M, pl.col("y_ft") * FOOT_M
    in_shootout = (pl.col("period") == _SHOOTOUT_PERIOD) & (_GAME_TYPE != 3)
    is_attempt = in_shootout & kind.is_in([*schema.SHOT_ATTEMPTS, "failed_attempt"])
    is_block = kind == "blocked_shot"  # its spot is where the shot ended
    return table.with_columns(
        pl.when(~in_shootout).then(pl.col("^.*_score$")),  # some feeds count its goals
        time_s=(pl.col("period") - 1) * schema.PERIOD_S + pl.col("period_time_s"),
        type=pl.when(is_attempt)
        .then(pl.lit("shootout_attempt"))
        .otherwise(kind.replace("failed_attempt", "other")),
        success=pl.when(is_attempt).then(kind == "goal"),
        penalty_shot=pl.col("penalty_shot") & ~in_shootout & kind.is_in(schema.SHOT_ATTEMPTS),
        rink_x_m=pl.when(~is_block).then(x_m),
        rink_y_m=pl.when(~is_block).then(y_m),
        rink_end_x_m=pl.when(is_block).then(x_m),
        rink_end_y_m=pl.when(is_block).then(y_m),
    )
