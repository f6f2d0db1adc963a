"""An ImageNet backbone, pooled, and one linear layer."""

from torch import Tensor, nn

from rinktrack.cv.crops.architecture import CropArchitecture
from rinktrack.cv.pyramid import imagenet_backbone, standardised


class CropNetwork(nn.Module):
    def __init__(self, architecture: CropArchitecture, download_backbone: bool) -> None:
        super().__init__()
        name, levels = architecture.backbone, (architecture.level,)
        self.backbone, (depth,) = imagenet_backbone(name, levels, download_backbone)
        self.head = nn.Sequential(nn.BatchNorm1d(depth), nn.Linear(depth, architecture.outputs))

    def forward(self, crops: Tensor) -> Tensor:
        """Map (B, H, W, 3) uint8 BGR crops to (B, outputs)."""
        return self.head(self.backbone(standardised(crops))[0].mean((2, 3)))
