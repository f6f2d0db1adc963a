"""From CVAT or MOT labels and their video, through training and tracking, to a score."""

import json

import numpy as np
import pytest
import torch
from huggingface_hub import hf_hub_download
from torchvision.models.detection import FasterRCNN_ResNet50_FPN_Weights, fasterrcnn_resnet50_fpn
from torchvision.ops import FrozenBatchNorm2d

from rinktrack.core.errors import InputError
from rinktrack.cv.detection.faster_rcnn.sizes import resnet_from_torchvision
from rinktrack.evaluation import evaluate
from rinktrack.labelling import convert
from rinktrack.learning.balance import LearnedBalance
from rinktrack.learning.workers import map_on_all_cores
from rinktrack.pipeline import track
from rinktrack.training import train_detector, train_jersey, train_reid

CLASSES = "Player=skater, Netminder=goalie, Stripes=official"


@pytest.fixture(scope="module")
def cvat(clip, tmp_path_factory):
    path = tmp_path_factory.mktemp("cvat") / "labels.xml"
    convert(clip / "gt/tracks.parquet", path, video=clip / "video.mp4")
    text = path.read_text()
    for pair in CLASSES.split(", "):
        text = text.replace(*reversed(pair.split("=")))
    path.write_text(text)
    return path


def test_from_cvat_to_a_score(clip, cvat, tmp_path, cli):
    given = (cvat, "--video", clip / "video.mp4", "--classes", CLASSES, "--steps", 2)
    assert cli("train", "reid", *given, "-o", tmp_path / "reid")[0] == 0
    assert (
        cli("train", "detector", *given, "--detector", "faster-rcnn", "-o", tmp_path / "d")[0] == 0
    )
    models = {"detector": tmp_path / "d", "reid": tmp_path / "reid"}
    quick = {"video": False, "report": False, "players_only": True, "end_s": 0.5}
    run = track(clip, tmp_path, tracker="tracktor", **models, **quick)
    assert evaluate(cvat, run.folder).combined["IDP"] > 75


@pytest.mark.parametrize(
    ("options", "cure"),
    [
        (("--classes", "A=skater"), "--classes"),
        (("--classes", CLASSES), "--video"),
        (("--classes", "Player=x"), "roles"),
    ],
)
def test_what_is_missing_is_named(cvat, tmp_path, cli, options, cure):
    status, _, message = cli("train", "reid", cvat, *options, "-o", tmp_path / "m")
    assert (status, cure in message) == (2, True)


def test_reid_learns_from_a_mot_sequence_and_is_validated(clip, tmp_path):
    recipe = 'start_from = "random"\npeople = 12\n[[validation]]\n[schedule]\nsteps = 40\n'
    recipe += "warmup_steps = 0\nlearning_rate = 3e-3\ncheckpoint_every_steps = 10"
    (tmp_path / "r.toml").write_text(recipe)
    train_reid(clip, tmp_path / "m", tmp_path / "r.toml")
    log = [json.loads(line) for line in (tmp_path / "m/log.jsonl").read_text().splitlines()]
    assert log[-1]["identity_loss"] < 0.9 * log[0]["identity_loss"]
    assert 0 < log[-1]["found_first"] <= 100


def test_the_reader_of_numbers_trains_in_two_passes(clip, tmp_path):
    (tmp_path / "r.toml").write_text("first_pass_steps = 1\ncrops = 8\n[[train]]\nevery_s = 2")
    last = train_jersey(clip, tmp_path / "m", tmp_path / "r.toml", steps=2)
    assert 0 < last["digits_loss"] < 4  # guessing would give 4.6


def test_the_papers_resnet_trains_from_imagenet(clip, tmp_path):
    try:
        hf_hub_download("timm/resnet50.a1_in1k", "model.safetensors")
    except OSError:
        pytest.skip("needs ResNet-50 from huggingface.co")
    recipe = 'detector = "faster-rcnn-r50"\nstart_from = "imagenet"\n'
    recipe += "[architecture]\ninput_area_px = 147456\n"
    recipe += "[batches]\ncrop_px = [128, 96]\ncrops = 1\nwhole_frames_share = 0\n[schedule]\n"
    recipe += "steps = 4\nwarmup_steps = 0\nlearning_rate = 2e-5\ncheckpoint_every_steps = 2\n"
    (tmp_path / "r.toml").write_text(recipe + 'frozen = ["backbone.body"]')
    train_detector(clip, tmp_path / "m", tmp_path / "r.toml")
    early, late = map(json.loads, (tmp_path / "m/log.jsonl").read_text().splitlines())
    assert late["objectness_loss"] < early["objectness_loss"]
    run = track(clip, tmp_path, detector=tmp_path / "m", end_s=0.01, video=False, players_only=True)
    assert len(run.frames) == 1


def test_a_torchvision_model_gives_the_same_people_once_loaded(tmp_path, monkeypatch):
    torch.manual_seed(0)
    theirs = fasterrcnn_resnet50_fpn(weights_backbone=None).eval()
    tensors = {k: v for k, v in theirs.state_dict().items() if "num_batches" not in k}
    monkeypatch.setattr(FasterRCNN_ResNet50_FPN_Weights, "get_state_dict", lambda *_, **__: tensors)
    torch.save({"model": theirs.state_dict()}, tmp_path / "mine.pth")
    picture = torch.randint(256, (1, 64, 96, 3), dtype=torch.uint8)
    with torch.no_grad():
        planes = theirs.transform.normalize(picture[0].flip(2).permute(2, 0, 1) / 255)
        wanted = theirs.backbone(planes[None])["1"]
        found = resnet_from_torchvision(tmp_path / "mine.pth").features(picture)[0]["1"]
    assert (found - wanted).abs().max() < 1e-3 * wanted.abs().max()

    coco = resnet_from_torchvision("coco")
    theirs, ours = (model.roi_heads.box_predictor.bbox_pred for model in (theirs, coco))
    assert torch.equal(ours.weight, theirs.weight[:8])
    assert (
        coco.backbone.body.bn1.running_var + FrozenBatchNorm2d(1).eps
    ).tolist() == pytest.approx([1] * 64, abs=1e-6)
    (tmp_path / "other.pth").write_text("not weights")
    with pytest.raises(InputError, match="state dict"):
        resnet_from_torchvision(tmp_path / "other.pth")


def test_learned_weights_settle_where_each_group_counts_alike():
    balance = LearnedBalance([("a", "b"), ("c",)])
    optimiser = torch.optim.SGD(balance.parameters(), 0.5)
    for _ in range(200):
        optimiser.zero_grad()
        balance(dict(zip("abc", torch.tensor([1, 3, 0.5]), strict=True))).backward()
        optimiser.step()
    assert balance.log_variance.exp().tolist() == pytest.approx([4, 0.5], rel=1e-3)


def test_workers_see_a_closure_and_keep_the_order():
    table = np.arange(40) ** 2
    assert list(map_on_all_cores(lambda row: table[row], range(40))) == table.tolist()
