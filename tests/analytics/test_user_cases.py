import json

import polars as pl
import pytest
from pytest import approx

from made_games import AWAY, HOME, api_file, play, rush, scraper_rows, shift_file
from rinktrack.analytics import analyze
from rinktrack.analytics.ampp.plays import plays_of
from rinktrack.analytics.ingesting import ingest
from rinktrack.analytics.xg.shots import shots_in_context
from rinktrack.core.errors import InputWarning
from rinktrack.core.rink import FOOT_M


def shot(second, team="HOM", x=60, y=10, kind="shot-on-goal", **more):
    return play(kind, second, team, x, y, shootingPlayerId=1 if team == "HOM" else 11, **more)


def goal(second, x=80, **more):
    return play("goal", second, "HOM", x, scoringPlayerId=1, **more)


def seconds_played(games):
    return dict(analyze("players", games).select("player_id", "time_s").iter_rows())


def test_case_26_the_defending_side_is_inferred_for_each_period_or_left_unknown(tmp_path, load):
    plays = [shot(5, x=-60), shot(9, "AWY", x=70), shot(5, x=60, period=2)]
    plays.append(play("hit", 5, x=3, period=3))
    for each in plays:
        del each["homeTeamDefendingSide"]
    events = load(api_file(tmp_path, plays)).events.drop_nulls("team")
    assert events["attack_sign"].to_list() == [-1, 1, 1, None]
    assert events["direction"].to_list() == ["inferred"] * 3 + [None]
    assert events["x_m"][3] is None


def test_case_27_without_shifts_ice_time_is_estimated_from_the_lists(tmp_path, load):
    hits = [{"Event": "HIT", "Seconds_Elapsed": second} for second in (0, 40, 100)]
    hits[2] |= {"HomePlayer1_id": 6}
    scraper_rows(hits).write_csv(tmp_path / "game.csv")
    players = analyze("players", load(tmp_path / "game.csv")).filter(pl.col("player_id") <= 6)
    assert players.sort("player_id")["time_s"].to_list() == [70, 100, 100, 100, 100, 30]
    assert players["time_estimated"].all()


def test_case_27_without_lists_either_the_game_is_reported_and_gives_no_rates(tmp_path, load):
    games = load(api_file(tmp_path, [play("faceoff", 0, x=0), goal(20)]))
    with pytest.warns(InputWarning, match="nhl-2024020001: nothing says who was on the ice"):
        scorer = analyze("players", games).row(0, named=True)
    assert (scorer["goals"], scorer["goals_per_60"], scorer["corsi_for"]) == (1, None, None)


def test_case_28_overlaps_count_once_and_seven_skaters_are_kept_out(tmp_path, load):
    shifts = {1: [(0, 100), (20, 60)], 6: [(70, 80)], 7: [(70, 80)]}
    games = load(api_file(tmp_path, [shot(30), shot(75)]), shift_file(tmp_path, shifts))
    shots = games.events.filter(type="shot")
    assert shots["home_on_ice"][0].to_list() == HOME
    assert shots["impossible_lineup"].to_list() == [False, True]
    first = analyze("players", games).row(by_predicate=pl.col("player_id") == 2, named=True)
    assert (first["time_s"], first["corsi_for"], first["time_estimated"]) == (90, 1, False)


def test_case_29_a_shift_of_no_length_puts_nobody_on_the_ice(tmp_path, load):
    games = load(api_file(tmp_path, [shot(30)]), shift_file(tmp_path, {6: [(30, 30)]}))
    assert games.events["home_on_ice"][0].to_list() == HOME
    assert not seconds_played(games)[6]


def test_case_30_the_goal_is_of_those_going_off_and_the_faceoff_of_those_coming_on(tmp_path, load):
    plays = [goal(50), play("faceoff", 50, x=0)]
    games = load(api_file(tmp_path, plays), shift_file(tmp_path, {1: [(0, 50)], 6: [(50, 100)]}))
    at_goal, at_faceoff, _ = games.events["home_on_ice"].to_list()
    assert (at_goal, at_faceoff) == (HOME, sorted([6, *HOME[1:]]))


