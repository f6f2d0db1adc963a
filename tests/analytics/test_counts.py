import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from pytest import approx

from made_games import api_file, play, run_folder, rush, shift_file
from rinktrack.analytics import analyze
from rinktrack.analytics.ratings.adjustment import coefficients
from rinktrack.analytics.xg import XgModel
from rinktrack.core.errors import InputError


@pytest.fixture
def game(tmp_path, load):
    plays = [
        play("faceoff", 0, x=0),
        play("shot-on-goal", 10, x=60, shootingPlayerId=1),
        play("missed-shot", 20, x=60, shootingPlayerId=1),
        play("blocked-shot", 30, x=70, shootingPlayerId=2),
        play("goal", 40, x=80, scoringPlayerId=1, assist1PlayerId=2),
        play("faceoff", 40, x=0),
        play("shot-on-goal", 60, "AWY", x=-60, shootingPlayerId=11),
        play("faceoff", 60, x=69, code="1451"),
        play("shot-on-goal", 100, x=60, code="1451", shootingPlayerId=6),
    ]
    shifts = {1: [(0, 40)], 6: [(40, 100)], 15: [(0, 60)]}
    return load(api_file(tmp_path, plays), shift_file(tmp_path, shifts))


def test_a_teams_counts_shares_and_rates(game):
    home = analyze("teams", game, strength="5v5").filter(team="HOM").row(0, named=True)
    assert (home["corsi_for"], home["fenwick_for"], home["corsi_against"]) == (4, 3, 1)
    assert (home["corsi_share"], home["corsi_for_per_60"], home["pdo"]) == approx((0.8, 240, 1.5))
    assert home["xg_for"] == approx(
        analyze("xg", game, strength="5v5").filter(team="HOM")["xg"].sum()
    )
    assert home["quadrant"] == "FUN"


def test_a_strength_is_each_teams_own(game):
    for strength, team, counts in (("pp", "HOM", (1, 0)), ("4 on 5", "AWY", (0, 1))):
        table = analyze("teams", game, strength=strength)
        assert table.select("team", "time_s", "corsi_for", "corsi_against").rows() == [
            (team, 40, *counts)
        ]


def test_a_player_has_only_what_happened_on_their_shifts(game):
    players = analyze("players", game).select("player_id", "points", "corsi_for", "corsi_against")
    assert {(1, 1, 4, 0), (2, 1, 5, 1), (6, 0, 1, 1), (15, 0, 1, 4)} <= set(players.rows())


def test_ramqajs_counts_give_their_coefficients():
    kinds = ["carry_exit", "pass_exit", "dump_exit", "controlled_entry", "dump_entry"]
    figures_2_and_3 = {
        ("home", "leading", 7697): ([3204, 6716, 3636, 6286, 3506], [1084, 1061, 844, 1043, 1072]),
        ("away", "leading", 5586): ([2350, 4719, 2848, 4256, 2692], [1073, 1096, 782, 1118, 1014]),
        ("home", "tied", 7492.5): ([3393, 7203, 2801, 6470, 3731], [996, 963, 1067, 986, 981]),
        ("away", "tied", 7492.5): ([3364, 7051, 3023, 6265, 3647], [1005, 984, 988, 1019, 1004]),
        ("home", "trailing", 5586): ([2692, 5459, 1679, 5099, 2922], [936, 947, 1327, 933, 934]),
        ("away", "trailing", 7697): ([3743, 7316, 2581, 7013, 3802], [928, 974, 1189, 935, 989]),
    }
    paper = pl.DataFrame(
        [
            (venue, state, 60.0 * minutes, *row)
            for (venue, state, minutes), columns in figures_2_and_3.items()
            for row in zip(kinds, *columns, strict=True)
        ],
        ["venue", "score_state", "time_s", "kind", "amount", "thousandths"],
        orient="row",
    ).sort("kind", "venue", "score_state")
    ours = coefficients(paper, paper.filter(kind=kinds[0]))
    assert ours["coefficient"].to_numpy() == approx(paper["thousandths"] / 1000, abs=0.002)


