"""`rinktrack analyze value`: actions, players, and the danger of entries and passes."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from rinktrack.analytics.choices import at_strength, one_of, rows_at_strength
from rinktrack.analytics.games import Games, open_games, rink_of
from rinktrack.analytics.snapshots.holds import IS_MOVE, SHOT
from rinktrack.analytics.snapshots.players import by_player, known_sum, people_of, per_60_seen
from rinktrack.analytics.snapshots.tracked import TrackedGame, tracked_games
from rinktrack.analytics.value.actions import IMPACTS, action_values
from rinktrack.analytics.value.curve import value_curve
from rinktrack.analytics.value.danger import danger_by_kind, entries_of, pass_kind, with_goals
from rinktrack.analytics.value.figures import (
    draw_danger,
    draw_player_values,
    draw_value_curve,
    draw_value_map,
)
from rinktrack.analytics.value.model import ValueModel, open_value_model
from rinktrack.core.errors import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_TABLES = ("action", "player", "entry", "pass", "frame")
_COLUMNS = (
    *("game_id", "event_id", "period", "period_time_s", "time_s", "frame", "team", "strength"),
    *(
        "player_id",
        "track_id",
        "action",
        "pass_kind",
        "success",
        "x_m",
        "y_m",
        "end_x_m",
        "end_y_m",
    ),
    *("value_start", "value_end", *IMPACTS, "goal_follows", "skaters_seen"),
)


def analyze_value(
    games: str | Path | Games,
    *,
    by: str | None = None,
    model: ValueModel | str | Path | None = None,
    strength: str | None = None,
) -> pl.DataFrame:
    """Return the value of each action in goals, or the table of a player, entry, pass or frame.

    Every table says in `model_games` how many games the model was fitted on.
    """
    games, by, model = open_games(games), one_of("table", by, _TABLES), open_value_model(model)
    table = _table(games, by, model, strength)
    model.tell_if_small()
    return table.with_columns(model_games=model.games)


def value_figures(
    games: Games, *, model: str | Path | None = None, strength: str | None = None
) -> Iterator[tuple[str, "Axes"]]:
    fitted, first = open_value_model(model), games.games.row(0, named=True)
    yield "map", draw_value_map(_table(games, "action", fitted, strength), rink=rink_of(first))
    yield "players", draw_player_values(_table(games, "player", fitted, strength))
    yield "entries", draw_danger(_table(games, "entry", fitted, strength))
    yield "passes", draw_danger(_table(games, "pass", fitted, strength))
    if len(games.games) == 1:
        yield "curve", draw_value_curve(value_curve(games, fitted))


def _table(games: Games, by: str, model: ValueModel, strength: str | None) -> pl.DataFrame:
    if games.scan("positions").head(1).collect().is_empty():
        raise InputError(
            f"{games.origin}: has no positions on the rink, which possession value needs"
        )
    rows_at_strength(games.events, strength, games.origin)
    counts = at_strength(strength)
    if by == "frame":
        if strength:
            raise InputError("the table of frames has every frame, and takes no --strength")
        return value_curve(games, model)
    if by in ("entry", "pass") and not strength:
        counts = at_strength("ev") | pl.col("strength").is_null()
    if by == "entry":
        entries = pl.concat(entries_of(game, model) for game in tracked_games(games))
        return danger_by_kind(entries.filter(counts))
    actions, people = [], []
    for game in tracked_games(games):
        actions.append(_actions(game, model).filter(counts))
        if by == "player":
            people.append(people_of(game, counts))
    table = pl.concat(actions)
    if by == "pass":
        return danger_by_kind(table.select("goal_follows", kind="pass_kind", danger="progressive"))
    return _players(table, pl.concat(people)) if by == "player" else table


def _actions(game: TrackedGame, model: ValueModel) -> pl.DataFrame:
    actions = with_goals(game, action_values(game, model))
    return actions.with_columns(pass_kind=pass_kind(game.rink)).select(
        *_COLUMNS, value="value_added"
    )


def _players(actions: pl.DataFrame, people: pl.DataFrame) -> pl.DataFrame:
    """Tables 5 and 6, where dumps count as passes."""
    is_shot = pl.col("action") == SHOT
    gain, harm = pl.col("progressive"), pl.col("progressive") - pl.col("value")
    parts = {
        f"{kind}_{sign}": known_sum(amount.filter(is_kind))
        for kind, is_kind in (("pass", ~IS_MOVE & ~is_shot), ("move", IS_MOVE))
        for sign, amount in (("plus", gain), ("minus", harm))
    } | {"shot_plus": known_sum(gain.filter(is_shot))}
    table = by_player(
        actions, people, **{name: known_sum(pl.col(name)) for name in IMPACTS}, **parts
    )
    return table.with_columns(
        per_60_seen(name).alias(f"{name}_per_60_seen") for name in parts
    ).drop(parts)
