"""The analyses by name. Each is imported only when it is asked for.

The module of NAME has `analyze_NAME(games, *, by=None, ...)`, which returns the table whose rows
`by` chooses, and `NAME_figures(games, ...)`, which yields a name and an axis for each figure.
Both declare, as keywords, the options that they take.
"""

import inspect
from annotationlib import Format
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from rinktrack.analytics.games import Games, open_games
from rinktrack.core.errors import InputError, unknown_name
from rinktrack.core.figures import save_figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes

ANALYSES = {
    "xg": "xg",
    "teams": "ratings.teams",
    "players": "ratings.players",
    "ampp": "ampp",
    "gpiv": "gpiv",
    "gim": "gim",
    "transitions": "ratings.transitions",
    "turnovers": "ratings.turnovers",
    "passes": "passing",
    "value": "value",
}


def analyze(
    name: str,
    games: str | Path | Games,
    *,
    season: int | str | Iterable[int | str] = (),
    game_type: str | Iterable[str] = (),
    game: str | Iterable[str] = (),
    figures: str | Path | None = None,
    **options: Any,
) -> pl.DataFrame:
    """Return a table of the analysis `name`, and draw its figures into the folder `figures`.

    Preseason games are left out unless `game_type` names them. `options` are the analysis's own,
    such as `by`, `model` and `strength`; docs/analytics.md lists them.
    """
    tabulate = _function(name, f"analyze_{name}")
    given = {option: value for option, value in options.items() if value is not None}
    if unused := given.keys() - _taken(tabulate, given).keys():
        raise InputError(f"`analyze {name}` takes no --{min(unused).replace('_', '-')}")
    chosen = open_games(games).select(_listed(season), _listed(game_type))
    if game_ids := _listed(game):
        for unknown in set(game_ids) - set(chosen.games["game_id"]):
            raise unknown_name("game", unknown, chosen.games["game_id"])
        chosen = chosen.only(game_ids)
    table = tabulate(chosen, **given)
    if figures is not None:
        for title, ax in figures_of(name, chosen, **given):
            save_figure(ax, Path(figures) / f"{name}-{title}.png")
    return table


def figures_of(name: str, games: str | Path | Games, **options: Any) -> Iterator[tuple[str, Axes]]:
    """Yield the name and the axis of each figure. Options that only tables take are ignored."""
    draw = _function(name, f"{name}_figures")
    return draw(open_games(games), **_taken(draw, options))


def _function(analysis: str, name: str) -> Callable[..., Any]:
    if analysis not in ANALYSES:
        raise unknown_name("analysis", analysis, ANALYSES)
    return getattr(import_module(f"rinktrack.analytics.{ANALYSES[analysis]}"), name)


def _taken(function: Callable[..., object], options: dict[str, Any]) -> dict[str, Any]:
    # Annotations may name matplotlib, which is not imported.
    known = inspect.signature(function, annotation_format=Format.STRING).parameters
    return {name: value for name, value in options.items() if name in known}


def _listed(values: Any) -> list[Any]:
    return [values] if isinstance(values, int | str) else list(values)
