"""The possession value frame by frame."""

from pathlib import Path

import polars as pl

from rinktrack.analytics.games import Games, open_games
from rinktrack.analytics.snapshots.tracked import TrackedGame, tracked_games
from rinktrack.analytics.value.actions import with_values
from rinktrack.analytics.value.model import ValueModel, open_value_model

_LONGEST_FLIGHT_S = 3.0


def value_curve(
    games: Games | str | Path, model: ValueModel | str | Path | None = None
) -> pl.DataFrame:
    """Return a row for each frame that has positions, with the `value` in goals to `team`.

    `player_id` and `track_id` name the carrier. While the puck goes from one player to a teammate,
    `held` is false and the value is interpolated. It is null while nobody has the puck.
    """
    model = open_value_model(model)
    return pl.concat(
        game_curve(game, game.carriers(), model) for game in tracked_games(open_games(games))
    )


def game_curve(game: TrackedGame, carriers: pl.DataFrame, model: ValueModel) -> pl.DataFrame:
    """`value_curve` for one game, from all of its `carriers()` or those of every few frames."""
    carriers = with_values(game, carriers, model).select(
        "at_s", "team", "player_id", "track_id", "value", "skaters_seen", "sequence", held=True
    )
    team, held_s = pl.col("team"), pl.when("held").then("at_s")
    goes_on = (each.forward_fill() == each.backward_fill() for each in (team, pl.col("sequence")))
    is_between = pl.all_horizontal(goes_on) & (
        held_s.backward_fill() - held_s.forward_fill() < _LONGEST_FLIGHT_S
    )
    frames = game.frames.join(carriers, "at_s", "left", maintain_order="left")
    return frames.with_columns(
        team=pl.when(pl.col("held") | is_between).then(team.forward_fill()),
        value=pl.when("held")
        .then("value")
        .when(is_between)
        .then(pl.col("value").interpolate_by("at_s")),
        held=pl.col("held").fill_null(False),
    ).drop("at_s", "sequence")
