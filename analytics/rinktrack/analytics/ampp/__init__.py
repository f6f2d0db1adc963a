"""Adjusted minus/plus probability (Schuckers 2011). See docs/ratings.md."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from rinktrack.analytics.ampp.plays import WINDOW_S, event_values, plays_of, window_curve
from rinktrack.analytics.ampp.regression import FOLDS, regress
from rinktrack.analytics.choices import one_of, rows_at_strength
from rinktrack.analytics.games import Games, open_games
from rinktrack.analytics.ratings.figures import draw_leaders
from rinktrack.analytics.ratings.ice_time import player_time, warn_of_games_without_lineups
from rinktrack.analytics.ratings.people import PLAYER, joined, with_names, with_season
from rinktrack.analytics.stints import SIDES
from rinktrack.core.errors import InputError, warn
from rinktrack.core.figures import GREY, MARKERS, axes_or_new

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_KEY = [*PLAYER, "team"]
_PLAYS_PER_PLAYER, _REGULAR_SHARE = 10, 0.35


def analyze_ampp(
    games: str | Path | Games, *, by: str | None = None, strength: str | None = None
) -> pl.DataFrame:
    """Rate each player, for each team and season, by goal difference per play beyond the expected.

    `by` may instead ask for the values of each `event`, their growth by the `second`, or the
    ratings of `traded` players side by side.
    """
    games, by = open_games(games), one_of("table", by, ("player", "event", "second", "traded"))
    plays = rows_at_strength(plays_of(games), strength, games.origin)
    if by in ("event", "second") and len(plays):
        return event_values(plays) if by == "event" else window_curve(plays)
    outcome = pl.col("outcome")
    surprise = outcome - outcome.mean().over("kind", "window_s")
    plays = plays.with_columns(response=pl.when("is_home").then(surprise).otherwise(-surprise))
    plays = plays.filter(~pl.col("impossible_lineup")).drop_nulls(["home_on_ice", "away_on_ice"])
    seasons = {key[0]: _rate(rows, games) for key, rows in plays.group_by("season")}
    needs = (
        f"AMPP needs more: {FOLDS} games of a season that list who was on the ice,"
        f" and {_PLAYS_PER_PLAYER} plays for each player"
    )
    if not (tables := [table for table in seasons.values() if table is not None]):
        raise InputError(f"{games.origin}: {needs}")
    warn_of_games_without_lineups(games)
    for season in (season for season, table in seasons.items() if table is None):
        warn(f"season {season} is left out. {needs}")
    time = with_season(player_time(games), games).group_by(_KEY).agg(pl.sum("time_s"))
    table = with_names(joined(pl.concat(tables), time, _KEY), games, _KEY)
    skaters = pl.when(pl.col("role").ne_missing("goalie")).then("ridge")
    table = table.with_columns(rank=skaters.rank("min", descending=True).over("season"))
    return _traded(table) if by == "traded" else table.sort("season", "rank", nulls_last=True)


def _rate(plays: pl.DataFrame, games: Games) -> pl.DataFrame | None:
    plays = plays.join(games.games.select("game_id", "home_team", "away_team"), "game_id")
    plays = plays.with_row_index("play")
    cells = pl.concat(
        plays.select(
            "play",
            pl.col(f"{side}_team").cast(pl.Categorical).alias("team"),
            player_id=f"{side}_on_ice",
        )
        .explode("player_id")
        .drop_nulls()
        .with_columns(sign=sign)
        for side, sign in zip(SIDES, (1.0, -1.0), strict=True)
    )
    players = cells.group_by("player_id", "team").len("plays").sort("player_id", "team")
    if plays["game_id"].n_unique() < FOLDS or len(plays) < _PLAYS_PER_PLAYER * len(players):
        return None
    cells = cells.join(players.with_row_index("column"), ["player_id", "team"])
    sign, play, column = (cells[name].to_numpy() for name in ("sign", "play", "column"))
    on_ice = csr_array((sign, (play, column)), shape=(len(plays), len(players)))
    game = plays["game_id"].rank("dense").to_numpy().astype(np.int64) - 1
    return players.with_columns(
        pl.col("team").cast(pl.String),
        season=pl.lit(plays["season"][0], pl.Int32),
        **regress(on_ice, plays["response"].to_numpy(), game),
    )


def _traded(table: pl.DataFrame) -> pl.DataFrame:
    """A player's two longest stays in one season, as in the paper's Table 5."""
    skaters = table.filter(pl.len().over(PLAYER) > 1, pl.col("rank").is_not_null())
    shown = pl.col("team", "time_s", "ampp", "ridge")
    return (
        skaters.sort("plays", descending=True)
        .group_by(PLAYER)
        .agg(pl.first("name"), shown.first(), shown.get(1).name.prefix("other_"))
        .with_columns(difference=pl.col("ampp") - pl.col("other_ampp"))
        .sort(PLAYER)
    )


def draw_window_curve(curve: pl.DataFrame, ax: Axes | None = None) -> Axes:
    ax = axes_or_new(ax)
    for number, rows in enumerate(curve.filter(pl.col("second") > 0).partition_by("kind")):
        (line,) = ax.plot(rows["second"], rows["change"], label=rows["kind"][0].replace("_", " "))
        line.set(marker=MARKERS[number % len(MARKERS)], ms=3, lw=1, ls="-:"[number >= 8])
    ax.axvline(WINDOW_S, color=GREY, linewidth=0.8)
    ax.set(xlabel="Seconds after the play", ylabel="Goal difference added in that second")
    ax.legend(fontsize=8, ncols=2)
    return ax


def ampp_figures(games: Games, *, strength: str | None = None) -> Iterator[tuple[str, Axes]]:
    yield "window", draw_window_curve(analyze_ampp(games, by="second", strength=strength))
    skaters = analyze_ampp(games, strength=strength).drop_nulls("rank")
    regulars = skaters.filter(pl.col("plays") >= _REGULAR_SHARE * pl.max("plays"))
    yield "leaders", draw_leaders(regulars, column="ridge", title="AMPP by ridge, goals per play")
