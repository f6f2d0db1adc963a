import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from plain_lanes import searched_gamma

from rinktrack.analytics.passing import (
    LANES,
    PassSpeed,
    expected_reception,
    fit_pass_speed,
    gamma_ratio,
    lane_gamma,
    lane_outline,
    passing_lanes,
    pressure,
)
from rinktrack.analytics.passing.pressure import FOOTBALL
from rinktrack.core.errors import InputError
from rinktrack.core.rink import FOOT_M, IIHF, NHL

SEEDS = st.integers(0, 10_000)
TEN_MPS = PassSpeed(10, 0, course_kept=1)


def gammas(*arguments, **options):
    return dict(zip(LANES, passing_lanes(*arguments, **options).gamma[0], strict=True))


@pytest.mark.parametrize(
    ("opponent", "gamma"),
    [
        ((5, -3.23), 0.6528),
        ((2.25, -4.13), 1.0538),
        ((4, -7.65), 1.4388),
        ((4, 1), 0.2338),
        ((-1, 0), 0.5),
        ((11, 0), 0.5),
        ((24, 0), 2.6667),
        ((4, 0), 0),
        ((0, 0), 0),
    ],
)
def test_check_values(opponent, gamma):
    assert lane_gamma((0, 0), (8, 0), [opponent]) == pytest.approx(gamma, abs=1e-3)


@pytest.mark.parametrize("opponents", [1, 5])
def test_a_batch_agrees_with_a_binary_search(opponents):
    passes = np.random.default_rng(0).normal(0, 10, (2000, 2 + opponents, 2))
    searched = [searched_gamma(each[0], each[1], each[2:]) for each in passes.tolist()]
    found = lane_gamma(passes[:, 0], passes[:, 1], passes[:, 2:])
    assert found == pytest.approx(searched, abs=2e-4)


@given(SEEDS, st.floats(1e-3, 1e3), st.floats(0, 7), st.sampled_from([1, -1]))
def test_scale_rotation_mirror_and_shift_change_nothing(seed, scale, angle, mirror):
    places = np.random.default_rng(seed).normal(0, 10, (8, 2))
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    moved = scale * (places[1:] + places[0]) @ turn * [1, mirror]
    expected = lane_gamma(places[1], places[2], places[3:])
    assert lane_gamma(moved[0], moved[1], moved[2:]) == pytest.approx(expected, rel=1e-6)


@given(SEEDS, st.sampled_from([(1, -1), (-1, 1), (-1, -1)]))
def test_every_lane_is_the_same_in_a_mirrored_rink(seed, signs):
    rng = np.random.default_rng(seed)
    xy = NHL.keep_inside(rng.uniform(-1, 1, (10, 2)) * [32, 16], 0.5)
    mps = rng.normal(0, 3, (10, 2))

    def lanes(xy, mps):
        moving = {"receivers_mps": mps[1:5], "opponents_mps": mps[5:]}
        found = passing_lanes(xy[0], xy[1:5], xy[5:], **moving)
        return np.stack([found.direct, found.bank, found.rim])

    np.testing.assert_allclose(lanes(xy * signs, mps * signs), lanes(xy, mps), atol=1e-6)


@given(st.floats(0.02, 4))
def test_the_outline_is_where_an_opponent_gives_that_size(gamma):
    edge = lane_outline((3, 1), (-4, 6), gamma)
    assert lane_gamma((3, 1), (-4, 6), edge[:, None]) == pytest.approx(gamma, rel=1e-5)


def test_missing_players():
    assert lane_gamma((0, 0), (8, 0), []) == np.inf
    assert lane_gamma((0, 0), (8, 0), [(np.nan, np.nan), (11, 0)]) == 0.5
    assert np.isnan(lane_gamma((0, 0), [(np.nan, 0), (0, 0)], [(1, 1)])).all()
    assert lane_gamma(np.empty((0, 2)), np.empty((0, 2)), np.empty((0, 5, 2))).shape == (0,)
    assert passing_lanes((0, 0), [(np.nan, np.nan)], [(1, 1)]).most_open == -1


