"""Corsi, Fenwick and expected goals of teams (Johansson, Wilderoth and Sattari 2022)."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from rinktrack.analytics.choices import at_strength, one_of
from rinktrack.analytics.games import Games, open_games, rink_of
from rinktrack.analytics.ratings import figures
from rinktrack.analytics.ratings.adjustment import coefficients, with_context
from rinktrack.analytics.ratings.attempts import amounts, attempts_of, for_and_against, with_rates
from rinktrack.analytics.ratings.ice_time import team_time
from rinktrack.analytics.ratings.leaders import IS_REGULAR, season_leaders
from rinktrack.analytics.ratings.people import from_both_sides, joined, per_60, ratio, with_season
from rinktrack.analytics.xg import analyze_xg, draw_shot_map

if TYPE_CHECKING:
    from matplotlib.axes import Axes

QUADRANTS = ("DULL", "BAD", "GOOD", "FUN")
_KEYS = {
    "team": ["season", "team"],
    "game": ["season", "game_id", "team"],
    "strength": ["season", "team", "strength"],
}
_WIDE_RINK_M = 28


def analyze_teams(
    games: str | Path | Games,
    *,
    by: str | None = None,
    model: str | Path | None = None,
    strength: str | None = None,
) -> pl.DataFrame:
    """Return a row for each team and season, or as `by` says. `model` is one of expected goals."""
    games, by = open_games(games), one_of("table", by, [*_KEYS, "season", "adjustment", "leaders"])
    if by == "leaders":
        regular = games.only(games.games.filter(IS_REGULAR)["game_id"])
        return season_leaders(
            analyze_teams(regular, model=model, strength=strength or "5v5"), games
        )
    time = team_time(games)
    attempts = attempts_of(games, time, model, strength)
    time = with_season(time.filter(at_strength(strength)), games)
    if by == "adjustment":
        own = attempts.filter(at_strength(strength))
        measures = pl.concat(amounts(own, name) for name in ("corsi", "fenwick", "xg"))
        return coefficients(measures, with_context(time))
    key = _KEYS.get(by, _KEYS["team"])
    sided = from_both_sides(attempts.lazy()).filter(at_strength(strength))
    table = time.group_by(key).agg(games=pl.col("game_id").n_unique(), time_s=pl.sum("time_s"))
    table = table.join(
        for_and_against(sided, key), key, "full", nulls_equal=True, coalesce=True
    ).drop_nulls("team")
    table = joined(with_rates(table), _quadrants(sided, time, key, threshold_per_60(games)), key)
    return season_trend(table) if by == "season" else table.sort(key)


def threshold_per_60(games: Games) -> float:
    """The paper's line between few and many attempts: 55 in the NHL, 50 on Sweden's wide ice."""
    return 50.0 if (games.games["width_m"] > _WIDE_RINK_M).fill_null(False).all() else 55.0


def _quadrants(
    sided: pl.LazyFrame, time: pl.DataFrame, key: list[str], line: float
) -> pl.DataFrame:
    """These are always of play at five on five."""
    is_for, full = pl.col("is_for"), at_strength("5v5")
    counts = sided.filter(full).group_by(key).agg(own=is_for.sum(), other=(~is_for).sum())
    table = joined(time.filter(full).group_by(key).agg(pl.sum("time_s")), counts.collect(), key)
    is_high = (per_60(pl.col(side).fill_null(0)) > line for side in ("own", "other"))
    number = 2 * next(is_high).cast(pl.Int32) + next(is_high)
    names = dict(enumerate(QUADRANTS))
    return table.select(*key, quadrant=number.replace_strict(names, default=None))


def season_trend(teams: pl.DataFrame) -> pl.DataFrame:
    """The league's rates, their mean over the last three seasons, and the quadrants' sizes."""
    sums = pl.col("time_s", "corsi_for", "fenwick_for", "xg_for", "goals_for").sum()
    sizes = {name.lower(): (pl.col("quadrant") == name).sum() for name in QUADRANTS}
    rates = {f"{name}_per_60": per_60(pl.col(f"{name}_for")) for name in ("corsi", "xg", "goals")}
    moving = rates["corsi_per_60"].rolling_mean(3, min_samples=1)
    return (
        teams.group_by("season")
        .agg(sums, teams=pl.len(), **sizes)
        .sort("season")
        .select(
            *("season", "teams", "time_s"),
            **rates,
            corsi_per_60_over_3_seasons=moving,
            xg_per_shot=ratio(pl.col("xg_for"), pl.col("fenwick_for")),
            **{name: name for name in sizes},
        )
    )


def teams_figures(
    games: Games, *, model: str | Path | None = None, strength: str | None = None
) -> Iterator[tuple[str, Axes]]:
    has_strength = games.scan("events").select(pl.col("strength").count()).collect().item()
    teams = analyze_teams(
        games, model=model, strength=strength or ("5v5" if has_strength else None)
    )
    yield "quadrants", figures.draw_quadrants(teams, line_per_60=threshold_per_60(games))
    yield "shares", figures.draw_shares(teams)
    if teams["season"].n_unique() > 1:
        yield "trend", figures.draw_trend(season_trend(teams))
        yield "quadrant-trend", figures.draw_quadrant_trend(season_trend(teams))
    shots = analyze_xg(games, model=model, strength=strength)
    yield "shots", draw_shot_map(shots, rink=rink_of(games.games.row(0, named=True)))
