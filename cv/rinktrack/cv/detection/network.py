"""One network for centres, boxes, roles and identity embeddings.

The layout is FairMOT's (Zhang et al. 2021): parallel heads on one fine feature map. It departs
from the paper in its light backbone, its stride of 8 in place of 4, and its role head.
"""

import torch
from torch import Tensor, nn

from rinktrack.cv.detection.layout import CENTRE, ROLE, DetectorArchitecture
from rinktrack.cv.pyramid import Pyramid, block


class CentrePointNetwork(Pyramid):
    def __init__(self, architecture: DetectorArchitecture, download_backbone: bool = False) -> None:
        super().__init__(architecture, download_backbone)
        width = architecture.channels
        answers = nn.Conv2d(width, ROLE.stop, 1)
        self.person_head = nn.Sequential(block(width, width, 3), answers)
        self.identity_head = nn.Sequential(
            block(width, width, 1), nn.Conv2d(width, architecture.identity_channels, 1)
        )
        assert answers.bias is not None
        nn.init.normal_(answers.weight, std=0.01)
        nn.init.zeros_(answers.bias)
        nn.init.constant_(answers.bias[CENTRE], -4.0)  # nearly every cell is empty

    def forward(self, images: Tensor) -> Tensor:
        """Map (B, H, W, 3) uint8 BGR pictures to (B, H/8, W/8, C) cells, as in `layout`."""
        features = self.features(images)
        cells = torch.cat([self.person_head(features), self.identity_head(features)], dim=1)
        return cells.permute(0, 2, 3, 1)
