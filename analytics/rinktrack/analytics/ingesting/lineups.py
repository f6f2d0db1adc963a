"""Who was on the ice for each event, and the strength that follows."""

import polars as pl

from rinktrack.analytics.stints import SIDES, is_impossible, stints_from_shifts

_MOMENT_S = 0.001


def with_lineups(
    events: pl.DataFrame, shifts: pl.DataFrame, players: pl.DataFrame, games: pl.DataFrame
) -> pl.DataFrame:
    is_alone = pl.col("penalty_shot") | (pl.col("type") == "shootout_attempt")
    events = events.with_columns(impossible_lineup=is_impossible())
    is_counted = pl.all_horizontal(pl.col(f"{side}_skaters").is_between(3, 6) for side in SIDES)
    if len(shifts):
        events = _from_stints(events, stints_from_shifts(shifts, players, games))
    home, away, is_home = pl.col("home_skaters"), pl.col("away_skaters"), pl.col("is_home")
    own = pl.when(is_home).then(home).when(~is_home).then(away)
    strength = pl.concat_str(own, pl.lit("v"), home + away - own)
    return events.with_columns(
        strength=pl.when(is_alone).then(pl.lit("1v0")).when(is_counted).then(strength),
        impossible_lineup=pl.col("impossible_lineup") & ~is_alone,
        score_lead=(pl.col("home_score") - pl.col("away_score")) * (is_home.cast(pl.Int32) * 2 - 1),
    )


def _from_stints(events: pl.DataFrame, stints: pl.DataFrame) -> pl.DataFrame:
    """In the second of a change, those coming on get the face-off and what follows it."""
    clock_s = pl.col("period_time_s")
    faceoff_s = pl.when(pl.col("type") == "faceoff").then(clock_s).forward_fill()
    is_after = (faceoff_s.over("game_id", "period") == clock_s).fill_null(False) | (clock_s == 0)
    found = (
        events.select(
            "game_id",
            "period",
            at_s=clock_s + pl.when(is_after).then(_MOMENT_S).otherwise(-_MOMENT_S),
        )
        .with_row_index("row")
        .sort("at_s")
        .join_asof(
            stints.sort("start_s"),
            left_on="at_s",
            right_on="start_s",
            by=["game_id", "period"],
            check_sortedness=False,
        )
        .sort("row")
    )
    is_covered = pl.lit((found["at_s"] < found["end_s"]).fill_null(False))

    def charted(name: str) -> pl.Expr:
        return pl.when(is_covered).then(found[name])

    counts = [f"{side}_{name}" for side in SIDES for name in ("skaters", "net_empty")]
    lists = [*(f"{side}_on_ice" for side in SIDES), "impossible_lineup"]
    return events.with_columns(
        *(pl.coalesce(name, charted(name)) for name in counts),
        *(pl.coalesce(charted(name), name).alias(name) for name in lists),
    )
