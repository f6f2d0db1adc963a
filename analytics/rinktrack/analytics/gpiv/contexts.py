"""The contexts of Lambrix and Carlsson (2022): time, goal difference and manpower difference."""

import polars as pl

from rinktrack.analytics import schema
from rinktrack.analytics.games import Games
from rinktrack.analytics.ratings.ice_time import spells

REGULATION_S = 3 * schema.PERIOD_S
MAX_LEAD, MAX_MANPOWER = 7, 2
IN_REGULATION = pl.col("period") <= 3


def game_clock_s(period_time_s: str) -> pl.Expr:
    return (pl.col("period") - 1) * schema.PERIOD_S + pl.col(period_time_s)


def home_manpower(with_extra_attacker: bool) -> pl.Expr:
    """Without the extra attacker, only penalties make a difference."""

    def skaters(side: str) -> pl.Expr:
        count = pl.col(f"{side}_skaters")
        extra = pl.col(f"{side}_net_empty").fill_null(False)
        return count if with_extra_attacker else (count - extra).clip(3, 5)

    return (skaters("home") - skaters("away")).clip(-MAX_MANPOWER, MAX_MANPOWER)


def context_spells(games: Games, with_extra_attacker: bool) -> pl.DataFrame:
    """Cut the regulation time of finished games into spells of one context, as home sees it."""
    finished = games.only(games.games.filter("complete")["game_id"])
    lead = pl.col("home_score") - pl.col("away_score")
    goals = goal_contexts(finished, with_extra_attacker)
    sign = pl.col("is_home").cast(pl.Int32) * 2 - 1
    results = goals.group_by("game_id").agg(result=sign.sum().sign())
    rows = (
        spells(finished)
        .filter(IN_REGULATION)
        .select(
            "game_id",
            start_s=game_clock_s("start_s"),
            end_s=game_clock_s("end_s"),
            lead=lead.clip(-MAX_LEAD, MAX_LEAD),
            manpower=home_manpower(with_extra_attacker),
        )
    )
    return (
        rows.drop_nulls()
        .group_by(pl.struct("game_id", "lead", "manpower").rle_id().alias("spell"))
        .agg(pl.first("game_id", "lead", "manpower"), pl.min("start_s"), pl.max("end_s"))
        .join(results.lazy(), "game_id", "left")
        .with_columns(pl.col("result").fill_null(0))
        .sort("spell")
        .collect()
    )


def goal_contexts(games: Games, with_extra_attacker: bool) -> pl.DataFrame:
    """Return the goals of regulation time, each with the scorers' context before and after it."""
    sign = pl.col("is_home").cast(pl.Int32) * 2 - 1
    home, before = home_manpower(with_extra_attacker), pl.col("manpower")
    restart = pl.when(pl.col("type") == "faceoff").then(home).shift(-1).over("game_id") * sign
    # A minor penalty ends with the goal and a major does not: the next face-off tells which.
    ends_penalty = (before > 0) & (pl.col("restart") < before).fill_null(True)
    rows = games.scan("events").filter(IN_REGULATION, pl.col("type").is_in(["goal", "faceoff"]))
    return (
        rows.with_columns(
            manpower=pl.when(~pl.col("penalty_shot")).then(home * sign), restart=restart
        )
        .filter(type="goal")
        .with_columns(manpower=pl.coalesce(before, "restart", 0))
        .with_columns(
            clock_s=game_clock_s("period_time_s").clip(0, REGULATION_S).cast(pl.Int32),
            lead=pl.col("score_lead").clip(-MAX_LEAD, MAX_LEAD),
            manpower_after=before - (ends_penalty & ~pl.col("penalty_shot")),
        )
        .collect()
    )
