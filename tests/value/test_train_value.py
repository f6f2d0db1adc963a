import numpy as np
import polars as pl
import pytest
import xgboost
from scipy.special import expit
from simulated_tracking import simulated_tracking

from rinktrack.analytics.value import analyze_value, open_value_model
from rinktrack.analytics.value.scorer import DEPTH, Scorer
from rinktrack.core.errors import InputError
from rinktrack.training import train_value
from rinktrack.training.value.boosting import Tuning, fit_scorer, flattened
from rinktrack.training.value.datasets import Dataset
from rinktrack.training.value.priors import directions
from rinktrack.training.value.scores import auc, calibration_error
from rinktrack.training.value.search import best_tuning
from scripted_play import games_of, scripted_positions

NAME = "dump_out_against"  # four features, which may act down, down, down and up


def made_up(log_odds_of, rows=1500):
    rng = np.random.default_rng(0)
    features = rng.normal(size=(rows, len(directions(NAME)))).astype(np.float32)
    label = (rng.random(rows) < expit(log_odds_of(features))) * 1.0
    return Dataset(features, label, label, np.arange(rows) % 3)


def test_flattened_trees_predict_as_xgboost_does():
    data = made_up(lambda x: x[:, 0] * x[:, 1] + x[:, 2])
    is_missing = np.random.default_rng(1).random(data.features.shape) < 0.2
    is_missing[:, 3] &= data.label == 1  # so that a split parts the missing from all the rest
    data.features[is_missing] = np.nan
    rows = xgboost.DMatrix(data.features, data.label)
    settings = {"objective": "reg:logistic", "max_depth": DEPTH, "gamma": 4, "base_score": 0.5}
    settings |= {"monotone_constraints": (0, 0, 0, -1), "nthread": 1}
    booster = xgboost.train(settings, rows, 20)
    scorer = Scorer(list("abcd"), np.zeros((4, 4), np.float32), *flattened(booster))
    assert scorer.predict(data.features) == pytest.approx(booster.predict(rows), abs=1e-5)
    assert np.isfinite(scorer.thresholds).all() and scorer.thresholds.min() < -1e30


def test_constraints_hold_against_the_data():
    data = made_up(lambda x: 2 * x[:, 0] + 2 * x[:, 3])
    scorer = fit_scorer(NAME, data, Tuning(20, 20, 20, 0.2, 3))
    before = scorer.predict(data.features)
    forbidden, allowed = (scorer.predict(data.features + np.eye(4)[n]) - before for n in (0, 3))
    assert forbidden.max() <= 1e-9 and allowed.min() >= -1e-9 and allowed.mean() > 0.1


def test_the_search_holds_noise_back_and_lets_signal_through():
    noise, signal = made_up(lambda x: 0 * x[:, 0], 300), made_up(lambda x: 4 * x[:, 3], 300)
    assert best_tuning(NAME, noise, 8).prior_rows > 3 * best_tuning(NAME, signal, 8).prior_rows


def test_scores():
    assert auc(np.array([0, 1, 0, 1.0]), np.array([0.1, 0.2, 0.3, 0.4])) == 0.75
    assert auc(np.zeros(3), np.ones(3)) is None
    rates = np.repeat([0.2, 0.8], 50)
    assert calibration_error(np.repeat([0.3, 0.7], 50), rates) == pytest.approx(0.1)


def test_training_scores_on_other_games_and_writes_a_model_that_loads(cli, tmp_path):
    played = (simulated_tracking(n, 240)[0].with_columns(game_id=pl.lit(f"{n}")) for n in (1, 2))
    games, folder = games_of(pl.concat(played), tmp_path), tmp_path / "model"
    assert cli("train", "value", games.origin, "-o", folder, "--steps", 1)[0] == 0
    scores = pl.read_csv(folder / "scores.csv")
    assert scores.filter(model="action")["auc"].item() > 0.55
    # The simulator never dumps the puck out, so those models stay as shipped, and go unscored.
    fitted, shipped = open_value_model(folder).scorers, open_value_model().scorers
    assert (
        "dump_out_for" not in scores["model"]
        and "dump_out_for" in (folder / "README.md").read_text()
    )
    assert np.array_equal(fitted["dump_out_for"].leaves, shipped["dump_out_for"].leaves)
    assert not np.array_equal(fitted["move_for"].leaves, shipped["move_for"].leaves)
    assert set(analyze_value(games, model=folder)["model_games"]) == {2}


def test_too_little_play_is_refused(tmp_path):
    with pytest.raises(InputError, match="fitting needs 100"):
        train_value(games_of(scripted_positions(), tmp_path), tmp_path / "model")
