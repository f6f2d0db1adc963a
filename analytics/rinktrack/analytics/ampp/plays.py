"""Plays, their outcomes, and what each kind of play is worth (Schuckers 2011)."""

import polars as pl

from rinktrack.analytics import schema
from rinktrack.analytics.games import Games
from rinktrack.analytics.ratings.people import with_season

WINDOW_S, _CURVE_S = 10, 60
_PLAYS = (*schema.SHOT_ATTEMPTS, "faceoff", "giveaway", "hit", "penalty", "takeaway")
_KIND = pl.col("type")
_USED = (
    *(
        "game_id",
        "period",
        "period_time_s",
        "type",
        "zone",
        "is_home",
        "strength",
        "penalty_minutes",
    ),
    *("home_on_ice", "away_on_ice", "impossible_lineup"),
)


def plays_of(games: Games) -> pl.DataFrame:
    """Return each play with the seconds to its team's next goal, and to the other team's.

    A goal is a shot whose own outcome is in `went_in`. No look ahead leaves the period.
    """
    time_s, is_home, is_goal = pl.col("period_time_s"), pl.col("is_home"), _KIND == "goal"

    def wait_s(is_scorer: pl.Expr) -> pl.Expr:
        goal_s = pl.when(is_goal & is_scorer).then(time_s).shift(-1).backward_fill()
        return goal_s.over("game_id", "period") - time_s

    home_s, away_s = wait_s(is_home), wait_s(~is_home)
    penalty_s = 60 * pl.col("penalty_minutes").fill_null(2).replace(0, None)
    plays = (
        games.scan("events")
        .filter(_KIND.is_in(_PLAYS), is_home.is_not_null(), ~pl.col("penalty_shot"))
        .select(_USED)
        .with_columns(
            kind=pl.when(_KIND == "faceoff")
            .then(pl.concat_str(_KIND, "zone", separator="_", ignore_nulls=True))
            .otherwise(_KIND.replace("goal", "shot")),
            window_s=pl.when(_KIND == "penalty").then(penalty_s).fill_null(WINDOW_S),
            went_in=is_goal,
            scores_in_s=pl.when(is_home).then(home_s).otherwise(away_s),
            concedes_in_s=pl.when(is_home).then(away_s).otherwise(home_s),
        )
        .collect()
    )
    scores, concedes = (
        _within(f"{what}_in_s", pl.col("window_s")) for what in ("scores", "concedes")
    )
    return with_season(plays, games).with_columns(
        scores=scores,
        concedes=concedes,
        outcome=(scores | pl.col("went_in")).cast(pl.Float64) - concedes,
    )


def _within(column: str, limit_s: pl.Expr | int) -> pl.Expr:
    return (pl.col(column) <= limit_s).fill_null(False)


def event_values(plays: pl.DataFrame) -> pl.DataFrame:
    """The paper's Table 2, as the team that makes the play sees it."""
    outcome = pl.col("outcome")
    return (
        plays.group_by("kind", "window_s")
        .agg(
            pl.len().alias("plays"),
            pl.mean("went_in", "scores", "concedes"),
            value=outcome.mean(),
            value_se=outcome.std() / pl.len().sqrt(),
        )
        .sort("kind", "window_s")
    )


def window_curve(plays: pl.DataFrame) -> pl.DataFrame:
    """The paper's Figure 1: what each further second adds to a play's goal difference."""
    plays = plays.filter(pl.col("kind") != "penalty")
    seconds = pl.DataFrame({"second": range(_CURVE_S + 1)})
    table = plays.group_by("kind").len("plays").join(seconds, how="cross")
    for what in ("scores", "concedes"):
        second = pl.col(f"{what}_in_s").ceil().cast(pl.Int64).alias("second")
        table = table.join(plays.group_by("kind", second).len(what), ["kind", "second"], "left")
    scores, concedes = (pl.col(what).fill_null(0).cast(pl.Int64) for what in ("scores", "concedes"))
    change = (scores - concedes) / pl.col("plays")
    return table.sort("kind", "second").select(
        "kind", "second", change=change, cumulative=change.cum_sum().over("kind")
    )
