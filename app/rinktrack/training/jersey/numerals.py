"""Digits in many styles, as distance fields, so that a weight or an outline is a threshold."""

from functools import cache
from pathlib import Path

import cv2
import matplotlib
import numpy as np
from numpy.random import Generator
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from rinktrack.core.arrays import Floats, Image

HEIGHT_PX, MARGIN_PX = 48, 12  # of a digit, and around it
_STYLES = 400
_FONTS = ("DejaVuSans-Bold", "DejaVuSerif-Bold", "DejaVuSansMono-Bold", "STIXGeneralBol", "cmss10")

# Athletic block digits: each way to draw one is strokes of x and y, from 0 to 10 and from 0 to 20.
_RING = "5 0 10 0 10 20 0 20 0 0 5 0"
_BLOCKS = (
    (_RING,),
    ("5 0 5 20", "5 0 5 20|1 3 5 0", "5 0 5 20|1 2 5 1|1 20 9 20"),
    ("0 4 0 0 10 0 10 10 0 10 0 20|0 20 10 20",
     "0 4 0 0 10 0 10 8 0 16 0 20|0 20 10 20|10 20 10 17"),
    ("0 3 0 0 10 0 10 10 4 10|4 10 10 10 10 20 0 20 0 17", "0 0 10 0 10 20 0 20|3 10 10 10"),
    ("8 0 8 20|8 0 0 13|0 13 10 13", "8 0 8 20|7 0 0 13|0 13 10 13|5 20 10 20",
     "9 0 9 20|1 0 0 12|0 12 10 12"),
    ("10 0 0 0|0 0 0 9|0 9 10 9 10 20 0 20 0 17",),
    ("10 3 10 0 0 0 0 20 10 20 10 9 0 9", "8 0 0 0 0 20 10 20 10 9 0 9"),
    ("0 0 10 0|10 0 3 20", "0 3 0 0|0 0 10 0|10 0 10 3 4 15 4 20", "0 0 10 0|10 0 4 20|1 20 7 20"),
    ("5 0 10 0 10 10 0 10 0 0 5 0|5 10 10 10 10 20 0 20 0 10 5 10",),
    ("0 17 0 20 10 20 10 0 0 0 0 11 10 11", "2 20 10 20 10 0 0 0 0 11 10 11"),
)  # fmt: skip


def random_lettering(number: int, rng: Generator) -> list[Floats]:
    """Return a field for each digit, all of one size and in place: pixels outside the ink."""
    style = _style(int(rng.integers(_STYLES)))
    fields = [style[int(digit)] for digit in str(number)]
    if len(fields) == 1:
        return fields
    overlap = 2 * MARGIN_PX - int(rng.integers(3, 11))
    after, before = fields[1].shape[1] - overlap, fields[0].shape[1] - overlap
    return [
        np.pad(field, ((0, 0), (left, right)), constant_values=MARGIN_PX)
        for field, left, right in ((fields[0], 0, after), (fields[1], before, 0))
    ]


@cache
def _style(seed: int) -> list[Floats]:
    rng = np.random.default_rng(seed)
    if seed % 4:
        weight, chamfer = rng.uniform(3.2, 5.6), float(rng.choice([0, 1.5, 2.2, 3, 4]))
        inks = [_block(str(rng.choice(ways)), weight, chamfer) for ways in _BLOCKS]
    elif seed % 12:
        inks = [_typeset(str(digit), str(_FONTS[seed // 4 % len(_FONTS)])) for digit in range(10)]
    else:
        inks = [np.zeros((140, 140), np.uint8) for _ in range(10)]
        for digit, ink in enumerate(inks):
            cv2.putText(ink, str(digit), (20, 110), cv2.FONT_HERSHEY_DUPLEX, 4, (255,), 10)
    return [_distance_field(ink) for ink in inks]


def _block(strokes: str, weight: float, chamfer: float) -> Image:
    ink, scale = np.zeros((180, 120), np.uint8), 6
    for stroke in strokes.split("|"):
        points = np.array(stroke.split(), float).reshape(-1, 2)
        path = [points[0]]
        for before, corner, after in zip(points, points[1:], points[2:], strict=False):
            for side in (before - corner, after - corner):
                path.append(corner + side * min(chamfer / np.linalg.norm(side), 0.5))
        line = np.round((np.array([*path, points[-1]]) + 5) * scale).astype(np.int32)
        cv2.polylines(ink, [line], False, (255,), round(weight * scale / 2))
    # A square brush gives the strokes square ends.
    return cv2.dilate(ink, np.ones([round(weight * scale / 2)] * 2, np.uint8))


def _typeset(digit: str, font: str) -> Image:
    path = Path(matplotlib.get_data_path(), f"fonts/ttf/{font}.ttf")
    page = Pillow.new("L", (160, 200))
    ImageDraw.Draw(page).text((20, 10), digit, 255, ImageFont.truetype(path, 140), stroke_width=3)
    return np.array(page)


def _distance_field(ink: Image) -> Floats:
    x, y, width, height = cv2.boundingRect(ink)
    ink = cv2.resize(
        ink[y : y + height, x : x + width], None, fx=HEIGHT_PX / height, fy=HEIGHT_PX / height
    )
    inside = np.pad(ink > 127, MARGIN_PX).view(np.uint8)
    outwards, inwards = (cv2.distanceTransform(m, cv2.DIST_L2, 5) for m in (1 - inside, inside))
    return outwards - inwards
