"""Where not to lose the puck (Wilderoth, Johansson and Sattari 2022)."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from rinktrack.analytics.choices import one_of, rows_at_full_strength
from rinktrack.analytics.games import Games, open_games, rink_of
from rinktrack.analytics.ratings import play_figures
from rinktrack.analytics.ratings.losses import (
    deliberate_possessions,
    losses_of,
    shots_by_possession,
)
from rinktrack.analytics.ratings.people import PLAYER, share_se, with_names, with_season
from rinktrack.analytics.ratings.play_figures import CELL_M
from rinktrack.analytics.ratings.transitions import games_that_follow_the_puck, transition_events
from rinktrack.core.errors import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_OF_LOSSES = {
    "zone": ["zone"],
    "cell": ["cell_x_m", "cell_y_m"],
    "how": ["how"],
    "team": ["season", "team"],
    "player": PLAYER,
}
_OF_TRANSITIONS = {"transition": ["kind"], "outcome": ["kind", "success"]}
_POSSESSION = ["game_id", "possession"]


def analyze_turnovers(
    games: str | Path | Games,
    *,
    by: str | None = None,
    model: str | Path | None = None,
    strength: str | None = None,
) -> pl.DataFrame:
    """Return the goals and expected goals against that follow a loss in each zone, or as `by` says.

    Play is at five on five unless `strength` says otherwise. `model` is one of expected goals.
    """
    games, by = open_games(games), one_of("table", by, [*_OF_LOSSES, *_OF_TRANSITIONS, "loss"])
    shots = shots_by_possession(games, model)
    losses = losses_of(games, shots)
    if by in _OF_TRANSITIONS:
        if games_that_follow_the_puck(games).games.is_empty():
            raise InputError(f"{games.origin}: has no zone exits or entries; play-by-play has none")
        tries = rows_at_full_strength(transition_events(games), strength, games.origin)
        tries = tries.join(deliberate_possessions(games), [*_POSSESSION, "team"])
        tries = _with_sequels(tries, losses, shots)
        key, reward = _OF_TRANSITIONS[by], pl.col("xg_for")
        columns = {"attempts": pl.len(), "losses": pl.sum("is_lost")} | _risk()
        columns |= {"xg_for_rate": reward.mean(), "xg_for_rate_se": reward.std() / pl.len().sqrt()}
        return tries.group_by(key).agg(**columns).sort(key)
    losses = with_season(rows_at_full_strength(losses, strength, games.origin), games)
    if by == "loss":
        return losses
    cells = {
        f"cell_{axis}": (pl.col(axis) / size_m).round() * size_m + 0.0
        for axis, size_m in zip(("x_m", "y_m"), CELL_M, strict=True)
    }
    key = _OF_LOSSES[by]
    table = losses.with_columns(**cells).group_by(key).agg(losses=pl.len(), **_risk())
    table = table.sort(key, nulls_last=True)
    return with_names(table, games) if by == "player" else table


def _risk() -> dict[str, pl.Expr]:
    goal, xg = pl.col("goal_against"), pl.col("xg_against")
    return {
        "goals_against": goal.sum(),
        "goal_rate": goal.mean(),
        "goal_rate_se": share_se(goal.mean(), pl.len()),
        "xg_against": xg.sum(),
        "xg_rate": xg.mean(),
        "xg_rate_se": xg.std() / pl.len().sqrt(),
        "median_time_to_goal_s": pl.median("time_to_goal_s"),
    }


def _with_sequels(tries: pl.DataFrame, losses: pl.DataFrame, shots: pl.DataFrame) -> pl.DataFrame:
    """A transition earns the rest of its possession, and bears the loss if it was the cause."""
    rewards = (
        tries.join(shots, _POSSESSION)
        .filter(pl.col("shot_s") >= pl.col("time_s").floor())
        .group_by("game_id", "event_id")
        .agg(xg_for=1 - (1 - pl.col("xg")).product())
    )
    sequels = losses.select(*_POSSESSION, "^.*_against$", "time_to_goal_s", lost_s="time_s")
    is_last = pl.col("event_id") == pl.max("event_id").over(*_POSSESSION, "type")
    is_given_away = pl.col("kind").str.starts_with("dump") & (pl.col("lost_s") <= pl.col("time_s"))
    is_cause = ~pl.col("success") | is_given_away
    is_lost = (is_last & is_cause & pl.col("lost_s").is_not_null()).fill_null(False)
    return (
        tries.join(sequels, _POSSESSION, "left")
        .join(rewards, ["game_id", "event_id"], "left")
        .with_columns(
            pl.col("xg_for").fill_null(0),
            is_lost=is_lost,
            goal_against=is_lost & pl.col("goal_against"),
            xg_against=pl.when(is_lost).then("xg_against").otherwise(0),
            time_to_goal_s=pl.when(is_lost).then("time_to_goal_s"),
        )
    )


def turnovers_figures(
    games: Games, *, model: str | Path | None = None, strength: str | None = None
) -> Iterator[tuple[str, Axes]]:
    cells = analyze_turnovers(games, by="cell", model=model, strength=strength)
    yield "map", play_figures.draw_turnover_map(cells, rink=rink_of(games.games.row(0, named=True)))
    if len(games_that_follow_the_puck(games).games):
        kinds = analyze_turnovers(games, by="transition", model=model, strength=strength)
        yield "risk-reward", play_figures.draw_risk_and_reward(kinds)
