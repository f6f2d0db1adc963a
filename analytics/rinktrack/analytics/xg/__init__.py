"""Expected goals: the chance that an unblocked shot goes in. See docs/analytics.md."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from rinktrack.analytics.choices import one_of, rows_at_strength
from rinktrack.analytics.games import Games, open_games, rink_of
from rinktrack.analytics.xg.figures import draw_calibration, draw_shot_map
from rinktrack.analytics.xg.model import XgModel
from rinktrack.analytics.xg.shots import SHOWN, shots_in_context

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["XgModel", "analyze_xg", "calibration", "draw_calibration", "draw_shot_map"]


def analyze_xg(
    games: str | Path | Games,
    *,
    by: str | None = None,
    model: str | Path | None = None,
    strength: str | None = None,
) -> pl.DataFrame:
    """Return a row for each unblocked shot outside shootouts, or with `by="decile"` their check."""
    games, by = open_games(games), one_of("table", by, ("shot", "decile"))
    shots = rows_at_strength(shots_in_context(games), strength, games.origin)
    shots = shots.select(*SHOWN, "net_empty", XgModel.load(model).of_shots(shots), "is_goal")
    return calibration(shots) if by == "decile" else shots


def calibration(shots: pl.DataFrame) -> pl.DataFrame:
    """Set the mean `xg` of each tenth of the shots beside the share of them that went in."""
    rate = pl.col("is_goal").mean()
    return (
        shots.drop_nulls("xg")
        .sort("xg")
        .group_by(decile=1 + 10 * pl.int_range(pl.len()) // pl.len(), maintain_order=True)
        .agg(
            shots=pl.len(),
            xg=pl.col("xg").mean(),
            goal_rate=rate,
            goal_rate_se=(rate * (1 - rate) / pl.len()).sqrt(),
        )
    )


def xg_figures(
    games: Games, *, model: str | Path | None = None, strength: str | None = None
) -> Iterator[tuple[str, Axes]]:
    shots = analyze_xg(games, model=model, strength=strength)
    yield "shots", draw_shot_map(shots, rink=rink_of(games.games.row(0, named=True)))
    yield "calibration", draw_calibration(calibration(shots))
