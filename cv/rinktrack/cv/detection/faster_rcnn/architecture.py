"""The two sizes of Faster R-CNN, for code that must not import torch."""

from typing import TYPE_CHECKING

from pydantic import PositiveInt

from rinktrack.cv.architecture import Architecture

if TYPE_CHECKING:
    from torch import nn


class LightRcnnArchitecture(Architecture):
    kind = "faster-rcnn"
    levels = (2, 3, 4)

    backbone: str = "mobilenetv3_large_100.ra_in1k"
    channels: PositiveInt = 64
    head_channels: PositiveInt = 256

    def build(self, download_backbone: bool = False) -> nn.Module:
        from rinktrack.cv.detection.faster_rcnn.sizes import light_network

        return light_network(self, download_backbone)


class ResNetRcnnArchitecture(Architecture):
    kind = "faster-rcnn-r50"

    backbone: str = "resnet50.a1_in1k"  # whose ImageNet weights to start from
    input_area_px: PositiveInt = 1333 * 750  # what torchvision makes of 16:9

    def build(self, download_backbone: bool = False) -> nn.Module:
        from rinktrack.cv.detection.faster_rcnn.sizes import resnet_network

        return resnet_network(self, download_backbone)
