"""Players' own shots and points, and the shots for and against while they were on the ice."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from rinktrack.analytics.choices import at_strength, one_of
from rinktrack.analytics.games import Games, open_games
from rinktrack.analytics.ratings import figures
from rinktrack.analytics.ratings.attempts import SUMMED, attempts_of, for_and_against, with_rates
from rinktrack.analytics.ratings.ice_time import (
    player_time,
    team_time,
    warn_of_games_without_lineups,
)
from rinktrack.analytics.ratings.people import (
    PLAYER,
    from_both_sides,
    joined,
    per_60,
    scoring,
    with_names,
    with_season,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_KEYS = {
    "player": PLAYER,
    "team": [*PLAYER, "team"],
    "game": [*PLAYER, "game_id"],
    "strength": [*PLAYER, "strength"],
}
_OWN = ("goals", "assists", "points", "attempts", "shots", "xg")


def analyze_players(
    games: str | Path | Games,
    *,
    by: str | None = None,
    model: str | Path | None = None,
    strength: str | None = None,
) -> pl.DataFrame:
    """Return a row for each player and season, or as `by` says. `model` is one of expected goals.

    Games that do not say who was on the ice count in a player's own totals, and in no rate.
    """
    games, key = open_games(games), _KEYS[one_of("table", by, _KEYS)]
    attempts = attempts_of(games, team_time(games), model, strength)
    time = with_season(player_time(games).filter(at_strength(strength)), games)
    is_timed = pl.col("game_id").is_in(time["game_id"].unique().implode())
    warn_of_games_without_lineups(games)
    is_charted = pl.col("game_id").is_in(games.games.filter(lineups="shifts")["game_id"].implode())
    time = time.group_by(key).agg(pl.sum("time_s"), time_estimated=~is_charted.all())
    sided = from_both_sides(attempts.lazy().filter(is_timed)).with_columns(player_id="on_ice")
    on_ice = (
        sided.filter(at_strength(strength)).select(*key, "is_for", *SUMMED).explode("player_id")
    )
    attempts = attempts.filter(at_strength(strength))
    own, timed = _own(attempts, key), _own(attempts.filter(is_timed), key)
    listed = [] if "strength" in key else [with_season(games.players, games)]
    table = pl.concat(rows.select(key) for rows in (*listed, time, own)).unique()
    table = joined(table.drop_nulls("player_id"), own, key).with_columns(pl.col(_OWN).fill_null(0))
    rates = joined(time, timed, key).select(
        *key, *(per_60(pl.col(name).fill_null(0)).alias(f"{name}_per_60") for name in _OWN)
    )
    for more in (with_rates(joined(time, for_and_against(on_ice, key), key)), rates):
        table = joined(table, more, key)
    named = with_names(table, games, [name for name in key if name != "strength"])
    return named.sort("season", -pl.col("points").cast(pl.Int64), *key[1:])


def _own(attempts: pl.DataFrame, key: list[str]) -> pl.DataFrame:
    shots = attempts.group_by(key).agg(pl.sum("shots", "xg"), attempts=pl.len())
    points = scoring(attempts.filter(type="goal"), key)
    return points.join(shots, key, "full", nulls_equal=True, coalesce=True)


def players_figures(
    games: Games, *, model: str | Path | None = None, strength: str | None = None
) -> Iterator[tuple[str, Axes]]:
    players = analyze_players(games, model=model, strength=strength)
    yield "finishing", figures.draw_finishing(players)
