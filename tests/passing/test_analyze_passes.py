import numpy as np
import polars as pl
import pytest

from rinktrack.analytics.passing import (
    PassSpeed,
    analyze_passes,
    draw_lanes,
    lane_gamma,
    lanes_by_frame,
)
from rinktrack.analytics.passing.targets import intended_receivers
from rinktrack.core.errors import InputError
from scripted_play import changed, games_of, scripted_positions


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    return games_of(scripted_positions(), tmp_path_factory.mktemp("play"))


@pytest.fixture(scope="module")
def passes(games):
    return analyze_passes(games)


def test_each_pass_is_described(passes):
    assert passes.select("player_id", "target_player_id", "pass_type", "success").rows() == [
        (1, 2, "1-bank", True),
        (2, 3, "direct", True),
        (3, 4, "direct", False),
    ]
    bank, to_slot, cut_off = passes.iter_rows(named=True)
    assert bank["gamma"] == bank["gamma_bank"] and bank["gamma_ratio"] < 0.5
    assert bank["extra_distance"] == pytest.approx(1.4, abs=0.05)
    assert bank["movement_gain_m"] > 1
    assert to_slot["value"] > 0 > cut_off["value"]
    assert 0 < cut_off["p_success"] < 1


def test_the_other_end_gives_the_same_table(passes, tmp_path):
    turned = analyze_passes(games_of(scripted_positions(sign=-1), tmp_path))
    numbers = pl.col(pl.Float64)
    np.testing.assert_allclose(turned.select(numbers), passes.select(numbers), atol=1e-5)


def test_the_chance_of_success_knows_nothing_of_the_outcome(games, passes):
    """Every pass is made to fail a third of the way along, and nobody moves afterwards."""
    is_pass = pl.col("type") == "pass"
    cut_short = {
        f"rink_end_{axis}": (2 * pl.col(f"rink_{axis}") + pl.col(f"rink_end_{axis}")) / 3
        for axis in ("x_m", "y_m")
    }
    failed = {"success": False, "other_player_id": 12, "speed_mps": 3.0} | cut_short
    events = games.events.with_columns(
        pl.when(is_pass).then(value).otherwise(name).alias(name) for name, value in failed.items()
    )
    until_last = games.positions.filter(pl.col("time_s") <= passes["time_s"][-1])
    found = analyze_passes(changed(games, events=events, positions=until_last))
    assert found["p_success"].to_list() == pytest.approx(passes["p_success"].to_list())


def test_the_target_is_whoever_the_puck_is_heading_for():
    teammates = np.array([[10 + 0j, 10 - 6j, np.nan], [np.nan] * 3])
    velocity = np.array([[6j, 6j, 0]] * 2)
    found = intended_receivers(
        np.zeros(2, complex), np.ones(2) + 0j, teammates, velocity, PassSpeed()
    )
    assert found.tolist() == [1, -1]


def test_what_cannot_be_known_is_null(games):
    no_opponents = changed(
        games, positions=games.positions.filter(pl.col("team").ne_missing("Red"))
    )
    assert analyze_passes(no_opponents)["gamma"].count() == 0
    no_ends = analyze_passes(changed(games, events=games.events.with_columns(attack_sign=None)))
    assert no_ends.select("p_success", "value", "gamma").count().row(0) == (0, 0, 3)
    no_positions = analyze_passes(changed(games, positions=games.positions.clear()))
    assert no_positions.select("p_success", "pass_type", "distance_m").count().row(0) == (0, 0, 3)


def test_players_add_up_with_what_is_unattributed(games, passes):
    nameless = pl.col("player_id").replace(2, None)
    events = games.events.with_columns(nameless)
    players = analyze_passes(changed(games, events=events), by="player")
    assert players.select("name", "attempts", "completions").row(-1) == ("unattributed", 1, 1)
    assert players["attempts"].sum() == len(passes)
    first = players.row(by_predicate=pl.col("player_id").eq_missing(1), named=True)
    assert first["seconds_seen"] == pytest.approx(9)
    assert first["value_per_60_seen"] == pytest.approx(400 * first["value"])


def test_lanes_by_frame_are_where_the_positions_are(tmp_path):
    games = games_of(scripted_positions(sign=-1), tmp_path)
    lanes = lanes_by_frame(games).filter(frame=31)
    assert sorted(lanes["receiver_player_id"]) == [2, 3, 4]
    assert lanes.select("x_m", "y_m").row(0) == pytest.approx((8, -7))
    assert lanes.filter("most_open")["best_gamma"].item() == lanes["best_gamma"].max()
    for lane in lanes.iter_rows(named=True):
        ends = (lane["x_m"], lane["y_m"]), (lane["end_x_m"], lane["end_y_m"])
        assert lane_gamma(*ends, lane["outline"]) == pytest.approx(lane["gamma"], abs=1e-3)
    assert len(draw_lanes(lanes).texts) == 3


def test_the_command_writes_tables_and_figures(games, cli, tmp_path):
    status, _, _ = cli(
        "analyze", "passes", games.origin, "--by", "type", "-o", tmp_path / "types.csv",
        "--figures", tmp_path,
    )  # fmt: skip
    assert status == 0
    assert pl.read_csv(tmp_path / "types.csv")["share"].to_list() == [0.5, 0.5]
    assert (tmp_path / "passes-banks.png").is_file()
    speeds = analyze_passes(games, by="distribution").filter(measure="speed_mps")
    assert speeds["q50"].to_list() == pytest.approx([16.8, 17.7], rel=0.1)


def test_play_by_play_is_refused(games):
    shots_only = changed(games, events=games.events.clear(), positions=games.positions.clear())
    with pytest.raises(InputError, match="neither passes nor positions"):
        analyze_passes(shots_only)