def test_xg_falls_with_range_and_angle_and_is_the_same_on_both_wings():
    xg = XgModel.load().of_places([3, 6, 10, 15, 20], [[0], [8], [-8]])
    assert (np.diff(xg[0]) < 0).all() and (xg[0] > xg[1]).all() and (xg[1] == xg[2]).all()


def test_xg_is_the_same_whatever_became_of_the_shot(tmp_path, load):
    def file(number, kind):
        return api_file(
            tmp_path, [play("faceoff", 0, x=0), play(kind, 9, x=70)], 2024020001 + number
        )

    kinds = ("goal", "shot-on-goal", "missed-shot")
    xg = analyze("xg", load(*(file(*each) for each in enumerate(kinds))))["xg"]
    assert xg.to_list() == approx([xg[0]] * 3)


def test_train_xg_fits_a_league_in_which_the_place_matters_less(made_season, tmp_path, cli):
    assert cli("train", "xg", made_season.origin, "-o", tmp_path / "xg")[0] == 0
    own, shipped = (analyze("xg", made_season, model=model) for model in (tmp_path / "xg", None))
    goals = own["is_goal"].sum()
    assert own["xg"].sum() == approx(goals, rel=0.15) and own["xg"].std() < shipped["xg"].std() / 2


def test_the_leaders_table_follows_teams_into_the_playoffs(tmp_path, load):
    plays = [play("faceoff", 0, x=0), play("goal", 9, x=80)]
    upset = [play("faceoff", 0, x=0), play("goal", 9, "AWY", x=-80)]
    games = load(api_file(tmp_path, plays), api_file(tmp_path, upset, 2024030111))
    leaders = analyze("teams", games, by="leaders").select("title", "team", "playoff_points")
    assert leaders.rows()[:2] == [("champion", "AWY", 2), ("best by points", "HOM", 1)]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["transitions"], "NHL play-by-play records none"),
        (["ampp"], "AMPP needs more"),
        (["team"], "did you mean 'teams'"),
        (["teams", "--by", "seasn"], "did you mean 'season'"),
        (["teams", "--strength", "9v9"], "unknown strength"),
        (["xg", "--route", "markov"], "takes no --route"),
        (["xg", "--model", "nowhere"], "missing or not a weight file"),
        (["gpiv", "--points", "3"], "a win, a tie and a loss"),
    ],
)
def test_what_cannot_be_done_gets_one_line(game, cli, words, message):
    status, _, messages = cli("analyze", words[0], game.origin, *words[1:])
    assert status == 2 and message in messages and messages.count("\n") == 1


@pytest.mark.filterwarnings("ignore::rinktrack.core.errors.InputWarning")
def test_a_clip_is_analysed_or_told_what_it_lacks(tmp_path):
    run = run_folder(tmp_path / "run", rush())
    assert analyze("teams", run)["corsi_for"].to_list() == [1, 0]
    assert analyze("players", run).filter(jersey=2)["xg"].item() > 0.02
    assert analyze("transitions", run)["kind"].to_list() == ["controlled_entry", "carry_exit"]
    assert analyze("gim", run)["gim"].abs().max() > 0
    for name, options, lack in (("gpiv", {}, "clock"), ("xg", {"strength": "5v5"}, "skaters")):
        with pytest.raises(InputError, match=lack):
            analyze(name, run, **options)


def test_the_command_writes_its_table_and_figures_without_torch(game, tmp_path):
    script = "import sys, atexit; atexit.register(lambda: print('torch' in sys.modules))"
    script += "; from rinktrack.cli import main; main()"
    words = ["analyze", "gim", game.origin, "-o", tmp_path / "gim.csv", "--figures", tmp_path]
    done = subprocess.run([sys.executable, "-c", script, *words], capture_output=True, text=True)
    assert done.stdout.split()[-1] == "False" and done.returncode == 0, done.stderr
    assert pl.read_csv(tmp_path / "gim.csv")["player_id"][0] == 1
    assert (tmp_path / "gim-ticker.png").stat().st_size > 10_000
