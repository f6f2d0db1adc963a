"""What the detector network takes and gives, for code that must not import torch."""

from typing import TYPE_CHECKING

from pydantic import PositiveInt

from rinktrack.core.people import ROLES
from rinktrack.cv.architecture import Architecture

if TYPE_CHECKING:
    from torch import nn

STRIDE_PX = 8  # the output has one cell for each square of this side
REACH_UNIT_PX = 32

# The channels of a cell.
CENTRE = 0  # logit that a person's centre lies here
REACH = slice(1, 5)  # log of the distance to the left, top, right and bottom edge, in units
ROLE = slice(5, 5 + len(ROLES))  # logits
IDENTITY = slice(ROLE.stop, None)  # an embedding, not normalised


class DetectorArchitecture(Architecture):
    kind = "centre-point"
    levels = (2, 3, 4)

    backbone: str = "mobilenetv3_large_100.ra_in1k"
    channels: PositiveInt = 64
    identity_channels: PositiveInt = 32

    def build(self, download_backbone: bool = False) -> nn.Module:
        from rinktrack.cv.detection.network import CentrePointNetwork

        return CentrePointNetwork(self, download_backbone)
