import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fclusterdata

from rinktrack.analytics.stored import load_arrays, save_arrays
from rinktrack.analytics.value import LiveValue, open_value_model
from rinktrack.analytics.value.shape import leading_cluster
from rinktrack.core.errors import InputError
from rinktrack.core.rink import IIHF

GOALIE = (25.2, 0)


@pytest.fixture(scope="module")
def live():
    return LiveValue(IIHF)


def scatter(seed, count):
    rng = np.random.default_rng(seed)
    xy = IIHF.keep_inside(rng.uniform(-1, 1, (count, 10, 2)) * [30, 15], 0.5)
    return np.concatenate([xy, rng.normal(0, 3, xy.shape)], axis=-1)


def rush(live, attackers, defenders):
    ahead = [(9, -4, 7, 0)][: attackers - 1], [(14, 1, 4, 0), (14, 5, 4, 0)][:defenders]
    behind = [(-8, y, 4, 0) for y in (-8, -3, 3, 8)]
    sides = [*ahead[0], *behind][:4], [*ahead[1], *((x - 1, *rest) for x, *rest in behind)][:5]
    return live((9, 4, 7, 0), *sides, goalie=GOALIE).value


def test_a_two_on_one_beats_a_one_on_two(live):
    assert rush(live, 2, 1) > 1.3 * rush(live, 1, 2) > 0


def test_value_rises_towards_the_net(live):
    def at(x):
        defenders = [(min(x + 3, 24.5), y) for y in (-3, 3)] + [(x - 3, y) for y in (-5, 0, 5)]
        return live((x, 0), [(x - 2, y) for y in (-9, -4, 4, 9)], defenders, goalie=GOALIE).value

    assert (np.diff([at(x) for x in (-20, 0, 12, 18, 22)]) > 0).all()


def test_the_value_is_the_expectation_of_the_options(live):
    players = scatter(0, 1)[0]
    players[0, :2], players[2] = (-15, 3), np.nan
    found = live(players[0], players[1:5], players[5:])
    assert [(option.action, option.teammate) for option in found.options] == [
        *[("move", None), ("pass", 0), ("pass", 2), ("pass", 3)],
        *[("dump_out", None), ("shot", None)],
    ]
    assert sum(option.chance for option in found.options) == pytest.approx(1)
    terms = (o.chance * (o.success * o.reward - (1 - o.success) * o.risk) for o in found.options)
    assert found.value == pytest.approx(sum(terms))
    assert (found.options[-1].risk, found.skaters_seen) == (0, 9)


def test_a_covered_teammate_is_a_worse_target(live):
    found = live((0, 0), [(8, 8), (8, -8)], [(6.5, 6.8), (20, 0)])
    covered, free = (option for option in found.options if option.action == "pass")
    assert covered.success < free.success - 0.15 and covered.chance < free.chance


def test_opponents_out_of_view_are_not_a_breakaway(live):
    beaten = [(-5, y, 5, 0) for y in (-8, -4, 0, 4, 8)]
    unseen, breakaway = (live((8, 1, 7, 0), [], seen).value for seen in ([], beaten))
    assert 0 < unseen < 0.7 * breakaway


@settings(max_examples=15)
@given(st.integers(0, 1000))
def test_ends_wings_and_the_order_of_players_change_nothing(live, seed):
    players = scatter(seed, 20)

    def values(players, **context):
        return live.batch(players[:, 0], players[:, 1:5], players[:, 5:], **context).value

    expected = pytest.approx(values(players), abs=1e-6)
    assert values(-players, attack_sign=-1) == expected
    assert values(players * [1, -1, 1, -1]) == expected
    assert values(players[:, [0, 3, 1, 4, 2, 9, 7, 5, 6, 8]]) == expected


def test_a_batch_equals_single_snapshots_whoever_is_missing(live):
    players = scatter(1, 600)
    players[np.random.default_rng(1).random(players.shape[:2]) < 0.3] = np.nan
    found = live.batch(players[:, 0], players[:, 1:5], players[:, 5:])
    singles = [live(each[0], each[1:5], each[5:]).value for each in players[-20:]]
    np.testing.assert_allclose(found.value[-20:], singles, atol=1e-7)
    assert (np.isnan(found.value) == np.isnan(players[:, 0, 0])).all()
    assert all(((part >= 0) & (part <= 1 + 1e-9)).all() for part in vars(found).values())


@given(st.integers(0, 1000), st.integers(2, 6))
def test_team_shape_is_scipys_single_linkage(seed, count):
    xy = np.random.default_rng(seed).normal(0, 8, (count, 2))
    clusters = fclusterdata(xy, 2, "maxclust")
    found = leading_cluster(np.append(xy @ [1, 1j], [np.nan] * (6 - count)))
    assert found.tolist() == [*(clusters == clusters[xy[:, 0].argmax()]), *[False] * (6 - count)]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"carrier": (150, 40)}, "metres"),
        ({"teammates": [(0, 1)] * 6}, "teammates"),
        ({"opponents": [(0, 1, 2)]}, "opponents"),
        ({"attack_sign": 0}, "attack_sign"),
    ],
)
def test_bad_snapshots_are_named(live, change, message):
    with pytest.raises(InputError, match=message):
        live(**{"carrier": (0, 0), "teammates": [], "opponents": []} | change)


@pytest.mark.parametrize("name", ["move_for.splits", "move_for.prior", "shot_map", "dump.end"])
def test_a_damaged_model_is_refused(name, tmp_path):
    arrays, facts = load_arrays(None, "value")
    damaged = arrays[name] + 200 if name.endswith("splits") else arrays[name][1:]
    save_arrays(arrays | {name: damaged}, tmp_path, "value", facts)
    with pytest.raises(InputError, match="damaged"):
        open_value_model(tmp_path)
