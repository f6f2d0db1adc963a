import polars as pl
import pytest
from scouting_simulated import scouted_players

from rinktrack.analytics import Games, schema
from rinktrack.analytics.scouting import habits
from rinktrack.analytics.scouting.habits import forests
from rinktrack.core.errors import InputError, InputWarning


@pytest.fixture(autouse=True)
def fewer_folds(monkeypatch):
    monkeypatch.setattr(forests, "FOLDS", 2)


def sheet(folder, text):
    (folder / "sheet.csv").write_text(text, encoding="utf-8")
    return folder / "sheet.csv"


def test_a_blank_sheet_has_the_30_habits_and_no_scores(cli, tmp_path):
    cli("habits", "sheet", "--players", sheet(tmp_path, "Name\nAnn\n"), "-o", tmp_path / "b.csv")
    blank = habits.read_habits(tmp_path / "b.csv")
    assert blank.shape == (1, 31)
    assert habits.habit_scores(blank).select("score", "observed").row(0) == (None, 0)


def test_a_habit_counts_if_shown_more_often_than_not(tmp_path):
    rows = "Ann;1;yes;\nAnn;1;no;\nAnn;0;;\nBea;1;1;1\n"
    path = sheet(tmp_path, f"Player;Tip;Vision;Leveraging & Creating Seams\n{rows}")
    with pytest.warns(InputWarning, match="no column for edgework_outside"):
        table = habits.habit_scores(habits.read_habits(path))
    assert table.select("rank", "player", "score", "observed", "passing", "skating").rows() == [
        (1, "Bea", 3, 3, 2, None),
        (2, "Ann", 1, 2, 0, None),
    ]


def test_a_mark_must_be_binary(tmp_path):
    text = habits.blank_sheet(["Ann"]).with_columns(tip=7).write_csv()
    with pytest.raises(InputError, match="tip is '7' for Ann"):
        habits.read_habits(sheet(tmp_path, text))


def test_a_sheets_counts_and_rates_are_pooled_by_ice_time(tmp_path):
    path = sheet(tmp_path, "Player,TOI,Dump-ins,Shots/60,CF\nAnn,7:30,1,8,\nAnn,22.5,2,16,15\n")
    row = habits.read_microstats(path).row(0, named=True)
    rates = [row[f"{name}_per_60"] for name in ("dump_ins", "shots", "cf", "ca")]
    assert (row["minutes"], rates) == (30, [6, 14, 40, None])
    with pytest.raises(InputError, match=r"shots is '-1\.0' for Ann"):
        habits.read_microstats(sheet(tmp_path, "player,minutes,shots\nAnn,5,-1\n"))


def test_game_tables_give_the_microstats_that_they_hold():
    play = {"is_home": True, "player_id": 1, "home_on_ice": [1], "away_on_ice": [2]}
    to_slot = play | {"type": "pass", "success": True, "end_x_m": 22.0, "end_y_m": 1.0}
    kinds = ("goal", "blocked_shot", "shootout_attempt")
    shift = {"period": 1, "start_s": 0, "end_s": 600}
    people = [{"player_id": 1, "team": "H"}, {"player_id": 2, "team": "A"}]
    rows = {
        "games": [{"source": "test", "home_team": "H", "goal_line_x_m": 27, "lineups": "shifts"}],
        "events": [to_slot, *(play | {"type": kind, "other_player_id": 2} for kind in kinds)],
        "shifts": [shift | person for person in people * 2],
        "players": [person | {"name": "Aho", "role": "skater"} for person in people],
    }
    tables = {
        name: schema.shaped(pl.DataFrame(own).with_columns(game_id=1), schema.TABLES[name]).lazy()
        for name, own in rows.items()
    }
    table = habits.microstats_from_games(Games(tables, "test"))
    names = ("passes_to_slot", "shots", "shots_blocking", "cf", "ca", "dump_ins")
    assert table.select("player", "minutes", *(f"{name}_per_60" for name in names)).rows() == [
        ("Aho (1)", 10, 6, 12, 0, 12, 0, None),
        ("Aho (2)", 10, 0, 0, 6, 0, 12, None),
    ]


def test_planted_links_are_found_and_every_player_is_rated(cli, tmp_path):
    scores, microstats, planted = scouted_players(11)
    scores[1:].write_csv(tmp_path / "s.csv")
    microstats.write_csv(tmp_path / "m.csv")
    files = (tmp_path / "s.csv", tmp_path / "m.csv")
    assert cli("habits", "rate", *files, "-o", tmp_path, "--player", "player 0")[0] == 0
    links = pl.read_csv(tmp_path / "links.csv").filter("linked")
    found = set(links.select("microstat", "habit").rows())
    assert len(found & planted) >= 0.8 * max(len(planted), len(found))
    overall = pl.read_csv(tmp_path / "validation.csv").row(0, named=True)
    assert overall["accuracy"] > overall["baseline"] + 0.1
    unscored = pl.read_csv(tmp_path / "matrix.csv").filter(player="Player 0")
    ranks = unscored.with_columns(pl.col("probability", "frequency").rank())
    to_address = ranks.filter(pl.col("probability") <= 15, pl.col("frequency") > 15)
    assert to_address["habit"].equals(unscored.filter(quadrant="address")["habit"])
    assert unscored["quadrant"].null_count() == 0
    assert (tmp_path / "matrix_Player_0.png").exists()


def test_shuffled_scores_do_not_beat_the_baseline():
    scores, microstats, _ = scouted_players(12, players=100)
    ratings = habits.rate(scores.with_columns(pl.col("player").shuffle(0)), microstats)
    assert ratings.validation["accuracy"][0] <= ratings.validation["baseline"][0] + 0.01


def test_too_few_scored_players_are_refused():
    scores, microstats, _ = scouted_players(0, players=19)
    with pytest.raises(InputError, match="score at least 20"):
        habits.rate(scores, microstats)
