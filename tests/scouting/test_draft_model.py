import numpy as np
import polars as pl
import pytest
from scipy.optimize import approx_fprime
from scipy.special import softmax
from scouting_simulated import ranked_players

from rinktrack.analytics.scouting.draft import (
    PAPER,
    DraftSettings,
    Fit,
    fit_abilities,
    fitting,
    simulate_drafts,
)
from rinktrack.analytics.scouting.draft.density import log_likelihood, log_posterior, pack_lists
from rinktrack.core.errors import InputError

ABILITY = np.array([2.0, 1, 0, -1, -2])
FIT = Fit(ABILITY[None], np.zeros(5), {})
NAMES = list("abcde")


def test_the_likelihood_counts_unranked_players():
    lists = pack_lists(np.array([[2, 1, np.nan]]), np.zeros(1, int), (1, 1))
    assert log_likelihood(np.array([[1.0, 2, 3]]), lists)[0] == pytest.approx(np.log(2 / 6 * 1 / 4))


@pytest.mark.parametrize("seed", range(3))
def test_the_gradient_is_that_of_the_density(seed):
    rankings, _ = ranked_players(seed, players=80, lists_a_period=5, depth=70)
    with_ties = np.ceil(rankings.ranks / 1.5)
    lists = pack_lists(with_ties, rankings.periods(91), (0.6, 0.3))
    assert 0 < lists.standardised.mean() < 1
    point = np.random.default_rng(seed).normal(0, 0.5, lists.standardised.size + 3)
    numeric = approx_fprime(point, lambda x: log_posterior(x, lists)[0], 1e-6)
    np.testing.assert_allclose(log_posterior(point, lists)[1], numeric, atol=1e-3, rtol=1e-3)


def test_known_abilities_are_recovered():
    pytest.importorskip("mici")
    rankings, truth = ranked_players(7, players=30, periods=2, depth=20)
    fit = fit_abilities(rankings, PAPER.model_copy(update={"draws": 200}))
    low, high = np.quantile(fit.ability, (0.025, 0.975), axis=0)
    assert np.corrcoef(fit.ability.mean(0), truth)[0, 1] > 0.95
    assert np.mean((low <= truth) & (truth <= high)) >= 0.8
    assert np.abs(fit.ability.sum(1)).max() < 1e-6


def test_chains_that_disagree_give_no_result(monkeypatch):
    pytest.importorskip("mici")

    def apart(lists, lag, draws, seed, chain):
        return {"last": np.random.default_rng(chain).normal(chain, 1, (draws, 8))}

    monkeypatch.setattr(fitting, "_run_chain", apart)
    with pytest.raises(InputError, match="did not converge"):
        fit_abilities(ranked_players(0, players=5)[0])


def test_without_the_extra_the_message_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(fitting, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"pip install '\.\[scouting\]'"):
        fit_abilities(ranked_players(0, players=5)[0])


def test_picks_follow_the_logit_model():
    chances = simulate_drafts(NAMES, FIT, PAPER).chances(5)
    np.testing.assert_allclose(chances[:, 0], softmax(ABILITY), atol=0.015)
    np.testing.assert_allclose([chances.sum(0), chances.sum(1)], 1)


def test_a_rising_player_goes_earlier():
    rising = Fit(FIT.ability, np.array([0, 0, 5.0, 0, 0]), {})
    assert simulate_drafts(NAMES, rising).consensus()["player"].to_list() == list("acbde")
    assert simulate_drafts(NAMES, rising, PAPER).consensus()["player"].to_list() == NAMES


def test_given_picks_equal_the_drafts_that_began_with_them():
    free = simulate_drafts(NAMES, FIT, DraftSettings(noise=2, simulations=100_000)).pick
    kept = free[(free[:, 1] == 1) & (free[:, 2] == 2)]
    given = simulate_drafts(NAMES, FIT, DraftSettings(noise=2), taken=[1, 2])
    np.testing.assert_allclose(given.chances(3)[:, 2], (kept == 3).mean(0), atol=0.025)


def test_the_command_forecasts_and_updates_without_a_second_fit(cli, tmp_path, monkeypatch):
    pytest.importorskip("mici")
    sheet, taken, out = tmp_path / "r.csv", tmp_path / "taken.txt", tmp_path / "out"
    sheet.write_text('player,a,b,c\n"AHO, ANN",1,1,2\nBerg,2,3,1\n=Co$_$le,3,2,3\nDahl,,4,\n')
    command = ("draft", sheet, "-o", out, "--draws", 150, "--pick", 3)
    assert cli(*command)[0] == 0
    table = pl.read_csv(out / "consensus.csv")
    assert table["player"].to_list() == ["AHO, ANN", "Berg", "'=Co$_$le", "Dahl"]
    assert table["expected_pick"].sum() == pytest.approx(10)
    at_3 = pl.read_csv(out / "distributions.csv").filter(pick=3)
    np.testing.assert_allclose(at_3["available"], table["available_at_3"])
    assert len(list(out.glob("*.png"))) == 3
    assert "--overwrite" in cli(*command)[2]

    monkeypatch.setattr(fitting, "_run_chain", None)
    taken.write_text("?\nAnn Aho\n")
    assert cli(*command, "--taken", taken, "--overwrite")[0] == 0
    assert pl.read_csv(out / "picks.csv").row(0) == ("AHO, ANN", 0, 1, 0, 0, 0)
    taken.write_text("Anne Aho\n")
    status, _, message = cli(*command, "--taken", taken, "--overwrite")
    assert status == 2
    assert "write 'AHO, ANN'" in message
