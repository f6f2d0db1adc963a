"""The games that the metrics' models are fitted on, and those kept for testing them."""

from pathlib import Path

import polars as pl

from rinktrack.analytics import Games, open_games
from rinktrack.core.errors import InputError

_MIN_WHOLE_GAMES = 25


def split_games(games: Games) -> tuple[Games, Games]:
    """Keep the last fifth of each season apart."""
    is_early = (pl.int_range(pl.len()) < pl.len() * 4 // 5).over("season")
    table = games.games.sort("date", "game_id")
    return games.only(table.filter(is_early)["game_id"]), games.only(
        table.filter(~is_early)["game_id"]
    )


def whole_games(data: str | Path | Games) -> tuple[Games, Games]:
    games = open_games(data).select()
    game_ids = games.games.drop_nulls("home_goals")["game_id"]
    if len(game_ids) < _MIN_WHOLE_GAMES:
        raise InputError(
            f"{games.origin}: has {len(game_ids)} whole games with a score, and fitting needs"
            f" {_MIN_WHOLE_GAMES}; the shipped model needs none"
        )
    return split_games(games.only(game_ids))