@pytest.mark.parametrize("shapes", [((3,), (3,), (1, 3)), ((4, 2), (4, 2), (3, 5, 2))])
def test_wrong_shapes_are_named(shapes):
    with pytest.raises(InputError, match="shape"):
        lane_gamma(*map(np.ones, shapes))


def test_a_bank_lane_is_the_direct_lane_to_the_mirror_image():
    found = gammas((-6, 11), [(6, 12)], [(0, 11.5)], IIHF)
    assert found["bank_plus_y"] == pytest.approx(
        lane_gamma((-6, 11), (6, 18), [(0, 11.5), (0, 18.5)])
    )
    assert gamma_ratio(found["direct"], found["bank_plus_y"]) < 0.01


def test_no_lane_goes_through_a_net_or_a_corner():
    behind_the_net = gammas((27.6, 4), [(27.6, -4)], [(15, 0)])
    assert np.isnan(behind_the_net["direct"])
    assert behind_the_net["bank_plus_x"] > 0
    assert np.isnan(behind_the_net["bank_plus_y"])
    assert np.isnan(gammas((20, 0.2), [(22, -0.2)], [(15, 9)])["bank_plus_x"])


def test_a_rim_is_shut_by_an_opponent_on_the_wall_and_not_by_one_in_the_slot():
    passer, receiver = (15, 12), [(29.5, 0)]
    assert gammas(passer, receiver, [(22, 6)])["rim"] > 0.5
    assert gammas(passer, receiver, [(27.9, 10.3)])["rim"] < 0.05
    assert np.isnan(gammas(passer, [(0, 12)], [(22, 6)])["rim"])
    assert np.isnan(gammas((15, 0), receiver, [(22, 6)])["rim"])


def test_the_most_open_teammate():
    lanes = passing_lanes((0, 0), [(10, 0), (-10, 0), (0, 8)], [(9, 0), (0, 7)])
    assert (lanes.most_open, LANES[lanes.best_lane[1]]) == (1, "direct")


def test_the_receiver_and_the_puck_arrive_together():
    assert expected_reception((0, 0), (8, 0), (0, 6), TEN_MPS) == pytest.approx([8, 6], abs=0.1)
    braking = PassSpeed(10, 0, course_kept=0.5)
    assert expected_reception((0, 0), (8, 0), (0, 12), braking) == pytest.approx([8, 6], abs=0.1)


def test_opponents_move_until_the_puck_goes_by():
    def direct(place):
        return gammas((0, 0), [(10, 0)], [place], opponents_mps=[(0, -2)], speed=TEN_MPS)["direct"]

    for place, moved in [((5, 3), (5, 2)), ((-1, 1), (-1, 1)), ((12, 3), (12, 1))]:
        assert direct(place) == pytest.approx(lane_gamma((0, 0), (10, 0), [moved]))


def test_the_speed_model_recovers_a_line():
    rng = np.random.default_rng(0)
    length_m = rng.uniform(2, 30, 500)
    fitted = fit_pass_speed(length_m, 8 + 0.3 * length_m + rng.normal(0, 0.5, 500))
    assert (fitted.base_mps, fitted.gain_per_s) == pytest.approx((8, 0.3), rel=0.03)
    assert fit_pass_speed(length_m[:5], length_m[:5] + 5) == PassSpeed()


def test_pressure():
    assert pressure((0, 0), [(7 * FOOT_M, -4 * FOOT_M)], (20, 0)) == pytest.approx(0.3995, abs=1e-3)
    assert pressure((0, 0), [(4.5, 0), (-4, 0)], (20, 0), zone=FOOTBALL) == pytest.approx(0.5**1.75)
    still, closing, leaving = (
        pressure((0, 0), [(3, 0)], (20, 0), opponents_mps=[(vx, 0)]) for vx in (0, -4, 4)
    )
    assert closing > still == leaving > 0
