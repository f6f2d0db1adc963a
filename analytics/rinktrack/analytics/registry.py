"""The analyses by name. Each is imported only when it is asked for.

The module of NAME has `analyze_NAME(games, *, by=None, ...)`, which returns the table whose rows
`by` chooses, and `NAME_figures(games, ...)`, which yields a name and an axis for each figure.
Both declare, as keywords, the options that they take.
"""

import inspect
from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path
from typing import Any

import polars as pl

from rinktrack.analytics.games import Games, open_games
from rinktrack.core.errors import InputError, unknown_name
from rinktrack.core.figures import save_figure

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
    figures: str | Path | None = None,
    **options: Any,
) -> pl.DataFrame:
    """Return a table of the analysis `name`, and draw its figures into the folder `figures`.

    Preseason games are left out unless `game_type` names them. `options` are the analysis's own,
    such as `by`, `model` and `strength`; docs/analytics.md lists them.
    """
    if name not in ANALYSES:
        raise unknown_name("analysis", name, ANALYSES)
    module = import_module(f"rinktrack.analytics.{ANALYSES[name]}")
    tabulate = getattr(module, f"analyze_{name}")
    given = {option: value for option, value in options.items() if value is not None}
    if unused := given.keys() - _taken(tabulate, given).keys():
        raise InputError(f"`analyze {name}` takes no --{min(unused).replace('_', '-')}")
    chosen = open_games(games).select(_listed(season), _listed(game_type))
    table = tabulate(chosen, **given)
    if figures is not None:
        draw = getattr(module, f"{name}_figures")
        for title, ax in draw(chosen, **_taken(draw, given)):
            save_figure(ax, Path(figures) / f"{name}-{title}.png")
    return table


def _taken(function: Callable[..., object], options: dict[str, Any]) -> dict[str, Any]:
    known = inspect.signature(function).parameters
    return {name: value for name, value in options.items() if name in known}


def _listed(values: Any) -> list[Any]:
    return [values] if isinstance(values, int | str) else list(values)
