import numpy as np
import pytest
from filterpy.common import Q_continuous_white_noise, kinematic_kf
from hypothesis import given
from hypothesis import strategies as st

from rinktrack.trackers.kalman import KalmanBank, white_noise


@given(st.integers(0, 10**6))
def test_the_bank_equals_one_filterpy_filter_for_each_track(seed):
    rng = np.random.default_rng(seed)
    start, variance = rng.normal(0, 50, (3, 4)), rng.uniform(1, 90, (3, 4, 2))
    bank, oracles = KalmanBank(), [kinematic_kf(4, 1, dim_z=4) for _ in start]
    bank.add(start, variance)
    for oracle, position, spread in zip(oracles, start, variance, strict=True):
        oracle.H = np.eye(8)[::2]
        oracle.x[::2, 0], oracle.P = position, np.diag(spread.ravel())
    for dt in rng.uniform(0.01, 0.3, 6):
        density, measured, noise = (
            rng.uniform(1, 400),
            rng.normal(0, 50, (3, 4)),
            rng.uniform(1, 9, 4),
        )
        seen = np.flatnonzero(rng.random(3) < 0.7)
        bank.predict(dt, density * white_noise(dt))
        bank.update(seen, measured[seen], noise)
        for row, oracle in enumerate(oracles):
            oracle.predict(
                F=kinematic_kf(4, 1, dt).F, Q=Q_continuous_white_noise(2, dt, density, 4)
            )
            if row in seen:
                oracle.update(measured[row], np.diag(noise))
    for row, oracle in enumerate(oracles):
        assert bank.mean[row].ravel() == pytest.approx(oracle.x.ravel())
        blocks = [oracle.P[at : at + 2, at : at + 2] for at in range(0, 8, 2)]
        assert bank.covariance[row] == pytest.approx(np.array(blocks))
