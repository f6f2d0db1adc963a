import polars as pl
import pytest
from event_accuracy import on_stathletes_tracking
from game_accuracy import box_score_agreement
from pytest import approx

from rinktrack.analytics import analyze
from rinktrack.analytics.ingesting import ingest
from rinktrack.analytics.schema import UNBLOCKED_SHOTS

pytestmark = pytest.mark.filterwarnings("ignore::rinktrack.core.errors.InputWarning")
IS_UNBLOCKED = pl.col("type").is_in(UNBLOCKED_SHOTS)


@pytest.fixture(scope="module")
def season(real, tmp_path_factory):
    return ingest(real / "nhl/pbp_2018_19", tmp_path_factory.mktemp("nhl") / "games").games


def test_the_season_is_whole_and_agrees_with_the_box_scores(season, real):
    shots = season.scan("events").filter(IS_UNBLOCKED).select("type", "x_m").collect()
    assert (len(season.games), len(shots), len(shots.filter(type="goal"))) == (1271, 110226, 7577)
    assert (shots["x_m"] > 0).mean() > 0.96
    agreed = box_score_agreement(season, real)
    assert agreed["final scores"] == 1271 and agreed["players' goals"] >= 905


def test_five_on_five_agrees_with_johansson(season):
    teams = analyze("teams", season, strength="5v5").sort("corsi_share", descending=True)
    assert teams["team"][0] == "SJS" and "STL" in teams["team"][8:11]
    assert 3600 * teams["corsi_for"].sum() / teams["time_s"].sum() == approx(56.9, rel=0.03)


def test_gpiv_follows_points_on_the_published_scale(season):
    points = analyze("gpiv", season, by="correlation").filter(metric="points")
    assert points["spearman"].item() > 0.97 and 30 < points["most_gpiv"].item() < 40


@pytest.mark.parametrize(
    ("pattern", "counts"),
    [("stathletes/events", (31, 24568, 164)), ("wisehockey/*Wisehockey*", (3, 2075, 19))],
)
def test_vendors_files_give_their_published_counts(real, load, pattern, counts):
    games = load(*real.glob(pattern))
    kinds = games.events["type"]
    assert (len(games.games), (kinds == "pass").sum(), (kinds == "goal").sum()) == counts
    assert (games.events.filter(IS_UNBLOCKED)["x_m"] > 0).mean() > 0.96
    exits = analyze("transitions", games, by="period").filter(period=1, type="zone_exit")
    assert exits["share"].sum() == approx(1) and exits["per_60"].sum() == approx(110, rel=0.3)


def test_hockeyr_shots_are_not_valued_as_at_an_empty_net_for_a_missing_goalie(real, load):
    games = load(real / "nhl/published_xg/play_by_play_2023_24_lite.csv.gz")
    shots = analyze("xg", games)
    assert shots.filter("net_empty")["is_goal"].mean() > 0.45
    misses, saves = (shots.filter(type=kind)["xg"].mean() for kind in ("missed_shot", "shot"))
    assert misses == approx(saves, rel=0.25)


def test_passes_in_real_tracking_match_the_tagged_ones(vision, real, tmp_path):
    rows = on_stathletes_tracking(vision, tmp_path)
    assert next(row for row in rows if (row["sample"], row["type"]) == ("P3", "pass"))["F1"] >= 0.7
