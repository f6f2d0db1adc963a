"""`rinktrack analyze value`: actions, players, and the danger of entries and passes."""

from collections.abc import Callable, Iterator
from functools import cached_property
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

_TABLES = {
    "action": "actions",
    "player": "players",
    "entry": "entries",
    "pass": "passes",
    "frame": "frames",
}
_COLUMNS = (
    "game_id event_id period period_time_s time_s frame team strength player_id track_id action"
    " pass_kind success x_m y_m end_x_m end_y_m value_start value_end progressive regressive lost"
    " conceded goal_follows skaters_seen"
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
    by, model = one_of("table", by, _TABLES), open_value_model(model)
    table = getattr(ValueTables(open_games(games), model, strength), _TABLES[by])
    model.tell_if_small()
    return table.with_columns(model_games=model.games)


def value_figures(
    games: Games, *, model: str | Path | None = None, strength: str | None = None
) -> Iterator[tuple[str, Axes]]:
    fitted, rink = open_value_model(model), rink_of(games.games.row(0, named=True))
    tables = ValueTables(games, fitted, strength)
    yield "map", draw_value_map(tables.actions, rink=rink)
    yield "players", draw_player_values(tables.players)
    for name in ("entries", "passes"):
        if len(danger := getattr(tables, name)):
            yield name, draw_danger(danger)
    if len(games.games) == 1:
        yield "curve", draw_value_curve(value_curve(games, fitted))


class ValueTables:
    """The tables of some games, which value each action once between them."""

    def __init__(self, games: Games, model: ValueModel, strength: str | None = None) -> None:
        if games.scan("positions").head(1).collect().is_empty():
            raise InputError(
                f"{games.origin}: has no positions on the rink, which possession value needs"
            )
        rows_at_strength(games.events, strength, games.origin)
        self._games, self._model, self._strength = games, model, strength
        self._counts = at_strength(strength)
        # Murto's tables of danger are of even strength.
        is_even = at_strength("ev") | pl.col("strength").is_null()
        self._counts_for_danger = self._counts if strength else is_even

    @cached_property
    def actions(self) -> pl.DataFrame:
        return self._of_games(lambda game: _actions(game, self._model)).filter(self._counts)

    @property
    def players(self) -> pl.DataFrame:
        return _players(self.actions, self._of_games(lambda game: people_of(game, self._counts)))

    @property
    def entries(self) -> pl.DataFrame:
        entries = self._of_games(lambda game: entries_of(game, self._model))
        return danger_by_kind(entries.filter(self._counts_for_danger))

    @property
    def passes(self) -> pl.DataFrame:
        passes = self.actions.filter(self._counts_for_danger)
        return danger_by_kind(passes.select("goal_follows", kind="pass_kind", danger="progressive"))

    @property
    def frames(self) -> pl.DataFrame:
        if self._strength:
            raise InputError("the table of frames has every frame, and takes no --strength")
        return value_curve(self._games, self._model)

    def _of_games(self, rows_of: Callable[[TrackedGame], pl.DataFrame]) -> pl.DataFrame:
        return pl.concat(map(rows_of, tracked_games(self._games)))


def _actions(game: TrackedGame, model: ValueModel) -> pl.DataFrame:
    actions = with_goals(game, action_values(game, model))
    return actions.with_columns(pass_kind=pass_kind(game.rink)).select(
        *_COLUMNS.split(), value="value_added"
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
