"""`rinktrack train value`: fit on a games folder, and score on games that were held out."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np
import polars as pl

from rinktrack.analytics import Games, open_games, schema
from rinktrack.analytics.snapshots.tracked import tracked_games
from rinktrack.analytics.value.equations import MODELS
from rinktrack.analytics.value.shot_map import ShotMap
from rinktrack.analytics.xg import XgModel, analyze_xg
from rinktrack.core.errors import InputError
from rinktrack.core.files import atomic_path
from rinktrack.training.value.card import card
from rinktrack.training.value.examples import Examples, examples_of
from rinktrack.training.value.fitting import (
    DUMP_END,
    dump_end_misses,
    fit_model,
    predictions,
    score_table,
)

_MIN_ACTIONS, _MAX_ACTIONS = 100, 400_000
_LEAVE_ONE_OUT_UP_TO, _TEST_EVERY = 5, 4
_EVEN_AT_GOALS = 300  # with this many, goals weigh as much in a label as expected goals


def train_value(
    data: str | Path | Games,
    output: str | Path,
    *,
    steps: int = 6,
    on_progress: Callable[[int, int], None] = lambda *_: None,
) -> dict[str, float]:
    """Write the model, its card and scores.csv. `steps` is the number of trials in each search.

    Up to five games are each left out in turn; of more, every fourth is. The search is repeated
    without the games left out, and the model that is written is fitted on all.
    """
    games, output = open_games(data).select(), Path(output)
    if steps < 1:
        raise InputError("--steps is the number of trials in each search, and at least 1")
    output.mkdir(parents=True, exist_ok=True)
    examples = _examples(games)
    game_ids = [each.rows["game_id"][0] for each in examples]
    folds = np.eye(len(examples), dtype=bool) if len(examples) > 1 else np.empty((0, 1), bool)
    if len(examples) > _LEAVE_ONE_OUT_UP_TO:
        folds = np.arange(len(examples))[None] % _TEST_EVERY == _TEST_EVERY - 1
    shot_map, done = ShotMap.of(XgModel.load().of_places), count(1)

    def on_fitted() -> None:
        on_progress(next(done), (len(folds) + 1) * len(MODELS))

    predicted, misses = [], []
    for held_out in folds:
        fitting, testing = ([examples[n] for n in np.flatnonzero(m)] for m in (~held_out, held_out))
        model, kept = fit_model(_grouped(fitting), shot_map, steps, on_fitted)
        # The shipped model may have seen these very games, so its parts are not scored.
        found = predictions(model, _grouped(testing))
        predicted += [rows.filter(~pl.col("model").is_in(kept)) for rows in found]
        misses += [] if DUMP_END in kept else [dump_end_misses(model, fitting, testing)]
    model, kept = fit_model(_grouped(examples), shot_map, steps, on_fitted)
    rows = pl.concat(each.rows for each in examples)
    goals = len(rows.filter(action="shot", success=True))
    periods = rows.n_unique(["game_id", "period"])
    model = replace(model, games=len(examples), periods=periods, goals=goals)
    scores = score_table(predicted)
    model.save(output)
    with atomic_path(output / "scores.csv") as draft:
        scores.write_csv(draft, float_precision=4)
    with atomic_path(output / "README.md") as draft:
        text = card(model, games.only(game_ids).games, rows, kept, scores, misses)
        draft.write_text(text, encoding="utf-8")
    summary: dict[str, float] = {"games": len(examples), "actions": len(rows)}
    for auc, ece in scores.filter(model="pass_success").select("auc", "ece").drop_nulls().rows():
        summary |= {"pass success AUC": auc, "calibration error": ece}
    return summary


def _examples(games: Games) -> list[Examples]:
    tracked = games.scan("positions").select("game_id").unique().collect()["game_id"]
    found = []
    if len(tracked):
        games, rng = games.only(tracked), np.random.default_rng(0)
        shots, most = _soft_goals(games), _MAX_ACTIONS // len(tracked)
        for game in tracked_games(games):
            examples = examples_of(game, shots.filter(game_id=game.game_id))
            found.append(examples.where(rng.permutation(len(examples.rows)) < most))
    if (actions := sum(len(each.rows) for each in found)) < _MIN_ACTIONS:
        raise InputError(
            f"{games.origin}: has {actions} actions with the players' positions, and fitting needs"
            f" {_MIN_ACTIONS}; the shipped model needs none"
        )
    return [each for each in found if len(each.rows)]


def _soft_goals(games: Games) -> pl.DataFrame:
    """Return the shot attempts with a label that leans on goals only as far as there are many."""
    kind, key = pl.col("type"), ["game_id", "event_id"]
    shots = games.events.filter(kind.is_in(schema.SHOT_ATTEMPTS), ~pl.col("penalty_shot"))
    is_goal = (kind == "goal").cast(pl.Float64)
    expected = pl.coalesce(pl.mean_horizontal("xg", "source_xg"), is_goal) * (
        kind != "blocked_shot"
    )
    trust = is_goal.sum() / (is_goal.sum() + _EVEN_AT_GOALS)
    return shots.join(analyze_xg(games).select(*key, "xg"), key, "left").with_columns(
        soft_goal=trust * is_goal + (1 - trust) * expected
    )


def _grouped(games: list[Examples]) -> list[Examples]:
    """Mark what cross-validation keeps together: games, or else stretches between whistles."""
    group = [pl.lit(n) if len(games) > 2 else pl.col("sequence") for n in range(len(games))]
    return [
        replace(examples, rows=examples.rows.with_columns(group=each.fill_null(0).cast(pl.Int64)))
        for examples, each in zip(games, group, strict=True)
    ]
