import json
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import load_file

from rinktrack.core import boxes
from rinktrack.core.errors import InputError
from rinktrack.cv.detection.decoding import decode_cells
from rinktrack.cv.detection.layout import REACH_UNIT_PX, DetectorArchitecture
from rinktrack.labelling import convert
from rinktrack.pipeline import track
from rinktrack.training import train_detector
from rinktrack.training.augment import random_view
from rinktrack.training.detector.targets import cell_targets
from rinktrack.training.people.labelled_sets import load_labelled_set
from rinktrack.training.people.recipe import LabelledSet
from rinktrack.training.pictures import People, Picture

SMALL = """
[architecture]
backbone = "mobilenetv4_conv_small"
channels = 16
input_area_px = 36864
[schedule]
steps = 6
warmup_steps = 0
learning_rate = 3e-3
checkpoint_every_steps = 2
[batches]
crop_px = [96, 64]
crops = 6
whole_frames = 2
"""


@pytest.fixture(scope="module")
def yolo(clip, tmp_path_factory):
    folder = tmp_path_factory.mktemp("data") / "yolo"
    convert(clip / "gt/tracks.parquet", folder, video=clip / "video.mp4", every=15)
    return folder


def recipe(tmp_path, top="", bottom=""):
    (tmp_path / "recipe.toml").write_text(f'start_from = "random"\n{top}\n{SMALL}\n{bottom}')
    return tmp_path / "recipe.toml"


def test_a_stopped_run_resumes_to_the_same_weights(yolo, tmp_path):
    def stop_at_3(done, _total):
        if done == 3:
            raise KeyboardInterrupt

    path, steps = recipe(tmp_path), []
    train_detector(yolo, tmp_path / "whole", path, device="cpu")
    with pytest.raises(KeyboardInterrupt):
        train_detector(yolo, tmp_path / "stopped", path, device="cpu", on_progress=stop_at_3)
    with pytest.raises(InputError, match="another recipe"):
        train_detector(yolo, tmp_path / "stopped", path, steps=9)
    train_detector(
        yolo,
        tmp_path / "stopped",
        path,
        device="cpu",
        on_progress=lambda done, _: steps.append(done),
    )
    whole, resumed = (
        load_file(tmp_path / name / "model.safetensors") for name in ("whole", "stopped")
    )
    assert steps == [3, 4, 5, 6]
    assert all(np.array_equal(whole[name], resumed[name]) for name in whole)
    with pytest.raises(InputError, match="finished model"):
        train_detector(yolo, tmp_path / "whole", path)


def test_the_loss_falls(yolo, tmp_path):
    sets = '[[train]]\nloose_labels = "."\n[simulated]\nclips = 1\nweight = 0.1'
    train_detector(yolo, tmp_path / "m", recipe(tmp_path, "", sets), steps=50)
    log = [json.loads(line) for line in (tmp_path / "m/log.jsonl").read_text().splitlines()]
    early, late = (
        np.mean([entry["centre_loss"] for entry in part]) for part in (log[:3], log[-8:-3])
    )
    assert late < 0.8 * early


def test_fine_tuning_on_coco_gives_a_model_that_tracks(clip, yolo, tmp_path, cli):
    convert(yolo, tmp_path / "coco/labels.json")
    status, _, _ = cli(
        "train", "detector", tmp_path / "coco/labels.json", "-o", tmp_path / "m", "--steps", 2
    )
    run = track(clip, tmp_path, detector=tmp_path / "m", end_s=0.2, video=False)
    assert status == 0
    assert run.tracks["track_id"].n_unique() >= 6


def test_val_is_held_out_and_test_is_never_used(yolo, tmp_path):
    for part in ("train", "valid", "test"):
        shutil.copytree(yolo, tmp_path / "set" / part)
    shutil.copy(yolo / "data.yaml", tmp_path / "set")
    clips = load_labelled_set(LabelledSet(), tmp_path / "set", DetectorArchitecture().input_size)
    assert (len(clips.train), len(clips.validation)) == (6, 6)
    assert "AP50" in train_detector(tmp_path / "set", tmp_path / "m", recipe(tmp_path), steps=1)


def test_classes_without_names_get_a_message(yolo, tmp_path):
    shutil.copytree(yolo, tmp_path / "set", ignore=shutil.ignore_patterns("*.yaml"))
    with pytest.raises(InputError, match="`roles`"):
        train_detector(tmp_path / "set", tmp_path / "m", recipe(tmp_path))


@given(st.integers(0, 10**6))
def test_a_box_follows_its_pixels_through_a_view_and_comes_back_from_its_targets(seed):
    rng, image = np.random.default_rng(seed), np.zeros((216, 384, 3), np.uint8)
    image[80:140, 150:180] = 255
    people = People(np.array([[150.0, 80, 180, 140]]), np.array([0]), np.array([0]), np.ones(1))
    view = random_view(
        Picture(image, people), np.array([165, 110]), (128, 96), rng.uniform(0.7, 1.4), rng
    )
    y, x = np.nonzero(view.image[..., 0] > 127)
    assert view.people.xyxy_px[0] == pytest.approx(
        [x.min(), y.min(), x.max() + 1, y.max() + 1], abs=0.6
    )

    targets = cell_targets(view)
    cells = np.ones((12, 16, 10))
    cells[..., 0] = 20 * targets["centre"] - 15
    cells[..., 1:5] = np.log(targets["reach_px"].clip(1e-3) / REACH_UNIT_PX)
    assert boxes.iou(decode_cells(cells, 0.5).xyxy_px, view.people.xyxy_px) == pytest.approx([1])
