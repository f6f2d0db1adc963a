"""Game points importance value (Lambrix and Carlsson 2022). See docs/ratings.md."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from rinktrack.analytics.choices import one_of, rows_at_strength
from rinktrack.analytics.games import Games, open_games
from rinktrack.analytics.gpiv import figures
from rinktrack.analytics.gpiv.contexts import MAX_LEAD, MAX_MANPOWER, goal_contexts
from rinktrack.analytics.gpiv.outcomes import OUTCOMES, counted_chances, fit_rates, smoothed_chances
from rinktrack.analytics.gpiv.totals import METRICS, correlations, player_totals, shares_of_goals
from rinktrack.analytics.ratings.figures import draw_leaders, draw_prediction
from rinktrack.analytics.ratings.prediction import part_season_correlations
from rinktrack.analytics.stored import GAMES_TO_FIT, load_arrays
from rinktrack.core.arrays import Floats
from rinktrack.core.errors import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_TABLES = ("player", "goal", "context", "correlation", "prediction")
_SHOWN = (
    *("game_id", "event_id", "period", "period_time_s", "team", "player_id", "assist1_id"),
    *("assist2_id", "lead", "manpower", "manpower_after", "gpiv"),
)


def analyze_gpiv(
    games: str | Path | Games,
    *,
    by: str | None = None,
    model: str | Path | None = None,
    strength: str | None = None,
    points: str | Sequence[float] = (2, 1, 0),
    raw_counts: bool = False,
) -> pl.DataFrame:
    """Weigh each goal of regulation time by the standings points that it adds, and sum by player.

    `points` are those for a win, a tie and a loss. The chances come from `model`, from these games
    if they are many, or else from the shipped model; `raw_counts` always counts in these games.
    """
    games, by, worth = open_games(games), one_of("table", by, _TABLES), _points(points)
    if not games.scan("events").select(pl.col("home_score").count()).collect().item():
        raise InputError(
            f"{games.origin}: GPIV needs the game clock and the score; join a run to its"
            " play-by-play with rinktrack ingest --clock"
        )
    chances = _chances(games, model, raw_counts)
    if by == "context":
        return _by_minute(chances, worth)
    goals = goal_contexts(games, with_extra_attacker=raw_counts).drop_nulls(["lead", "clock_s"])
    goals = rows_at_strength(goals, strength, games.origin)
    second, lead, before, after = (
        goals[name].to_numpy() for name in ("clock_s", "lead", "manpower", "manpower_after")
    )
    change = chances[second, (lead + 1).clip(max=MAX_LEAD) + MAX_LEAD, after + MAX_MANPOWER]
    change = change - chances[second, lead + MAX_LEAD, before + MAX_MANPOWER]
    goals = goals.with_columns(gpiv=pl.Series(change @ worth, nan_to_null=True))
    if by == "goal":
        return goals.select(_SHOWN)
    shares = shares_of_goals(goals)
    if by == "prediction":
        forms = ("{}", "gpiv_{}")
        pairs = [(a.format(name), b.format(name)) for name in METRICS for a in forms for b in forms]
        return part_season_correlations(shares, games, pairs)
    totals = player_totals(shares, games)
    return correlations(totals) if by == "correlation" else totals


def _points(points: str | Sequence[float]) -> Floats:
    text = points if isinstance(points, str) else ",".join(map(str, points))
    if not re.fullmatch(r" *\d+(\.\d+)?( *[,-] *\d+(\.\d+)?){2} *", text):
        raise InputError(f"--points '{text}': give those of a win, a tie and a loss, as in 2,1,0")
    return np.array(re.split("[,-]", text), float)


def _chances(games: Games, model: str | Path | None, raw_counts: bool) -> Floats:
    if raw_counts and model:
        raise InputError("--raw-counts counts in these games, and takes no --model")
    if raw_counts:
        return counted_chances(games)
    is_enough = model is None and games.games["complete"].sum() >= GAMES_TO_FIT
    return smoothed_chances(fit_rates(games) if is_enough else load_arrays(model, "gpiv")[0])


def _by_minute(chances: Floats, worth: Floats) -> pl.DataFrame:
    chances = chances[::60]
    minute, lead, manpower = np.indices(chances.shape[:3]).reshape(3, -1)
    contexts = {"minute": minute, "lead": lead - MAX_LEAD, "manpower": manpower - MAX_MANPOWER}
    rows = chances.reshape(-1, len(OUTCOMES))
    columns = dict(zip(OUTCOMES, rows.T, strict=True)) | {"expected_points": rows @ worth}
    return pl.DataFrame(contexts | columns, nan_to_null=True)


def gpiv_figures(
    games: Games,
    *,
    model: str | Path | None = None,
    strength: str | None = None,
    points: str | Sequence[float] = (2, 1, 0),
    raw_counts: bool = False,
) -> Iterator[tuple[str, Axes]]:
    goals, players, parts = (
        analyze_gpiv(
            games, by=by, model=model, strength=strength, points=points, raw_counts=raw_counts
        )
        for by in ("goal", "player", "prediction")
    )
    yield "goal-times", figures.draw_goal_times(goals)
    for context in ("lead", "manpower"):
        yield context, figures.draw_importance(goals, context=context)
    yield "distribution", figures.draw_distribution(goals)
    for metric in METRICS:
        yield f"ranks-{metric.replace('_', '-')}", figures.draw_rank_changes(players, metric=metric)
    yield "leaders", draw_leaders(players, column="gpiv_points", title="GPIV points")
    yield "prediction", draw_prediction(parts)
