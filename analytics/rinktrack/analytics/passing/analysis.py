"""`rinktrack analyze passes`: each pass, the players, and the paper's summaries."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from rinktrack.analytics.choices import at_strength, one_of, rows_at_strength
from rinktrack.analytics.games import Games, open_games, rink_of
from rinktrack.analytics.passing.figures import draw_bank_passes, draw_distribution, draw_pass_types
from rinktrack.analytics.passing.paths import PassTypeSettings
from rinktrack.analytics.passing.summaries import MEASURES, pass_distributions, types_by_position
from rinktrack.analytics.passing.table import passes_of
from rinktrack.analytics.snapshots.players import by_player, known_sum, people_of
from rinktrack.analytics.snapshots.tracked import tracked_games
from rinktrack.analytics.value.model import ValueModel, open_value_model
from rinktrack.core.errors import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SUMMARIES = {"type": types_by_position, "distribution": pass_distributions}


def analyze_passes(
    games: str | Path | Games,
    *,
    by: str | None = None,
    model: ValueModel | str | Path | None = None,
    strength: str | None = None,
    settings: PassTypeSettings | None = None,
) -> pl.DataFrame:
    """Return a row for each pass, or the table of a player, type or distribution.

    `model` is a possession value model, which gives `p_success` and `value`.
    """
    by, model = one_of("table", by, ("pass", "player", *_SUMMARIES)), open_value_model(model)
    passes, people = _passes(open_games(games), model, strength, settings, by == "player")
    if by in _SUMMARIES:
        return _SUMMARIES[by](passes)
    if by == "player":
        passes = by_player(
            passes,
            pl.concat(people),
            above_expected=known_sum(pl.col("success") - pl.col("p_success")),
        )
    model.tell_if_small()
    return passes.with_columns(model_games=model.games)


def passes_figures(
    games: Games,
    *,
    model: str | Path | None = None,
    strength: str | None = None,
    settings: PassTypeSettings | None = None,
) -> Iterator[tuple[str, Axes]]:
    """Yield the figures for which the games have something to show."""
    passes, _ = _passes(games, open_value_model(model), strength, settings)
    yield "types", draw_pass_types(passes)
    banks = passes.filter(pl.col("success"), pl.col("pass_type") == "1-bank")
    rink = rink_of(games.games.row(0, named=True))
    if len(banks):
        yield "banks", draw_bank_passes(passes, rink=rink)
    for position in banks["position"].drop_nulls().unique().sort():
        yield f"banks-{position}", draw_bank_passes(passes, rink=rink, position=position)
    for measure in MEASURES:
        if passes.filter("success")[measure].count():
            by = "position" if measure == "gamma_ratio" else "pass_type"
            yield measure.replace("_", "-"), draw_distribution(passes, measure, by=by)


def _passes(
    games: Games,
    model: ValueModel,
    strength: str | None,
    settings: PassTypeSettings | None,
    with_people: bool = False,
) -> tuple[pl.DataFrame, list[pl.DataFrame]]:
    passers = games.scan("events").filter(type="pass").select("game_id")
    followed = pl.concat([passers, games.scan("positions").select("game_id")]).unique().collect()
    if followed.is_empty():
        raise InputError(f"{games.origin}: has neither passes nor positions on the rink")
    if len(followed) < len(games.games):
        games = games.only(followed["game_id"])
    counts, passes, people = at_strength(strength), [], []
    for game in tracked_games(games):
        passes.append(passes_of(game, model, settings))
        if with_people:
            people.append(people_of(game, counts))
    return rows_at_strength(pl.concat(passes), strength, games.origin), people
