import numpy as np
import polars as pl
import pytest

from rinktrack.analytics import analyze
from rinktrack.analytics.ingesting import ingest
from rinktrack.analytics.snapshots.tracked import tracked_games
from rinktrack.analytics.value import analyze_value, open_value_model, value_curve
from rinktrack.analytics.value.actions import MOVE_CAP_PER_S
from rinktrack.analytics.value.outcomes import in_pieces, scoring_chance
from rinktrack.core.errors import InputError
from scripted_play import changed, games_of, scripted_positions


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    return games_of(scripted_positions(), tmp_path_factory.mktemp("play"))


@pytest.fixture(scope="module")
def actions(games):
    return analyze_value(games)


def test_impacts_follow_the_outcome(actions):
    _, to_slot, cut_off = actions.filter(action="pass").iter_rows(named=True)
    assert to_slot["pass_kind"] == "slot"
    assert to_slot["progressive"] == pytest.approx(to_slot["value_end"] - to_slot["value_start"])
    assert to_slot["value"] == to_slot["progressive"] > 0.01
    assert cut_off["lost"] == cut_off["value_start"] and cut_off["conceded"] > 0
    assert cut_off["value"] == pytest.approx(-cut_off["lost"] - cut_off["conceded"])


def test_a_carrier_is_blamed_only_up_to_the_cap(games):
    """Played backwards, player 3 skates the puck away from the slot for three seconds."""
    spell = games.events.filter(type="puck_control", player_id=3).with_columns(
        time_s=3.4, duration_s=3
    )
    backwards = games.positions.with_columns(time_s=9 - pl.col("time_s"))
    move = analyze_value(changed(games, events=spell, positions=backwards)).row(0, named=True)
    assert move["value_start"] - move["value_end"] > 3 * MOVE_CAP_PER_S >= move["regressive"] > 0


def test_values_do_not_depend_on_the_frame_rate(games, tmp_path):
    tables = games, games_of(scripted_positions(rate_hz=60), tmp_path)
    slow, fast = (value_curve(each).filter("held") for each in tables)
    both = slow.join(fast, "time_s")
    assert len(both) > 200 and (both["value"] - both["value_right"]).abs().max() < 0.002


def test_spells_are_cut_into_seconds_of_which_only_the_last_can_fail(games):
    game = next(tracked_games(games))
    spell = game.holds.filter(action="move").head(1).with_columns(lasts_s=3.2, success=False)
    assert in_pieces(spell).select("time_s", "success").rows() == [(0, True), (1, True), (2, False)]
    touch = spell.with_columns(lasts_s=0.3)
    pieces = (in_pieces(touch.with_columns(is_released=passed)) for passed in (True, False))
    assert list(map(len, pieces)) == [0, 1]


def test_the_window_is_eight_seconds_and_ends_at_a_whistle():
    columns = ["period", "sequence", "time_s", "team", "chance"]
    shots = pl.DataFrame(
        [(1, 1, 10, "A", 0.5), (1, 1, 11, "A", 0.2), (1, 1, 12, "B", 0.1)], columns, orient="row"
    )
    starts = [(1, 1, 1.9), (1, 1, 2.5), (1, 1, 9), (1, 1, 11.5), (1, 0, 9), (2, 1, 9)]
    moments = pl.DataFrame(starts, columns[:3], orient="row").with_columns(team=pl.lit("A"))
    assert scoring_chance(moments, shots, own=True) == pytest.approx([0, 0.5, 0.6, 0, 0, 0])
    assert scoring_chance(moments, shots, own=False) == pytest.approx([0, 0, 0.1, 0.1, 0, 0])


def test_empty_nets_are_left_out(games):
    events = games.events.with_columns(is_home=pl.col("team") == "Blue", away_net_empty=True)
    valued = analyze_value(changed(games, events=events)).drop_nulls("value_start")
    assert valued["team"].unique().to_list() == ["Red"]


def test_the_curve_has_every_frame_and_bridges_only_a_teams_own_passes(games):
    curve = value_curve(games)
    assert curve["frame"].to_list() == list(range(1, 272))
    carried, in_flight, given_away = (curve.row(row, named=True) for row in (30, 159, 216))
    assert (carried["player_id"], carried["held"], in_flight["held"]) == (1, True, False)
    assert in_flight["team"] == "Blue" and in_flight["value"] > carried["value"]
    assert given_away["value"] is None


def test_players_and_entries(games, actions):
    players = analyze_value(games, by="player")
    assert players["value"].sum() == pytest.approx(actions["value"].sum())
    parts = pl.sum_horizontal("^.*plus_per.*$") - pl.sum_horizontal("^.*minus_per.*$")
    np.testing.assert_allclose(
        *players[:-1].select(parts, "value_per_60_seen").to_numpy().T, atol=1e-9
    )
    assert analyze_value(games, by="entry")["count"].to_list() == [1]


def test_the_command_says_how_little_the_model_has_seen(games, cli, caplog, tmp_path):
    table = tmp_path / "value.csv"
    assert cli("analyze", "value", games.origin, "-o", table, "--figures", tmp_path)[0] == 0
    assert set(pl.read_csv(table)["model_games"]) == {open_value_model().games}
    assert open_value_model().caveat in caplog.text
    assert len(list(tmp_path.glob("value-*.png"))) == 5


def test_positions_are_needed(games):
    with pytest.raises(InputError, match="no positions"):
        analyze_value(changed(games, positions=games.positions.clear()))


@pytest.mark.parametrize("by", ["action", "player", "entry", "pass", "frame"])
def test_a_clip_in_which_the_puck_was_never_found(games, by):
    table = analyze_value(changed(games, events=games.events.clear()), by=by)
    assert len(table) == {"player": 8, "frame": 271}.get(by, 0)


def test_a_run_is_valued(clip_run):
    assert analyze("value", clip_run.folder, by="frame")["value"].count() > 20
    players = analyze("passes", clip_run.folder, by="player")
    assert players["seconds_seen"].max() == pytest.approx(3, abs=0.1)


def test_real_games_rank_entries_and_passes_as_hockey_does(vision, tmp_path):
    files = sorted((vision.parent / "analytics/wisehockey").glob("*Frolunda*.gz"))
    games = ingest(files, tmp_path / "games").games
    tables = (analyze_value(games, by=by).select("kind", "danger") for by in ("entry", "pass"))
    danger = dict(pl.concat(tables).rows())
    assert danger["2-on-1"] > danger["1-on-2"] and danger["slot"] > 3 * danger["outlet"]
