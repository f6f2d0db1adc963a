import numpy as np
import polars as pl
import pytest
from pytest import approx

from made_games import api_file, play, scraper_season
from rinktrack.analytics import analyze
from rinktrack.analytics.gim import markov
from rinktrack.analytics.gim.actions import actions_of
from rinktrack.analytics.gim.routes import ROUTES
from rinktrack.analytics.gim.success import SUCCESSES
from rinktrack.analytics.registry import figures_of


def goal(second, team="HOM", period=1, **more):
    scorer = 1 if team == "HOM" else 11
    return play("goal", second, team, period=period, scoringPlayerId=scorer, **more)


def test_ampp_equals_dense_least_squares(tmp_path, load):
    games = load(scraper_season(tmp_path / "season.csv", 5))
    events = games.events.to_dicts()
    players = sorted(games.players["player_id"].unique())
    design = [[(p in e["home_on_ice"]) - (p in e["away_on_ice"]) for p in players] for e in events]
    # Plays are 15 s apart, so the only goal within 10 s of one is its own.
    is_goal = np.array([event["type"] == "goal" for event in events])
    is_shot = np.array([event["type"] in ("goal", "shot") for event in events])
    signs = np.array([1 if event["is_home"] else -1 for event in events])
    response = signs * (is_goal - is_shot * is_goal[is_shot].mean())
    dense = np.linalg.lstsq(np.array(design), response)[0]
    assert analyze("ampp", games).sort("player_id")["ampp"].to_numpy() == approx(dense, abs=1e-9)


def test_ampp_recovers_planted_effects_within_its_errors(made_season):
    skaters = analyze("ampp", made_season).drop_nulls("rank")
    assert skaters["player_id"][[0, -1]].to_list() == [100, 205]
    # Half of the plays are shots, and an effect is told only against teammates.
    planted = pl.col("player_id").replace_strict({100: 0.025, 205: -0.025}, default=0.0)
    error = pl.col("ampp") - planted
    scores = skaters.select((error - error.mean().over("team")) / pl.col("ampp_se")).to_series()
    assert scores.abs().max() < 3.5 and 0.6 < scores.std() < 1.4


def test_event_values_use_ten_seconds_or_the_length_of_the_penalty(tmp_path, load):
    plays = [play("penalty", 0, "AWY", duration=2), play("hit", 89), play("giveaway", 90, "AWY")]
    games = load(api_file(tmp_path, [*plays, goal(100)]))
    values = dict(analyze("ampp", games, by="event").select("kind", "value").rows())
    assert values == {"penalty": -1, "hit": 0, "giveaway": -1, "shot": 1}
    curve = analyze("ampp", games, by="second").filter(pl.col("change") != 0)
    assert curve.select("kind", "second", "change").rows() == [("giveaway", 10, -1), ("hit", 11, 1)]


def test_gpiv_weighs_a_late_tying_goal_most_and_leaves_overtime_out(tmp_path, load):
    plays = [play("faceoff", 0, x=0), goal(60, "AWY"), goal(1195, period=3, assist1PlayerId=2)]
    games = load(api_file(tmp_path, [*plays, goal(30, period=4)]))
    early, late = analyze("gpiv", games, by="goal")["gpiv"]
    assert 0.2 < early < 0.45 and late == approx(1, abs=0.05)
    assert analyze("gpiv", games, by="goal", points="3,1.5,0")["gpiv"][1] == approx(1.5 * late)
    helper = analyze("gpiv", games).filter(player_id=2)
    assert helper.select("points", "gpiv_assists", "gpiv_plus_minus").row(0) == (1, late, None)


def test_gpiv_by_raw_counts_is_the_papers_ratio(tmp_path, load):
    def file(number, *goals):
        faceoffs = [play("faceoff", second, x=0) for second in (0, 600, 1200)]
        plays = [faceoffs[0], *goals, *faceoffs[1:]]
        return api_file(tmp_path, plays, 2024020001 + number)

    # Level at 10:00 were one winner, one loser and two who tied; one goal up, only the winner.
    games = load(file(0, goal(600)), file(1))
    assert analyze("gpiv", games, by="goal", raw_counts=True)["gpiv"].to_list() == [2 - (2 + 2) / 4]


