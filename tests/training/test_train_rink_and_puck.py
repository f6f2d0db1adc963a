import cv2
import numpy as np
import pytest

from rinktrack.core.errors import InputError
from rinktrack.core.rink import NHL
from rinktrack.cv.mapping.line_finder import RinkArchitecture
from rinktrack.cv.mapping.pose import project, projection
from rinktrack.cv.models import Model
from rinktrack.cv.puck.finder import PuckArchitecture
from rinktrack.simulation import Broadcast
from rinktrack.training import train_puck
from rinktrack.training.puck.crops import snap_to_dark
from rinktrack.training.rink.self_labelling import self_labelled
from rinktrack.training.stills import StillSet, read_stills


@pytest.fixture(scope="module")
def stills(tmp_path_factory):
    """One simulated frame, with its puck and circles as YOLO labels."""
    folder, view = tmp_path_factory.mktemp("stills"), Broadcast(4, 2).render(1)
    cv2.imwrite(str(folder / "game_1.png"), view.image)
    rows = [(0, *view.puck_px, 14, 14)]
    for mark in NHL.markings():
        outline_px = view.camera.project(np.insert(mark.points_m, 2, 0, axis=1))[0]
        shown_px = outline_px[((outline_px > 0) & (outline_px < view.camera.size)).all(axis=1)]
        if mark.kind.endswith("circle") and len(shown_px) > 5:
            rows.append((1, *(shown_px.min(0) + shown_px.max(0)) / 2, *np.ptp(shown_px, axis=0)))
    np.savetxt(folder / "game_1.txt", np.divide(rows, [1, 1280, 720, 1280, 720]))
    (folder / "classes.txt").write_text("puck\ncircle\n")
    return folder, view


SMALL = {
    "puck": "simulated_pictures = 1\ncrops = 4\nfirst_pass_steps = 1\n",
    "rink": "simulated_arenas = 1\ncrops = 2\ncrop_px = [96, 64]\nfirst_pass_steps = 1\n",
}


@pytest.mark.parametrize("architecture", [PuckArchitecture, RinkArchitecture])
def test_training_goes_on_from_the_shipped_model(stills, tmp_path, cli, architecture):
    kind = architecture.kind
    tables = "[stills]\nheld_out_share = 0\n[schedule]\nwarmup_steps = 0\n"
    (tmp_path / "r.toml").write_text(SMALL[kind] + tables)
    options = "-o", tmp_path / "m", "--recipe", tmp_path / "r.toml", "--steps", 2
    assert cli("train", kind, stills[0], *options)[0] == 0
    before, after = (
        Model(name, architecture).network().head.weight for name in ("default", tmp_path / "m")
    )
    assert 0 < (before - after).abs().max() < 0.01


def test_a_set_without_pucks_is_refused(stills, tmp_path):
    (tmp_path / "r.toml").write_text('[stills]\npucks = ["disc"]\n')
    with pytest.raises(InputError, match="has no pucks"):
        train_puck(stills[0], tmp_path / "m", tmp_path / "r.toml")


def test_a_frame_labels_itself_only_if_its_circles_agree(stills):
    folder, view = stills
    (still,), _ = read_stills(StillSet(held_out_share=0), folder, RinkArchitecture())
    teacher = Model("default", RinkArchitecture).network().eval()
    (picture,) = self_labelled([still], teacher)
    aim_m = np.array([[*view.camera.aim_m, 0]])
    assert project(projection(picture.pose), aim_m)[0] == pytest.approx([0, 0], abs=0.01)
    still.circles_px[:] += 90
    assert not self_labelled([still], teacher)


def test_a_loose_box_snaps_to_its_puck(stills):
    _, view = stills
    loose_px = np.tile(view.puck_px + np.array([4, -3]), 2) + 12 * np.array([[-1, -1, 1, 1]])
    assert snap_to_dark(view.image, loose_px)[0] == pytest.approx(view.puck_px, abs=1.2)
