import polars as pl
import pytest
from event_accuracy import by_type
from pytest import approx
from simulated_tracking import simulated_tracking

from made_games import run_folder, rush, scripted_positions
from rinktrack.analytics import analyze, open_games
from rinktrack.analytics.runs import run_positions

ACTIONS = pl.col("type").is_in(["pass", "shot", "zone_exit", "zone_entry", "dump_in", "turnover"])


@pytest.fixture
def events_of(tmp_path, load):
    def events_of(positions):
        positions.write_parquet(tmp_path / "play.parquet")
        return load(tmp_path / "play.parquet").events

    return events_of


@pytest.mark.parametrize("rate_hz", [12, 60])
def test_a_rush_gives_its_exit_pass_entry_and_shot(events_of, rate_hz):
    events = events_of(rush(rate_hz)).filter(ACTIONS, team="dark")
    assert events.select("type", "detail", "player_id").rows()[:4] == [
        ("zone_exit", "carry", 1),
        ("pass", None, 1),
        ("zone_entry", "carry", 2),
        ("shot", None, 2),
    ]
    assert events["time_s"][:4].to_list() == approx([1.05, 2, 3.1, 5], abs=0.2)
    assert events.select("attackers", "defenders", "success").row(2) == (1, 1, True)
    assert events["confidence"].is_between(0.3, 1).all() and not events["frame"].has_nulls()


@pytest.mark.parametrize(
    "broken",
    [
        rush().with_columns(scene=1 + (pl.col("time_s") > 2.2)),
        rush().filter((pl.col("role") != "puck") | ~pl.col("time_s").is_between(1.8, 2.8)),
    ],
    ids=["cut", "lost puck"],
)
def test_nothing_is_inferred_across_a_break(events_of, broken):
    assert events_of(broken).filter(type="pass", outcome="complete").is_empty()


def test_an_intercepted_pass_is_a_turnover_that_bears_the_shot_against(tmp_path):
    puck = [(0, -15, 5), (2, -15, 5), (2.4, -15, -1), (3.4, -18, -1), (3.75, -26, 0), (4.3, -24, 5)]
    players = {("dark", 1): [(0, -15, 5.5)], ("dark", 30): [(0, -26.3, 0)]}
    players |= {("light", 11): [(2.4, -14.6, -1), (3.4, -17.6, -1)], ("light", 40): [(0, 26, 0)]}
    run = run_folder(tmp_path / "run", scripted_positions(puck, players))
    assert open_games(run).events.filter(type="pass")["outcome"].to_list() == ["intercepted"]
    zones = analyze("turnovers", run)
    assert zones.select("zone", "losses", "goals_against").rows() == [("defensive", 1, 0)]
    assert zones["xg_against"].item() == approx(analyze("xg", run)["xg"].item())


def test_simulated_play_with_noise_and_gaps(events_of):
    positions, truth = simulated_tracking(1, 180)
    scores = {row["type"]: row["F1"] for row in by_type(truth, events_of(positions), "time_s")}
    assert min(scores.values()) > 0.8, scores


def test_a_replay_has_no_positions_and_no_events(tmp_path):
    run = open_games(run_folder(tmp_path / "run", rush(), replay=pl.col("time_s") > 1.5))
    assert run.positions["time_s"].max() <= 1.5 and "pass" not in run.events["type"]


@pytest.mark.parametrize("attacks_right", [None, "dark"])
def test_the_ends_change_at_an_intermission_and_silent_scenes_follow_their_own_period(
    attacks_right,
):
    told, silent = rush(), rush().filter(player_id=1)
    scenes = [(told, 0, 1), (silent, 20, 1), (silent, 1200, -1), (told, 1220, -1)]
    rows = pl.concat(
        table.with_columns(
            pl.col("time_s") + start_s,
            pl.col("frame") + 30 * start_s,
            pl.col("x_m") * turn,
            scene=pl.lit(start_s),
            track_id="player_id",
        )
        for table, start_s, turn in scenes
    )
    frames = rows.select("frame", "scene").unique()
    found = run_positions(frames, rows.drop("scene"), rows.drop("scene").clear(), attacks_right)
    signs = found.filter(player_id=1).select("scene", "attack_sign").unique().sort("scene")
    assert signs["attack_sign"].to_list() == [1, 1, -1, -1]


def test_stated_ends_give_way_when_the_teams_turn_without_an_intermission():
    still = {("dark", 30): [(0, -26, 0)], ("light", 40): [(0, 26, 0)]}
    time_s = pl.col("time_s")
    rows = scripted_positions([(0, 0, 0), (200, 0, 0)], still, rate_hz=5).with_columns(
        x_m=pl.when(time_s < 50).then("x_m").otherwise(-pl.col("x_m")), track_id="player_id"
    )
    frames = rows.select("frame", scene=1 + (time_s >= 50)).unique()
    found = run_positions(frames, rows.drop("scene"), rows.drop("scene").clear(), "dark")
    signs = found.filter(team="dark").select("scene", "attack_sign").unique().sort("scene")
    assert signs["attack_sign"].to_list() == [1, -1]


def test_a_glimpse_between_two_gaps_is_no_touch(events_of):
    time_s, is_puck = pl.col("time_s"), pl.col("role") == "puck"
    is_glimpse = is_puck & time_s.is_between(3.6, 3.7)
    at_opponent = {"x_m": 15.4, "y_m": -7.0}
    positions = rush().filter(is_glimpse | ~(is_puck & time_s.is_between(3.2, 4.1)))
    positions = positions.with_columns(
        pl.when(is_glimpse).then(value).otherwise(name).alias(name)
        for name, value in at_opponent.items()
    )
    assert events_of(positions)["team"].drop_nulls().unique().to_list() == ["dark"]
