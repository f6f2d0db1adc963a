"""What the detector network takes and gives, for code that must not import torch."""

import math

from pydantic import PositiveInt

from rinktrack.core.people import ROLES
from rinktrack.core.settings import Settings

MODEL_KIND = "centre-point"
STRIDE_PX = 8  # the output has one cell for each square of this side
REACH_UNIT_PX = 32

# The channels of a cell.
CENTRE = 0  # logit that a person's centre lies here
REACH = slice(1, 5)  # log of the distance to the left, top, right and bottom edge, in units
ROLE = slice(5, 5 + len(ROLES))  # logits
IDENTITY = slice(ROLE.stop, None)  # an embedding, not normalised


class Architecture(Settings):
    backbone: str = "mobilenetv3_large_100.ra_in1k"  # a timm model
    channels: PositiveInt = 64
    identity_channels: PositiveInt = 32
    input_area_px: PositiveInt = 768 * 432

    def input_size(self, aspect: float) -> tuple[int, int]:
        """Return the width and height at which to show a picture with this width over height."""
        height = math.sqrt(self.input_area_px / aspect)
        return max(round(height * aspect / 16), 2) * 16, max(round(height / 16), 2) * 16
