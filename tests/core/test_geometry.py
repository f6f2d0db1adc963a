import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from rinktrack.core.detections import Detections
from rinktrack.core.matching import match, match_sparse
from rinktrack.core.rink import FOOT_M, IIHF, NHL


@given(st.integers(0, 10**6), st.integers(0, 45), st.integers(0, 45), st.booleans())
def test_both_matchers_find_the_best_total(seed, rows, columns, with_ties):
    rng = np.random.default_rng(seed)
    cost = (
        rng.integers(0, 4, (rows, columns)) / 3 if with_ties else rng.random((rows, columns)) * 1.2
    )
    cost[rng.random(cost.shape) < rng.random() ** 2] = np.inf
    gain = np.maximum(1 - cost, 0)
    best = gain[linear_sum_assignment(gain, maximize=True)].sum()
    row, column = np.nonzero(np.isfinite(cost))
    chosen = match_sparse(row, column, cost[row, column], 1)
    for pairs in (match(cost, 1), (row[chosen], column[chosen])):
        assert all(len(set(side)) == len(side) for side in pairs)
        assert (1 - cost[pairs]).sum() == pytest.approx(best)


@pytest.mark.parametrize("rink", [NHL, IIHF])
def test_all_paint_lies_on_the_ice(rink):
    paint = np.vstack([mark.points_m for mark in rink.markings()])
    assert rink.keep_inside(paint, -0.02) == pytest.approx(paint)
    assert np.ptp(rink.boards(), axis=0) == pytest.approx([rink.length_m, rink.width_m])


def test_nhl_face_off_spots_are_where_the_rules_put_them():
    filled = [mark for mark in NHL.markings() if mark.width_m is None and mark.colour == "red"]
    spots_ft = {tuple(np.round(mark.points_m[:-1].mean(axis=0) / FOOT_M)) for mark in filled}
    assert spots_ft == {(x, y) for x in (-69, -20, 20, 69) for y in (-22, 22)}


def test_detections_check_their_shapes():
    with pytest.raises(ValueError, match=r"got \(2, 3\) and \(2,\)"):
        Detections(np.zeros((2, 3)), np.zeros(2))
    with pytest.raises(ValueError, match="embedding needs 2 rows"):
        Detections(np.zeros((2, 4)), np.zeros(2), embedding=np.zeros((3, 8)))
