"""Possessions, carries and turnovers, from touches."""

import polars as pl

from rinktrack.analytics import schema

_MIN_CARRY_M = 3.0
_IS_LOST = pl.col("next_team") != pl.col("team")


def possessions(touches: pl.DataFrame) -> pl.DataFrame:
    """One row for each team's run of touches, with what ended it."""
    outcome = (
        pl.when(pl.col("release") == "goal")
        .then(pl.lit("goal"))
        .when(_IS_LOST)
        .then(pl.lit("lost"))
        .when(~pl.col("derived"))  # tracking may simply have lost sight of the play
        .then(pl.lit("whistle"))
    )
    whole = (
        touches.with_columns(outcome=outcome)
        .group_by("game_id", "possession", maintain_order=True)
        .agg(
            pl.col("row", "player_id", "track_id", "^.*0$").first(),
            pl.col("outcome", "^.*1$").last(),
            pl.col("confidence").mean(),
        )
    )
    return whole.select("row", "outcome", **_between(0, 1), type=pl.lit("possession"))


def carries(touches: pl.DataFrame) -> pl.DataFrame:
    length_m = (
        (pl.col("x_m1") - pl.col("x_m0")) ** 2 + (pl.col("y_m1") - pl.col("y_m0")) ** 2
    ).sqrt()
    has_ended = pl.col("release").is_not_null() | pl.col("next_team").is_not_null()
    kept = pl.col("release").is_not_null() | ~_IS_LOST
    return touches.filter(length_m >= _MIN_CARRY_M).select(
        "row", **_between(0, 1), type=pl.lit("carry"), success=pl.when(has_ended).then(kept)
    )


def turnovers(touches: pl.DataFrame) -> pl.DataFrame:
    """Every change of possession in play, after a shot too, as in Wilderoth et al. (2022)."""
    release = pl.col("release")
    return touches.filter(_IS_LOST).select(
        **_between(1, 2),
        row="last_row",
        type=pl.lit("turnover"),
        detail=pl.when(release.is_in(schema.SHOT_ATTEMPTS))
        .then(pl.lit("shot"))
        .otherwise(release.fill_null("carry")),
        other_player_id="next_player_id",
        other_track_id="next_track_id",
    )


def _between(start: int, end: int) -> dict[str, pl.Expr]:
    return {name: pl.col(name) for name in ("player_id", "track_id", "confidence")} | {
        "time_s": pl.col(f"time_s{start}"),
        "duration_s": (pl.col(f"time_s{end}") - pl.col(f"time_s{start}")).clip(0),
        "frame": pl.col(f"frame{start}"),
        "end_frame": pl.col(f"frame{end}"),
        "rink_x_m": pl.col(f"x_m{start}"),
        "rink_y_m": pl.col(f"y_m{start}"),
        "rink_end_x_m": pl.col(f"x_m{end}"),
        "rink_end_y_m": pl.col(f"y_m{end}"),
    }
