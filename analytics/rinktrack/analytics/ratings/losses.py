"""Losses of the puck, with what the other team made of its next possession."""

from pathlib import Path

import polars as pl

from rinktrack.analytics.games import Games
from rinktrack.analytics.xg import analyze_xg

MIN_POSSESSION_S = 1.5
_UNSEEN_POSSESSION_S = 15.0  # play-by-play misses most changes of possession
_KIND = pl.col("type")
_POSSESSION = ["game_id", "possession"]
_SHOWN = ("game_id", "event_id", "period", "period_time_s", "time_s", "frame")


def shots_by_possession(games: Games, model: str | Path | None) -> pl.DataFrame:
    where = games.scan("events").select("game_id", "event_id", "possession", "sequence")
    shots = analyze_xg(games, model=model).lazy().join(where, ["game_id", "event_id"])
    return shots.select(*_POSSESSION, "sequence", "xg", "is_goal", shot_s="time_s").collect()


def deliberate_possessions(games: Games) -> pl.DataFrame:
    """Shorter ones are reflexes rather than decisions."""
    lasts = pl.col("duration_s") >= MIN_POSSESSION_S
    possessions = games.scan("events").filter(lasts, type="possession")
    return possessions.select(*_POSSESSION, "team").collect()


def losses_of(games: Games, shots: pl.DataFrame) -> pl.DataFrame:
    """Apply the filters of Wilderoth et al. (2022), apart from strength."""
    is_followed = (_KIND == "possession").any().over("game_id")
    is_taken = _KIND == "takeaway"

    def losers(column: str, as_taken: pl.Expr) -> pl.Expr:
        return pl.when(is_taken).then(as_taken).otherwise(column).alias(column)

    ends = {"offensive": "defensive", "defensive": "offensive"}
    losses = (
        games.scan("events")
        .filter(
            pl.when(is_followed)
            .then(_KIND == "turnover")
            .otherwise(is_taken | (_KIND == "giveaway"))
        )
        .select(
            *_SHOWN,
            *("possession", "sequence", "derived"),
            losers("team", pl.col("opponent")),
            losers("player_id", pl.col("other_player_id")),
            losers("strength", pl.col("strength").str.reverse()),
            losers("zone", pl.col("zone").replace(ends)),
            *(losers(axis, -pl.col(axis)) for axis in ("x_m", "y_m")),
            how=pl.when("derived").then("detail").otherwise(_KIND),
            next_possession=pl.col("possession") + ~is_taken,
        )
        .collect()
    )
    goalies = games.players.filter(role="goalie")
    lasted = losses.join(deliberate_possessions(games), _POSSESSION, "semi")
    losses = pl.concat([lasted, losses.filter(~pl.col("derived"))])
    losses = losses.join(goalies, ["game_id", "team", "player_id"], "anti")
    after_s = pl.col("shot_s") - pl.col("time_s")
    is_soon = after_s.is_between(0, _UNSEEN_POSSESSION_S) & (
        pl.col("sequence") == pl.col("sequence_right")
    )
    sequels = (
        losses.join(shots, left_on=["game_id", "next_possession"], right_on=_POSSESSION)
        .filter(pl.col("derived") | is_soon)
        .group_by("game_id", "event_id")
        .agg(
            goal_against=pl.any("is_goal"),
            xg_against=1 - (1 - pl.col("xg")).product(),  # one possession gives one goal at most
            time_to_goal_s=after_s.filter("is_goal").min().clip(0),
        )
    )
    return (
        losses.join(sequels, ["game_id", "event_id"], "left")
        .with_columns(pl.col("goal_against").fill_null(False), pl.col("xg_against").fill_null(0))
        .drop("next_possession", "sequence", "derived")
        .sort("game_id", "event_id")
    )
