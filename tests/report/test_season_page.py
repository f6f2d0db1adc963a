import xml.etree.ElementTree

import numpy as np
import polars as pl
import pytest

from rinktrack.analytics.ingesting import ingest
from rinktrack.analytics.value import analyze_value, open_value_model
from rinktrack.core.figures import new_figure, save_figure
from rinktrack.report import draw_frame, draw_heat_map, write_report
from scripted_play import games_of, scripted_positions


@pytest.fixture(scope="module")
def games(tmp_path_factory, hostile):
    """Two games of random shots in hockey_scraper's format, mostly by the home team."""
    random, folder, count = np.random.default_rng(0), tmp_path_factory.mktemp("games"), 240
    is_home = random.random(count) < 0.7
    lineups = {}
    for side, base in (("home", 100), ("away", 200)):
        for slot in range(1, 7):
            name = hostile if base + slot == 101 else f"{side} {slot}"
            lineups |= {f"{side}Player{slot}": name, f"{side}Player{slot}_id": base + slot}
        lineups |= {f"{side}_players": 6, f"{side}_goalie": "G", f"{side}_goalie_id": base + 6}
    rows = pl.DataFrame(
        {
            "game_id": 20001 + np.arange(count) // 120,
            "period": 1 + np.arange(count) // 40 % 3,
            "seconds_elapsed": 30 * (1 + np.arange(count) % 40),
            "event": random.choice(["SHOT", "MISS", "GOAL"], count, p=[0.6, 0.3, 0.1]),
            "ev_team": np.where(is_home, "$A$", "B"),
            "p1_id": np.where(is_home, 100, 200) + random.integers(1, 6, count),
            "xc": np.where(is_home, 1, -1) * random.uniform(40, 85, count),
            "yc": random.uniform(-30, 30, count),
        }
        | {"date": "2018-10-03", "home_team": "$A$", "away_team": "B", "ev_zone": "Off"}
        | lineups
    )
    rows.write_csv(folder / "plays.csv")
    ingest(folder / "plays.csv", folder / "games")
    return folder / "games"


def test_the_page_of_games_sorts_searches_and_says_what_it_left_out(visit, games, hostile):
    page = visit(write_report(games))
    assert page.locator("#teams tbody td:first-child").all_inner_texts() == ["$A$", "B"]
    page.click("#teams th >> text=xG against")
    assert page.locator("#teams tbody td:first-child").all_inner_texts() == ["B", "$A$"]
    page.fill("#players input", "script")
    assert page.locator("#players tbody td:first-child").all_inner_texts() == [hostile]
    first_map = page.get_attribute("#shot-maps img", "src")
    page.select_option("#shot-maps select", "B")
    assert page.get_attribute("#shot-maps img", "src") != first_map
    for section in ("corsi-quadrants", "shot-maps", "ticker"):
        page.wait_for_function(f"() => document.querySelector('#{section} img').naturalWidth")
    assert "Transitions: the data has no zone exits" in page.inner_text("#notes")
    assert "Possession value: the data has no positions" in page.inner_text("#notes")
    assert page.locator("#transitions").count() == 0


def test_tracked_games_show_each_players_value_and_what_it_rests_on(visit, tmp_path):
    games = games_of(scripted_positions(), tmp_path)
    page, best = visit(write_report(games.origin)), analyze_value(games, by="player")["value"][0]
    assert f"+{best:.2f}" in page.locator("#possession-value tbody tr").first.inner_text()
    assert open_value_model().caveat in page.inner_text("#possession-value")


def test_an_unknown_game_gets_a_suggestion(cli, games):
    status, _, message = cli("report", games, "--game", "2018020002")
    assert status == 2
    assert "did you mean 'nhl-2018020002'" in message


def test_the_command_saves_figures_as_svg(cli, games, run_folder, tmp_path):
    assert cli("figures", games, "xg", "-o", tmp_path, "--format", "svg")[0] == 0
    assert xml.etree.ElementTree.parse(tmp_path / "xg-shots.svg").getroot().tag.endswith("svg")
    assert cli("figures", run_folder, "--frame", 30, "-o", tmp_path)[0] == 0
    assert {path.name for path in tmp_path.glob("*.png")} == {"rink-heat.png", "rink-frame-30.png"}
    assert "frame 999 is not" in cli("figures", run_folder, "--frame", 999, "-o", tmp_path)[2]


def test_a_runs_figures_go_on_the_callers_axes(run_folder, clip_run, tmp_path):
    top, bottom = new_figure().subplots(2)
    assert draw_frame(run_folder, 30, top) is top
    drawn = {tuple(xy) for dots in top.collections for xy in dots.get_offsets().tolist()}
    assert set(clip_run.tracks.filter(frame=30).select("x_m", "y_m").rows()) <= drawn
    player = clip_run.tracks.filter(role="skater").head(1)["player_id"].item()
    places = clip_run.tracks.filter(player_id=player).select("x_m", "y_m").to_numpy()
    (image,) = draw_heat_map(run_folder, player, bottom).images
    row, column = np.unravel_index(image.get_array().argmax(), image.get_array().shape)
    left_m, _, near_m, _ = image.get_extent()
    hottest = (left_m + column / 4, near_m + row / 4)
    assert np.linalg.norm(places - hottest, axis=1).min() < 1.5
    save_figure(top, tmp_path / "both.png")
