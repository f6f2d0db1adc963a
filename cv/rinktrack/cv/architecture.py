"""The shapes of our networks, for code that must not import torch."""

import math
from typing import TYPE_CHECKING, ClassVar

from pydantic import PositiveInt

from rinktrack.core.settings import Settings

if TYPE_CHECKING:
    from torch import nn

HEATMAP_STRIDE_PX = 4


class Blueprint(Settings):
    """All that it takes to build a network."""

    kind: ClassVar[str]  # names the network in its weight file
    runs_in_int8: ClassVar[bool] = False  # on a CPU

    def build(self, download_backbone: bool = False) -> nn.Module:
        raise NotImplementedError


class Architecture(Blueprint):
    """A network that looks at whole pictures."""

    levels: ClassVar[tuple[int, ...]]  # of the backbone; level n has a stride of 2 ** (n + 1)

    backbone: str = "mobilenetv4_conv_small.e2400_r224_in1k"  # a timm model
    channels: PositiveInt = 32
    input_area_px: PositiveInt = 768 * 432

    def input_size(self, aspect: float) -> tuple[int, int]:
        """Return the width and height at which to show a picture with this width over height."""
        height = math.sqrt(self.input_area_px / aspect)
        return max(round(height * aspect / 16), 2) * 16, max(round(height / 16), 2) * 16


class HeatmapArchitecture(Architecture):
    maps: ClassVar[int]

    def build(self, download_backbone: bool = False) -> nn.Module:
        from rinktrack.cv.pyramid import HeatmapNetwork

        return HeatmapNetwork(self, download_backbone)
