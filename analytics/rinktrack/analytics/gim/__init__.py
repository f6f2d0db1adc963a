"""Action impacts and the goal impact metric (Schulte 2022). See docs/ratings.md."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from rinktrack.analytics.choices import one_of, rows_at_strength
from rinktrack.analytics.games import Games, open_games
from rinktrack.analytics.gim.actions import SHOWN, actions_of
from rinktrack.analytics.gim.figures import draw_impacts, draw_ticker
from rinktrack.analytics.gim.routes import ROUTES, arrays_for, success_chances
from rinktrack.analytics.gim.success import SUCCESSES
from rinktrack.analytics.ratings.figures import draw_leaders, draw_prediction
from rinktrack.analytics.ratings.people import PLAYER, joined, scoring, with_names, with_season
from rinktrack.analytics.ratings.prediction import part_season_correlations

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_IMPACT = pl.col("impact")


def analyze_gim(
    games: str | Path | Games,
    *,
    by: str | None = None,
    model: str | Path | None = None,
    strength: str | None = None,
    route: str | None = None,
    success: str | None = None,
) -> pl.DataFrame:
    """Sum, for each player, how much each action changed the team's chance of `success`.

    `by="action"` gives every action with both teams' chances, which is the ticker of each game.
    """
    games, by = open_games(games), one_of("table", by, ("player", "action", "type", "prediction"))
    route, success = one_of("route", route, ROUTES), one_of("success", success, SUCCESSES)
    impacts = rows_at_strength(_impacts(games, route, success, model), strength, games.origin)
    if by == "type":
        quartiles = {f"impact_p{part}": _IMPACT.quantile(part / 100) for part in (25, 50, 75)}
        columns = {"actions": _IMPACT.count(), "impact": _IMPACT.mean(), **quartiles}
        return impacts.group_by("type").agg(**columns).sort("type")
    if by == "prediction":
        return _prediction(impacts, games)
    return impacts.drop("^assist.*$") if by == "action" else _players(impacts, games)


def _impacts(games: Games, route: str, success: str, model: str | Path | None) -> pl.DataFrame:
    """The first action of a period, or after a deciding one, has nothing to be compared with."""
    actions = actions_of(games)
    home, away = success_chances(
        arrays_for(actions, route, success, model), actions, route, success
    ).T
    is_decisive = pl.lit(pl.Series(SUCCESSES[success].is_decisive(actions)))
    goes_on = (pl.col("stretch").diff() == 0) & ~is_decisive.shift()
    is_first_side = pl.col("side") == 0
    first, second = pl.lit(pl.Series(home)), pl.lit(pl.Series(away))
    return actions.select(
        *SHOWN,
        chance=pl.when(is_first_side).then(first).otherwise(second),
        opponent_chance=pl.when(is_first_side).then(second).otherwise(first),
        impact=pl.when(goes_on & is_first_side)
        .then(first.diff())
        .when(goes_on)
        .then(second.diff()),
    )


def _players(impacts: pl.DataFrame, games: Games) -> pl.DataFrame:
    impacts = with_season(impacts, games)
    sums = {"actions": pl.len(), "gim": _IMPACT.sum(), "gim_se": (_IMPACT**2).sum().sqrt()}
    table = impacts.drop_nulls("player_id").group_by(PLAYER).agg(**sums)
    table = joined(table, scoring(impacts.filter(type="goal"), PLAYER), PLAYER)
    table = table.with_columns(
        pl.col("goals", "assists", "points").fill_null(0),
        rank=pl.col("gim").rank("min", descending=True).over("season"),
    )
    return with_names(table, games).sort("season", "rank", "player_id")


def _prediction(impacts: pl.DataFrame, games: Games) -> pl.DataFrame:
    rows = impacts.select("game_id", "player_id", gim=_IMPACT).drop_nulls()
    return part_season_correlations(rows, games, [("gim", "gim")])


def gim_figures(
    games: Games,
    *,
    model: str | Path | None = None,
    route: str | None = None,
    success: str | None = None,
) -> Iterator[tuple[str, Axes]]:
    success = one_of("success", success, SUCCESSES)
    impacts = _impacts(games, one_of("route", route, ROUTES), success, model)
    latest = games.games.sort("date", "game_id")["game_id"][-1]
    yield "ticker", draw_ticker(impacts.filter(game_id=latest), success=success)
    yield "impacts", draw_impacts(impacts)
    yield (
        "leaders",
        draw_leaders(_players(impacts, games), column="gim", title="Goal impact metric"),
    )
    yield "prediction", draw_prediction(_prediction(impacts, games))