def test_case_31_x_and_y_turn_together_and_a_slice_agrees_with_the_whole(tmp_path, load):
    plays = [shot(5), shot(5, x=-60, y=-10, period=2), shot(9, "AWY", period=2)]
    whole = load(api_file(tmp_path, plays)).events.filter(type="shot").select("x_m", "y_m")
    assert whole.rows() == [approx((60 * FOOT_M, 10 * FOOT_M))] * 3
    with pytest.warns(InputWarning, match="end before the game does"):
        part = ingest(api_file(tmp_path, plays[1:2], whole=False), tmp_path / "slice").games
    assert part.events.select("x_m", "y_m").equals(whole[1])


def test_case_32_order_follows_the_clock_and_the_sort_field_and_not_the_ids(tmp_path, load):
    path = api_file(tmp_path, [shot(5, x=50), shot(5, x=60), shot(5, x=70), shot(6, x=80)])
    content = json.loads(path.read_text())
    content["plays"] = [each | {"eventId": -each["eventId"]} for each in content["plays"][::-1]]
    path.write_text(json.dumps(content))
    assert (load(path).events["x_m"][:4] / FOOT_M).to_list() == approx([50, 60, 70, 80])


def test_case_33_a_goal_without_a_place_counts_but_has_no_xg(tmp_path, load):
    games = load(api_file(tmp_path, [play("faceoff", 0, x=0), goal(20, x=None)]))
    assert analyze("xg", games).select("x_m", "xg", "is_goal").rows() == [(None, None, True)]
    assert analyze("teams", games).filter(team="HOM")["goals_for"].item() == 1


def test_case_34_a_block_is_the_shooters_attempt_and_its_spot_is_not_the_origin(tmp_path, load):
    block = {"Event": "BLOCK", "Seconds_Elapsed": 9, "Ev_Zone": "Def", "xC": 70, "yC": 0}
    scraper_rows([block | {"p1_ID": AWAY[0], "p2_ID": 1}]).write_csv(tmp_path / "game.csv")
    event = load(tmp_path / "game.csv").events.row(0, named=True)
    assert (event["team"], event["player_id"], event["other_player_id"]) == ("HOM", 1, AWAY[0])
    assert (event["x_m"], event["end_x_m"]) == (None, approx(70 * FOOT_M))


def test_case_35_shootouts_and_penalty_shots_stand_alone(tmp_path, load):
    plays = [play("faceoff", 0, x=0), shot(20), shot(20, x=80, code="1010")]
    plays += [goal(0, period=5, code="1010"), play("game-end", 0, None, period=5)]
    games = load(api_file(tmp_path, plays, whole=False), shift_file(tmp_path, {}))
    alone = games.events.filter(strength="1v0")
    assert alone["type"].to_list() == ["shot", "shootout_attempt"]
    assert alone["possession"].null_count() == 2
    assert shots_in_context(games)["attempt_ago_s"].to_list() == [None, None]
    assert games.games["home_goals"].item() == 1
    for name in ("players", "gim"):
        assert analyze(name, games)["goals"].sum() == 0


def test_case_36_nothing_looks_across_the_end_of_a_period_or_a_game(tmp_path, load):
    first = api_file(tmp_path, [shot(1199), goal(1, x=-80, period=2), shot(1199, period=3)])
    games = load(first, api_file(tmp_path, [goal(1)], number=2024020002))
    assert shots_in_context(games)["last_ago_s"].null_count() == 4
    assert not plays_of(games)["scores"].any()
    assert games.events.filter(game_id="nhl-2024020001")["possession"].drop_nulls().n_unique() == 3
    assert analyze("gim", games, by="action").filter(type="goal")["impact"].null_count() == 2


def test_case_36_no_pass_crosses_the_end_of_a_period(tmp_path, load):
    rush().with_columns(period=1 + (pl.col("time_s") > 2.2)).write_parquet(tmp_path / "p.parquet")
    events = load(tmp_path / "p.parquet").events
    assert events.filter(type="pass", outcome="complete").is_empty()
    assert events.filter(type="possession")["period"].to_list() == [1, 2]