def test_smoothed_chances_add_up_and_rise_with_the_lead(made_season):
    contexts = analyze("gpiv", made_season, by="context")
    assert contexts.select(pl.sum_horizontal("win", "tie", "loss")).to_numpy() == approx(1)
    assert (
        contexts.select(pl.col("expected_points").diff().over("minute", "manpower")).min().item()
        > -1e-9
    )
    assert contexts.filter(lead=0, manpower=0)["expected_points"].to_numpy() == approx(1, abs=1e-4)


def test_each_notion_of_success_labels_the_actions(tmp_path, load):
    plays = [play("faceoff", 0, x=0), *(play("hit", second) for second in (10, 30, 41, 50, 60))]
    plays += [goal(100, "AWY"), play("penalty", 200, "AWY", duration=2)]
    actions = actions_of(load(api_file(tmp_path, plays)))
    labels = {
        name: notion.labels(actions).astype(int).T.tolist() for name, notion in SUCCESSES.items()
    }
    nobody = [0] * 8
    assert labels == {
        "next-goal": [nobody, [1] * 7 + [0]],
        "win": [nobody, [1] * 8],
        "goal-in-60s": [nobody, [0, 0, 0, 1, 1, 1, 1, 0]],
        "goal-in-5-actions": [nobody, [0, 1, 1, 1, 1, 1, 1, 0]],
        "next-penalty": [[1] * 8, nobody],
    }


@pytest.mark.parametrize("success", ["next-goal", "goal-in-60s", "goal-in-5-actions"])
def test_dynamic_programming_agrees_with_what_happened(made_season, success):
    actions = actions_of(made_season)
    chances = markov.chances(markov.fit(actions, success), actions, success)
    assert chances.mean() == approx(SUCCESSES[success].labels(actions).mean(), rel=0.06)


@pytest.mark.parametrize("route", ROUTES)
def test_an_impact_is_the_change_in_the_acting_teams_chance(tmp_path, load, route):
    plays = [play("faceoff", 0, x=0), play("giveaway", 20, "AWY", x=75), goal(22, x=80)]
    games = load(api_file(tmp_path, plays))
    actions = analyze("gim", games, by="action", route=route)
    assert actions["impact"][1] == approx(actions["chance"][1] - actions["opponent_chance"][0])
    assert actions["impact"][2] == approx(1 - actions["opponent_chance"][1])
    assert analyze("gim", games, route=route)["gim"].to_list() == [actions["impact"][2]]


def test_trained_models_are_used_by_analyze(made_season, tmp_path, cli):
    assert cli("train", "gpiv", made_season.origin, "-o", tmp_path / "gpiv")[0] == 0
    own, shipped = (
        analyze("gpiv", made_season, by="goal", model=m) for m in (tmp_path / "gpiv", None)
    )
    assert 0 < (own["gpiv"] - shipped["gpiv"]).abs().mean() < 0.1
    assert cli("train", "gim", made_season.origin, "-o", tmp_path / "gim", "--steps", 1)[0] == 0
    for route in ROUTES:
        actions = analyze("gim", made_season, by="action", model=tmp_path / "gim", route=route)
        assert actions["chance"].mean() == approx(0.45, abs=0.1)


def test_numpy_runs_the_recurrent_network_as_torch_does(made_season):
    import torch

    from rinktrack.analytics.gim import recurrent
    from rinktrack.training.gim import SuccessNetwork

    actions = actions_of(made_season).filter(pl.col("stretch") < 2)
    inputs = recurrent.inputs_of(actions)
    network = SuccessNetwork(inputs.shape[1])
    expected = network(torch.tensor(inputs).view(2, 80, -1)).sigmoid().detach().view(160, -1)
    ours = recurrent.chances(network.arrays(), actions, "next-goal")
    assert ours == approx(expected[:, :2].numpy(), abs=1e-5)


@pytest.mark.parametrize("name", ["xg", "teams", "players", "ampp", "gpiv", "turnovers"])
def test_every_figure_has_something_on_it(made_season, name):
    drawn = dict(figures_of(name, made_season.only(made_season.games["game_id"][:6])))
    assert drawn and all(ax.has_data() for ax in drawn.values())
