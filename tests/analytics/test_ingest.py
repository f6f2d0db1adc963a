import zipfile

import polars as pl
import pytest
from pytest import approx

from made_games import api_file, play, run_folder, rush, scraper_rows
from rinktrack.analytics import analyze, open_games
from rinktrack.core.errors import InputError, InputWarning

PLAYS = [play("faceoff", 0, x=0), play("shot-on-goal", 105, x=57, y=13, shootingPlayerId=2)]


def test_a_bad_file_is_named_and_skipped_and_the_status_says_so(tmp_path, cli):
    (tmp_path / "bad.json").write_text('{"plays": [')
    with zipfile.ZipFile(tmp_path / "games.zip", "w") as archive:
        archive.write(api_file(tmp_path, PLAYS), "a/game")
    inputs = tmp_path / "games.zip", tmp_path / "bad.json"
    status, _, messages = cli("ingest", *inputs, "-o", tmp_path / "out")
    assert status == 2 and "bad.json: not valid JSON" in messages
    assert open_games(tmp_path / "out").games["game_id"].to_list() == ["nhl-2024020001"]


def test_a_game_from_two_sources_counts_once_and_seasons_do_not_collide(tmp_path, load):
    hits = [{"Event": "HIT", "Seconds_Elapsed": second} for second in range(5)]
    scraper_rows(hits).write_csv(tmp_path / "fuller.csv")
    load(tmp_path / "fuller.csv")
    games = load(api_file(tmp_path, PLAYS, 2018020001), api_file(tmp_path, PLAYS, 2024020001))
    assert games.games.sort("season")["source"].to_list() == ["hockey_scraper", "nhl_api"]
    assert len(games.events.filter(game_id="nhl-2018020001")) == 6


def test_a_folder_of_other_files_is_not_written_into(tmp_path, cli):
    status, _, messages = cli("ingest", api_file(tmp_path, PLAYS), "-o", tmp_path)
    assert status == 2 and "not a games folder" in messages


def test_preseason_is_left_out_unless_it_is_asked_for(tmp_path, load):
    games = load(api_file(tmp_path, PLAYS, 2024010001), api_file(tmp_path, PLAYS))
    assert analyze("xg", games)["game_id"].to_list() == ["nhl-2024020001"]
    assert len(analyze("xg", games, game_type="all", season="2024-25")) == 2
    with pytest.raises(InputError, match="it holds 2024 preseason, 2024 regular"):
        analyze("xg", games, season=2018)


def test_positions_in_feet_are_refused(tmp_path, load):
    rush().with_columns(pl.col("x_m", "y_m") * 3.28).write_csv(tmp_path / "feet.csv")
    with pytest.raises(InputError, match="off the rink; give metres"):
        load(tmp_path / "feet.csv")


@pytest.fixture
def join(tmp_path, load):
    """The camera looks from the other side than the scorer: dark, at home, goes left."""
    run = run_folder(tmp_path / "run", rush().with_columns(-pl.col("x_m", "y_m")))

    def join(text):
        (tmp_path / "clock.csv").write_text(text)
        return load(run, api_file(tmp_path, PLAYS), clock=tmp_path / "clock.csv")

    return join


def test_a_run_joins_its_game_by_the_clock_and_by_team_and_number(join):
    games = join("period,clock,start,stop\n1,18:19,0:01,5.8\n")
    assert games.games["game_id"].to_list() == ["nhl-2024020001"]
    unmarked = games.positions.filter(pl.col("frame") <= 30)
    assert unmarked["period_time_s"].null_count() == len(unmarked) > 0
    found = games.events.filter(type="pass").row(0, named=True)
    assert (found["team"], found["player_id"], found["other_player_id"]) == ("HOM", 1, 2)
    assert (found["period_time_s"], found["end_x_m"]) == approx((102, 4.5), abs=0.3)
    assert (found["strength"], found["score_lead"]) == ("5v5", 0)
    shot = games.events.filter(type="shot")
    assert shot["derived"].to_list() == [False] and shot["frame"].item() == approx(151, abs=1)
    assert shot["possession"].item() == found["possession"]
    entries = analyze("transitions", games).filter(kind="controlled_entry")
    assert entries["time_s"].item() == approx(4.8, abs=0.3)
    assert analyze("teams", games)["time_s"].to_list() == [105, 105]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1,,4,2,", "row 1: stop must come after start"),
        ("1,,0,3,\n1,,2,5,", "row 2: it overlaps"),
        ("1,,soon,3,", "row 1: write times as"),
        ("1,0:05,0,60,", "does not fit in its period"),
        ("1,,0,3,other", "unknown run 'other'"),
        ("1,,60,70,", "marks no time"),
    ],
)
def test_a_faulty_clock_file_names_its_row(join, rows, message):
    with pytest.raises(InputError, match=message):
        join(f"period,clock,start,stop,run\n{rows}\n")


def test_a_game_that_ends_early_loads_with_a_warning_and_no_result(tmp_path, load):
    with pytest.warns(InputWarning, match="end before the game does"):
        games = load(api_file(tmp_path, PLAYS, whole=False))
    assert games.games.select("complete", "home_goals").row(0) == (False, None)
