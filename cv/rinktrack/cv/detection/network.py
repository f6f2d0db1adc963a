"""One network for centres, boxes, roles and identity embeddings.

The layout is FairMOT's (Zhang et al. 2021): parallel heads on one fine feature map. It departs
from the paper in its light backbone, its stride of 8 in place of 4, and its role head.
"""

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from rinktrack.cv.detection.layout import CENTRE, ROLE, Architecture

_IMAGENET_MEAN, _IMAGENET_SPREAD = 114.5, 57.6  # over all three channels, of 255


class CentrePointNetwork(nn.Module):
    def __init__(self, architecture: Architecture, download_backbone: bool = False) -> None:
        super().__init__()
        self.backbone = timm.create_model(
            architecture.backbone,
            pretrained=download_backbone,
            features_only=True,
            out_indices=(2, 3, 4),  # strides 8, 16 and 32
        )
        width = architecture.channels
        depths = self.backbone.feature_info.channels()  # type: ignore[operator, union-attr]
        self.laterals = nn.ModuleList(_block(depth, width, 1) for depth in depths)
        self.blends = nn.ModuleList(_block(width, width, 3) for _ in depths[1:])
        answers = nn.Conv2d(width, ROLE.stop, 1)
        self.person_head = nn.Sequential(_block(width, width, 3), answers)
        self.identity_head = nn.Sequential(
            _block(width, width, 1), nn.Conv2d(width, architecture.identity_channels, 1)
        )
        assert answers.bias is not None
        nn.init.normal_(answers.weight, std=0.01)
        nn.init.zeros_(answers.bias)
        nn.init.constant_(answers.bias[CENTRE], -4.0)  # nearly every cell is empty

    def forward(self, images: Tensor) -> Tensor:
        """Map (B, H, W, 3) uint8 BGR pictures to (B, H/8, W/8, C) cells, as in `layout`."""
        planes = images.permute(0, 3, 1, 2).float().flip(1)
        levels = self.backbone((planes - _IMAGENET_MEAN) / _IMAGENET_SPREAD)
        *finer, features = (side(level) for side, level in zip(self.laterals, levels, strict=True))
        for level, blend in zip(reversed(finer), self.blends, strict=True):
            doubled = functional.interpolate(features, scale_factor=2.0)
            features = blend(level + doubled[..., : level.shape[2], : level.shape[3]])
        cells = torch.cat([self.person_head(features), self.identity_head(features)], dim=1)
        return cells.permute(0, 2, 3, 1)


def _block(depth: int, width: int, kernel: int) -> nn.Module:
    convolution = nn.Conv2d(depth, width, kernel, padding=kernel // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(width), nn.ReLU(inplace=True))
