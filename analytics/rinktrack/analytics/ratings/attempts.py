"""Shot attempts, and the counts, shares and rates that Johansson et al. (2022) make of them."""

from pathlib import Path

import polars as pl

from rinktrack.analytics import schema
from rinktrack.analytics.choices import either_at_strength, rows_at_strength
from rinktrack.analytics.games import Games
from rinktrack.analytics.ratings.adjustment import adjusted, total, with_context
from rinktrack.analytics.ratings.people import per_60, ratio, share_se, with_season
from rinktrack.analytics.xg import analyze_xg

_KIND = pl.col("type")
_MEASURES = {
    "corsi": pl.lit(1),
    "fenwick": (_KIND != "blocked_shot").cast(pl.Int32),
    "shots": _KIND.is_in(["shot", "goal"]).cast(pl.Int32),
    "goals": (_KIND == "goal").cast(pl.Int32),
}
_USED = (
    *("game_id", "event_id", "type", "team", "opponent", "is_home", "player_id", "assist1_id"),
    *("assist2_id", "strength", "score_lead", "home_on_ice", "away_on_ice", "impossible_lineup"),
    "penalty_shot",
)
SUMMED = (*_MEASURES, "xg", "xg_squared", "adjusted_corsi", "adjusted_xg")


def attempts_of(
    games: Games, time: pl.DataFrame, model: str | Path | None, strength: str | None
) -> pl.DataFrame:
    """Return one row for each attempt, with what it adds to each measure in `SUMMED`.

    Both teams' attempts are there whenever one has `strength`: a power play also allows shots.
    """
    rows = games.scan("events").filter(_KIND.is_in(schema.SHOT_ATTEMPTS)).select(_USED).collect()
    xg = analyze_xg(games, model=model).select("game_id", "event_id", "xg")
    rows = rows_at_strength(rows, strength, games.origin, either_at_strength).drop_nulls("team")
    rows = rows.join(xg, ["game_id", "event_id"], "left", maintain_order="left")
    rows = with_context(with_season(rows, games)).with_columns(
        pl.col("xg").fill_null(0), **_MEASURES
    )
    time = with_context(time.filter(either_at_strength(strength)))
    return rows.with_columns(
        xg_squared=pl.col("xg") ** 2,
        **{f"adjusted_{name}": adjusted(amounts(rows, name), time) for name in ("corsi", "xg")},
    )


def amounts(attempts: pl.DataFrame, measure: str) -> pl.DataFrame:
    amount = pl.col(measure).cast(pl.Float64)
    return attempts.select("venue", "score_state", kind=pl.lit(measure), amount=amount)


def for_and_against(sided: pl.LazyFrame, key: list[str]) -> pl.DataFrame:
    """Sum the rows of `from_both_sides`."""
    sums = sided.group_by(*key, "is_for").agg(
        pl.col(SUMMED).sum(), is_adjusted=pl.col("adjusted_corsi").count() > 0
    )
    sums = sums.with_columns(pl.when("is_adjusted").then(pl.col("^adjusted_.*$")))
    sides = {"for": pl.col("is_for"), "against": ~pl.col("is_for")}
    columns = (
        total(pl.col(name).filter(is_side)).alias(f"{name}_{side}")
        for name in SUMMED
        for side, is_side in sides.items()
    )
    return sums.collect().group_by(key).agg(columns)


def with_rates(table: pl.DataFrame) -> pl.DataFrame:
    """Takes the sums and `time_s`. With time but no attempt, the sums are zero."""
    sums = pl.col("^.*_(for|against)$")
    is_idle = pl.col("corsi_for").is_null() & pl.col("time_s").is_not_null()
    table = table.with_columns(pl.when(is_idle).then(0).otherwise(sums).name.keep())

    def both(name: str) -> tuple[pl.Expr, pl.Expr]:
        return pl.col(f"{name}_for"), pl.col(f"{name}_against")

    shares = {
        f"{name}_share": ratio(both(name)[0], pl.sum_horizontal(both(name)))
        for name in ("corsi", "fenwick", "goals", "xg", "adjusted_corsi", "adjusted_xg")
    }
    (xg, xg_against), (squares, squares_against) = both("xg"), both("xg_squared")
    spread = (xg_against**2 * squares + xg**2 * squares_against).sqrt()
    scored, conceded = (ratio(g, s) for g, s in zip(both("goals"), both("shots"), strict=True))
    return table.with_columns(
        **shares,
        corsi_share_se=share_se(shares["corsi_share"], pl.sum_horizontal(both("corsi"))),
        xg_share_se=ratio(spread, (xg + xg_against) ** 2),
        **{
            f"{name}_{side}_per_60": per_60(pl.col(f"{name}_{side}"))
            for name in ("corsi", "fenwick", "goals", "xg")
            for side in ("for", "against")
        },
        xg_per_shot_for=ratio(xg, pl.col("fenwick_for")),
        xg_per_shot_against=ratio(xg_against, pl.col("fenwick_against")),
        shooting_share=scored,
        save_share=1 - conceded,
        pdo=scored + 1 - conceded,
    ).drop("^xg_squared.*$")
