"""What our networks share: an ImageNet backbone whose levels are blended into one fine map."""

from typing import Any

import timm
from torch import Tensor, nn
from torch.nn import functional

from rinktrack.cv.architecture import Architecture, HeatmapArchitecture

_IMAGENET_MEAN, _IMAGENET_SPREAD = 114.5, 57.6  # over all three channels, of 255


def imagenet_backbone(
    name: str, levels: tuple[int, ...], download: bool
) -> tuple[nn.Module, list[int]]:
    """Return a timm model that gives these levels, and the channels of each."""
    backbone: Any = timm.create_model(name, download, features_only=True, out_indices=levels)
    if stages := getattr(backbone, "blocks", None):  # timm keeps unused stages, and runs them
        del stages[backbone.feature_info.get("stage")[-1] :]
    return backbone, backbone.feature_info.channels()


def standardised(images: Tensor) -> Tensor:
    """Turn (B, H, W, 3) uint8 BGR pictures into the planes that a backbone takes."""
    return (images.permute(0, 3, 1, 2).float().flip(1) - _IMAGENET_MEAN) / _IMAGENET_SPREAD


class Pyramid(nn.Module):
    def __init__(self, architecture: Architecture, download_backbone: bool) -> None:
        super().__init__()
        self.backbone, depths = imagenet_backbone(
            architecture.backbone, architecture.levels, download_backbone
        )
        width = architecture.channels
        self.laterals = nn.ModuleList(block(depth, width, 1) for depth in depths)
        self.blends = nn.ModuleList(block(width, width, 3) for _ in depths[1:])

    def features(self, images: Tensor) -> Tensor:
        """Map (B, H, W, 3) uint8 BGR pictures to the finest (B, channels, rows, columns)."""
        levels = self.backbone(standardised(images))
        *finer, features = (side(level) for side, level in zip(self.laterals, levels, strict=True))
        for level, blend in zip(reversed(finer), self.blends, strict=True):
            doubled = functional.interpolate(features, scale_factor=2.0)
            features = blend(level + doubled[..., : level.shape[2], : level.shape[3]])
        return features


class HeatmapNetwork(Pyramid):
    """Gives (B, rows, columns, maps) logits, of lines or of the puck."""

    def __init__(self, architecture: HeatmapArchitecture, download_backbone: bool = False) -> None:
        super().__init__(architecture, download_backbone)
        self.head = nn.Conv2d(architecture.channels, architecture.maps, 1)
        assert self.head.bias is not None
        nn.init.constant_(self.head.bias, -5.0)  # nearly every cell is empty

    def forward(self, images: Tensor) -> Tensor:
        return self.head(self.features(images)).permute(0, 2, 3, 1)


def block(depth: int, width: int, kernel: int) -> nn.Module:
    convolution = nn.Conv2d(depth, width, kernel, padding=kernel // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(width), nn.ReLU(inplace=True))
