import numpy as np
import pytest
import torch

from rinktrack.core import boxes
from rinktrack.core.errors import InputError
from rinktrack.cv.detection import Detector
from rinktrack.cv.models import SHIPPED_MODELS, Model
from rinktrack.cv.puck.finder import PuckArchitecture, PuckFinder, puck_candidates
from rinktrack.simulation import Broadcast, lineup


@pytest.fixture(scope="module")
def view():
    return Broadcast(seed=11, duration_s=3).render(2)


@pytest.fixture(scope="module")
def detector():
    return Detector(device="cpu", min_score=0.5)


def test_people_are_found_in_the_pictures_own_pixels(detector, view):
    (found,) = detector([view.image])
    clear = view.visibility > 0.8
    overlap = boxes.iou_matrix(view.xyxy_px[clear], found.xyxy_px)
    assert clear.sum() >= 6
    assert overlap.max(axis=1).min() > 0.6
    assert len(found) <= len(view.person)
    roles = found.role_odds[overlap.argmax(axis=1)].argmax(axis=1)
    assert np.array_equal(roles, lineup.ROLE[view.person[clear]])


def test_a_blank_picture_has_nobody(detector):
    (found,) = detector([np.full((720, 1280, 3), 230, np.uint8)])
    assert (found.xyxy_px.shape, found.embedding.shape) == ((0, 4), (0, 32))


@pytest.mark.parametrize("kind", ["centre-point", "faster-rcnn", "reid", "jersey", "rink", "puck"])
def test_the_shipped_weights_are_small_and_have_a_card(kind):
    assert (SHIPPED_MODELS / kind / "model.safetensors").stat().st_size < 10e6
    assert "HockeyAI" in (SHIPPED_MODELS / kind / "README.md").read_text(encoding="utf-8")


def test_a_wrong_model_or_device_is_refused(tmp_path):
    (tmp_path / "model.safetensors").write_bytes(b"something else")
    with pytest.raises(InputError, match="not a weight file"):
        Detector(tmp_path)
    with pytest.raises(InputError, match="no device 'cuda:99'"):
        Detector(device="cuda:99")


def test_the_puck_is_found_in_int8_where_it_is_in_full_precision(view):
    model = Model("default", PuckArchitecture)
    with torch.inference_mode():
        exact = puck_candidates(
            model.network().eval()(torch.from_numpy(view.image[None]))[0].numpy()
        )
    assert model.weights.ranges
    assert exact[0, 2] > 0.5
    assert PuckFinder(device="cpu")([view.image])[0][0] == pytest.approx(exact[0], abs=0.05)
