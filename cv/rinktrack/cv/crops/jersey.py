"""The reader of jersey numbers."""

import math
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from pydantic import PositiveInt

from rinktrack.core import boxes
from rinktrack.core.arrays import Bools, Floats, Image
from rinktrack.core.detections import Detections
from rinktrack.core.people import OFFICIAL
from rinktrack.cv.crops.architecture import CropArchitecture
from rinktrack.cv.heatmaps import chances
from rinktrack.cv.images import cut_out, resize
from rinktrack.cv.models import CropRunner, Model

# The network's outputs, all logits.
LEGIBLE = 0  # that the whole of a number shows
TENS = slice(1, 11)  # 0 for a number of one digit
UNITS = slice(11, 21)

TORSO_SHARE = 0.75  # of the box, from its top
MIN_HEIGHT_PX = 56  # of a box; its number is about a fifth of that
_MIN_CHANCE = 0.55
_BLANK = (114, 114, 114)


class JerseyArchitecture(CropArchitecture):
    kind = "jersey"
    runs_in_int8 = True
    crop_px = (64, 80)

    backbone: str = "resnet18.a1_in1k"
    level: PositiveInt = 3
    outputs: PositiveInt = UNITS.stop


def worth_reading(found: Detections, size: tuple[int, int]) -> Bools:
    """Mark the players who are large, and whose number no neighbour or picture edge can cut."""
    sure, (x1, y1, x2, y2) = found.score > 0.5, found.xyxy_px.T
    worth = sure & (y2 - y1 >= MIN_HEIGHT_PX) & (np.minimum(x1, y1) > 2) & (x2 < size[0] - 2)
    if found.role_odds is not None:
        worth &= found.role_odds.argmax(axis=1) != OFFICIAL
    return worth & (boxes.clear_shares(found.xyxy_px, sure) > 0.7)


def torso_crop(image: Image, xyxy_px: Floats) -> Image:
    """Return the top of the box, without the neighbours. Only a wide one is squeezed."""
    body, (width, height) = cut_out(image, xyxy_px), JerseyArchitecture.crop_px
    top = body[: max(round(TORSO_SHARE * len(body)), 1)]
    spare = max(width - math.ceil(top.shape[1] * height / len(top)), 0)
    top = resize(top, (width - spare, height))
    return cv2.copyMakeBorder(top, 0, 0, spare // 2, spare - spare // 2, 0, value=_BLANK)


def best_readings(logits: Floats) -> Floats:
    """Return (N, 2): the likeliest number, and the chance that it is whole and right."""
    number, chance = np.zeros(len(logits)), chances(logits[:, LEGIBLE])
    for place in (TENS, UNITS):
        digit = logits[:, place]
        number = 10 * number + digit.argmax(axis=1)
        chance = chance / np.exp(digit - digit.max(axis=1, keepdims=True)).sum(axis=1)
    return np.column_stack([number, chance * (number > 0)])


class NumberReader(CropRunner):
    def __init__(self, model: str | Path = "default", device: str = "auto") -> None:
        super().__init__(Model(model, JerseyArchitecture), device)

    def __call__(self, torsos: Sequence[Image]) -> Floats:
        """Return `best_readings` for crops from `torso_crop`. A chance of 0 is "not legible"."""
        readings = best_readings(self.answers(torsos))
        readings[readings[:, 1] < _MIN_CHANCE, 1] = 0
        return readings
