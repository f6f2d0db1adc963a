"""Putting the two sizes together from torchvision's parts, and filling the large one."""

from collections import OrderedDict
from functools import partial
from pathlib import Path
from pickle import UnpicklingError
from urllib.error import URLError

import timm
import torch
from safetensors import SafetensorError
from torch import Tensor, nn
from torchvision.models import resnet50
from torchvision.models.detection import FasterRCNN, FasterRCNN_ResNet50_FPN_Weights
from torchvision.models.detection.anchor_utils import AnchorGenerator
from torchvision.models.detection.backbone_utils import BackboneWithFPN
from torchvision.models.detection.faster_rcnn import FastRCNNPredictor, TwoMLPHead
from torchvision.ops import FeaturePyramidNetwork, FrozenBatchNorm2d, MultiScaleRoIAlign

from rinktrack.core.errors import InputError
from rinktrack.cv.detection.faster_rcnn.architecture import (
    LightRcnnArchitecture,
    ResNetRcnnArchitecture,
)
from rinktrack.cv.detection.faster_rcnn.network import FasterRcnn
from rinktrack.cv.pyramid import imagenet_backbone

_CLASSES = 2  # background and person, which are also COCO's first two
_POOLED_SIDE = 7
_ANCHOR_SIDES_PX = ((24, 40), (60, 90), (140, 220))
_ANCHOR_HEIGHTS_OVER_WIDTHS = (0.9, 1.5, 2.3)


class _LightBackbone(nn.Module):
    def __init__(self, architecture: LightRcnnArchitecture, download: bool) -> None:
        super().__init__()
        self.body, depths = imagenet_backbone(architecture.backbone, architecture.levels, download)
        self.out_channels = architecture.channels
        self.fpn = FeaturePyramidNetwork(depths, self.out_channels, norm_layer=nn.BatchNorm2d)

    def forward(self, planes: Tensor) -> dict[str, Tensor]:
        return self.fpn(OrderedDict((str(i), level) for i, level in enumerate(self.body(planes))))


def light_network(architecture: LightRcnnArchitecture, download_backbone: bool) -> FasterRcnn:
    width = architecture.head_channels
    whole = FasterRCNN(
        _LightBackbone(architecture, download_backbone),
        rpn_anchor_generator=AnchorGenerator(_ANCHOR_SIDES_PX, [_ANCHOR_HEIGHTS_OVER_WIDTHS] * 3),
        rpn_pre_nms_top_n_train=400,
        rpn_post_nms_top_n_train=300,
        rpn_pre_nms_top_n_test=300,
        rpn_post_nms_top_n_test=100,
        box_roi_pool=MultiScaleRoIAlign(["0", "1", "2"], _POOLED_SIDE, sampling_ratio=2),
        box_head=TwoMLPHead(architecture.channels * _POOLED_SIDE**2, width),
        box_predictor=FastRCNNPredictor(width, _CLASSES),
        box_batch_size_per_image=160,
        box_positive_fraction=0.4,
    )
    return FasterRcnn(whole)


def resnet_network(architecture: ResNetRcnnArchitecture, download_backbone: bool) -> FasterRcnn:
    body = resnet50(norm_layer=FrozenBatchNorm2d)
    if download_backbone:
        body.load_state_dict(timm.create_model(architecture.backbone, pretrained=True).state_dict())
    layers = {f"layer{index + 1}": str(index) for index in range(4)}
    backbone = BackboneWithFPN(body, layers, [256, 512, 1024, 2048], out_channels=256)
    return FasterRcnn(FasterRCNN(backbone, _CLASSES))


def resnet_from_torchvision(checkpoint: str | Path) -> FasterRcnn:
    """Start from "coco", which torchvision downloads, or from a `fasterrcnn_resnet50_fpn` file.

    Class 1 is taken for the person. The role head stays untrained.
    """
    network = resnet_network(ResNetRcnnArchitecture(), download_backbone=False)
    tensors = _download_coco() if checkpoint == "coco" else _read_checkpoint(Path(checkpoint))
    for name, tensor in network.roi_heads.box_predictor.state_dict().items():
        if (key := f"roi_heads.box_predictor.{name}") in tensors:
            tensors[key] = tensors[key][: len(tensor)]
    try:
        network.load_state_dict(network.role.state_dict(prefix="role.") | tensors)
    except RuntimeError as error:
        raise InputError(f"{checkpoint}: not the weights of a fasterrcnn_resnet50_fpn") from error
    return network


def _download_coco() -> dict[str, Tensor]:
    weights = FasterRCNN_ResNet50_FPN_Weights.COCO_V1
    try:
        tensors = dict(weights.get_state_dict(check_hash=True, weights_only=True))
    except URLError as error:
        raise InputError(f"{weights.url}: cannot be downloaded: {error.reason}") from error
    # These were trained without the epsilon that the layers add to their variance.
    epsilon = FrozenBatchNorm2d(1).eps
    return {k: v - epsilon if k.endswith("running_var") else v for k, v in tensors.items()}


def _read_checkpoint(path: Path) -> dict[str, Tensor]:
    load = partial(torch.load, map_location="cpu", weights_only=True)  # so it cannot run code
    try:
        stored = load(path)
        return dict(stored.get("model", stored))  # as torchvision's training script nests it
    except (UnpicklingError, SafetensorError, RuntimeError, EOFError, AttributeError) as error:
        raise InputError(f"{path}: not a plain state dict saved by torch") from error
