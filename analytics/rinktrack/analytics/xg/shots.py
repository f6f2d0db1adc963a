"""Unblocked shots, each with what was known just before it."""

from collections.abc import Callable

import polars as pl

from rinktrack.analytics import schema
from rinktrack.analytics.games import Games

# What every play-by-play records. Line changes are left out: a goal brings one in its own second.
EARLIER_TYPES = ("shot", "missed_shot", "blocked_shot", "faceoff", "hit", "giveaway", "takeaway")
SHOWN = (
    *("game_id", "event_id", "period", "period_time_s", "time_s", "frame", "team", "opponent"),
    *("player_id", "type", "detail", "strength", "score_lead", "x_m", "y_m", "source_xg"),
)
_KIND, _PLAY = pl.col("type"), ("game_id", "sequence")
_IS_SHOT = _KIND.is_in(schema.UNBLOCKED_SHOTS)


def shots_in_context(games: Games) -> pl.DataFrame:
    """Places are `along_m` out from the attacked goal line and `across_m` from the middle."""
    goal_lines = games.scan("games").select("game_id", "goal_line_x_m", "season")
    own, other = (sides("home", "away"), sides("away", "home"))
    # A camera that cannot tell the ends still sees which goal a shot flies at.
    sign = pl.coalesce("attack_sign", pl.when("derived").then(pl.col("rink_x_m").sign()))
    events = (
        games.scan("events")
        .filter(_KIND.is_in([*EARLIER_TYPES, "goal"]))
        .join(goal_lines, "game_id", maintain_order="left")
        .with_columns(
            sign=sign,
            spot_x_m=pl.coalesce("rink_x_m", "rink_end_x_m"),
            spot_y_m=pl.coalesce("rink_y_m", "rink_end_y_m"),
            play=pl.struct(_PLAY).rle_id(),
            spell=pl.struct("game_id", "home_skaters", "away_skaters").rle_id(),
        )
    )
    is_attempt = _KIND.is_in(schema.SHOT_ATTEMPTS)
    return (
        events.select(
            *SHOWN,
            *("is_home", "penalty_shot", "season"),
            **_place("", pl.col("rink_x_m"), pl.col("rink_y_m")),
            **_earlier("last_", lambda column: column.shift()),
            **_earlier("second_", lambda column: column.shift(2)),
            **_earlier("attempt_", lambda column: _latest(column, is_attempt)),
            **_earlier("faceoff_", lambda column: _latest(column, _KIND == "faceoff")),
            strength_age_s=pl.col("time_s") - pl.col("time_s").first().over("spell"),
            skaters=own("skaters"),
            defenders=other("skaters"),
            net_empty=other("net_empty"),
            own_net_empty=own("net_empty"),
            is_play_by_play=(_KIND == "hit").any().over("game_id"),
            is_goal=_KIND == "goal",
        )
        .filter(_IS_SHOT)
        .collect()
    )


def sides(if_home: str, if_away: str) -> Callable[[str], pl.Expr]:
    is_home = pl.col("is_home")
    return lambda name: (
        pl.when(is_home).then(f"{if_home}_{name}").when(~is_home).then(f"{if_away}_{name}")
    )


def _latest(column: pl.Expr, is_wanted: pl.Expr) -> pl.Expr:
    row = pl.when(is_wanted).then(pl.int_range(pl.len())).forward_fill().shift()
    return column.gather(row)


def _earlier(prefix: str, of_event: Callable[[pl.Expr], pl.Expr]) -> dict[str, pl.Expr]:
    """Describe an earlier event of the same sequence, as the shooter's team sees it."""

    def value(name: str) -> pl.Expr:
        return pl.when(of_event(pl.col("play")) == pl.col("play")).then(of_event(pl.col(name)))

    return _place(prefix, value("spot_x_m"), value("spot_y_m")) | {
        f"{prefix}type": value("type"),
        f"{prefix}is_own": value("team") == pl.col("team"),
        f"{prefix}ago_s": (pl.col("time_s") - value("time_s")).round().clip(0),
    }


def _place(prefix: str, rink_x_m: pl.Expr, rink_y_m: pl.Expr) -> dict[str, pl.Expr]:
    return {
        f"{prefix}along_m": pl.col("goal_line_x_m") - rink_x_m * pl.col("sign"),
        f"{prefix}across_m": rink_y_m * pl.col("sign"),
    }
