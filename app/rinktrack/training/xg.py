"""Fitting the expected-goals model to a games folder."""

from collections.abc import Callable
from pathlib import Path

import polars as pl
from sklearn.metrics import log_loss, roc_auc_score

from rinktrack.analytics import Games, open_games
from rinktrack.analytics.xg.model import XgModel, fit_xg
from rinktrack.analytics.xg.shots import shots_in_context
from rinktrack.core.errors import InputError
from rinktrack.training.game_split import split_games

_MIN_SHOTS, _FROM_SCRATCH_SHOTS = 100, 50_000


def train_xg(
    data: str | Path | Games,
    output: str | Path,
    *,
    on_progress: Callable[[int, int], None] = lambda *_: None,
) -> dict[str, float]:
    """Fit on the first four fifths of the games, and return the scores on the rest.

    With less than about half a season, the shipped model is only recalibrated: that does better.
    """
    games = open_games(data).select()
    fitting, held_out = (
        shots_in_context(part).drop_nulls(["along_m", "across_m"]) for part in split_games(games)
    )
    if len(fitting) < _MIN_SHOTS or held_out["is_goal"].n_unique() < 2:
        raise InputError(
            f"{games.origin}: too few games to fit xG and test it; the shipped model needs none"
        )
    is_large = len(fitting) >= _FROM_SCRATCH_SHOTS
    model = fit_xg(fitting, on_progress) if is_large else XgModel.load().recalibrated(fitting)
    scores = {"shots fitted": len(fitting)} | xg_scores(
        held_out.with_columns(model.of_shots(held_out))
    )
    model.save(Path(output), scores)
    return scores


def xg_scores(shots: pl.DataFrame) -> dict[str, float]:
    is_goal, xg = shots.drop_nulls("xg").select("is_goal", "xg")
    return {
        "shots tested": len(xg),
        "AUC": float(roc_auc_score(is_goal, xg)),
        "log loss": float(log_loss(is_goal, xg)),
        "xG per goal": float(xg.sum()) / float(is_goal.sum()),
    }
