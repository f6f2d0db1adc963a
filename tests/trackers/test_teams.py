import numpy as np
import pytest

from rinktrack.core.people import GOALIE, OFFICIAL, SKATER, UNKNOWN
from rinktrack.cv.kits import measure_kits
from rinktrack.trackers.teams import decide_teams

WHITE, NAVY, RED, YELLOW = (215, 215, 215), (80, 30, 10), (40, 40, 210), (30, 200, 230)


def kits_of(*jerseys, exposure=1.0):
    image = np.full((200, 100 * len(jerseys), 3), 235.0)
    xyxy_px = np.array([[100 * i + 30, 50, 100 * i + 70, 150] for i in range(len(jerseys))])
    for (x1, y1, x2, y2), jersey in zip(xyxy_px, jerseys, strict=True):
        image[y1:y2, x1:x2] = jersey
    image += np.random.default_rng(0).normal(0, 6, image.shape)
    return measure_kits((image * exposure).clip(0, 255).astype(np.uint8), xyxy_px.astype(float))


@pytest.mark.parametrize(
    ("dark", "light"), [(NAVY, WHITE), (RED, WHITE), (YELLOW, WHITE), (NAVY, YELLOW)]
)
def test_uneven_teams_are_told_apart_and_officials_get_none(dark, light):
    kits = kits_of(dark, dark, dark, dark, light, light, (120, 120, 120))
    roles = np.array([SKATER] * 5 + [GOALIE, OFFICIAL])
    assert decide_teams(kits, roles).tolist() == [0, 0, 0, 0, 1, 1, UNKNOWN]


def test_one_team_alone_is_not_split():
    assert set(decide_teams(kits_of(*[RED] * 5), np.full(5, SKATER))) == {UNKNOWN}


def test_exposure_does_not_change_a_kit():
    assert kits_of(RED, exposure=0.6) == pytest.approx(kits_of(RED), abs=0.02)
