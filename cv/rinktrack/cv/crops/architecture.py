"""The shape of a network that turns a crop into a few numbers."""

from typing import TYPE_CHECKING, ClassVar

from pydantic import PositiveInt

from rinktrack.cv.architecture import Blueprint

if TYPE_CHECKING:
    from torch import nn


class CropArchitecture(Blueprint):
    crop_px: ClassVar[tuple[int, int]]

    backbone: str = "mobilenetv4_conv_small.e2400_r224_in1k"  # a timm model
    level: PositiveInt = 4  # of the backbone, at which it is cut off
    outputs: PositiveInt

    def build(self, download_backbone: bool = False) -> nn.Module:
        from rinktrack.cv.crops.network import CropNetwork

        return CropNetwork(self, download_backbone)
