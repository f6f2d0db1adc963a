import numpy as np
import pytest
from simulated_passes import simulated_passes

from rinktrack.analytics.passing import PassTypeSettings, classify_pass
from rinktrack.core.errors import InputError
from rinktrack.core.rink import IIHF


def bank(rate_hz):
    time_s = np.linspace(0, 1, rate_hz + 1)
    return time_s, np.column_stack([16 * time_s - 8, 15 - np.abs(12 * time_s - 6)])


@pytest.mark.parametrize(("rate_hz", "noise_m"), [(60, 0.05), (25, 0.15), (10, 0.1)])
def test_simulated_passes_get_their_types(rate_hz, noise_m):
    passes = simulated_passes(50, 400, rate_hz, noise_m)
    assert np.mean([classify_pass(*path).type == kind for kind, *path in passes]) >= 0.95


@pytest.mark.parametrize("rate_hz", [12, 60, 240])
def test_a_bank_is_measured_alike_at_any_rate(rate_hz):
    found = classify_pass(*bank(rate_hz), IIHF)
    assert (found.type, found.wall) == ("1-bank", "bank_plus_y")
    assert found.contact_xy == pytest.approx((0, 15), abs=0.2)
    measures = (found.length_m, found.speed_mps, found.extra_distance)
    assert measures == pytest.approx((20, 20, 1.25), rel=0.02)


def test_the_buffer_along_the_boards_is_a_setting():
    time_s, xy = bank(60)
    xy[:, 1] -= 1
    assert classify_pass(time_s, xy, IIHF).type == "direct"
    assert classify_pass(time_s, xy, IIHF, PassTypeSettings(near_boards_m=1.5)).type == "1-bank"


@pytest.mark.parametrize("time_s", [[0], [0, 0], [1, 0], [0, np.nan], [0, 1e9]])
def test_a_path_needs_two_readings_in_order(time_s):
    with pytest.raises(InputError, match="readings"):
        classify_pass(time_s, np.ones((len(time_s), 2)))
