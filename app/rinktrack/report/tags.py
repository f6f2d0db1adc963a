"""Rounded tags of text. Pillow draws them, since names need more letters than OpenCV 4 has."""

from functools import lru_cache
from importlib.resources import files

import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from rinktrack.core.arrays import Image

Colour = tuple[int, int, int]
_MAX_LETTERS = 48
_OVERSAMPLING = 3


def draw_tag(
    image: Image,
    text: str,
    centre_px: tuple[float, float],
    height_px: int,
    fill: Colour,
    ink: Colour,
) -> None:
    tag, opaque = _render(text, height_px, fill, ink)
    height, width = opaque.shape
    left = min(max(round(centre_px[0] - width / 2), 0), max(image.shape[1] - width, 0))
    top = min(max(round(centre_px[1] - height / 2), 0), max(len(image) - height, 0))
    area = image[top : top + height, left : left + width]
    shown = np.s_[: area.shape[0], : area.shape[1]]
    area[:] = area + (tag[shown] - area) * opaque[shown][..., None]


def tag_width_px(text: str, height_px: int) -> int:
    return _render(text, height_px, (0, 0, 0), (0, 0, 0))[0].shape[1]


@lru_cache(maxsize=256)
def _render(text: str, height_px: int, fill: Colour, ink: Colour) -> tuple[Image, Image]:
    """Return the tag's colours, and how opaque each pixel is."""
    text = " ".join(text.split())
    text = text if len(text) <= _MAX_LETTERS else text[: _MAX_LETTERS - 1] + "…"
    height = height_px * _OVERSAMPLING
    font_file = files("matplotlib") / "mpl-data/fonts/ttf/DejaVuSans.ttf"
    font = ImageFont.truetype(str(font_file), round(0.72 * height))
    width = round(font.getlength(text) + 0.6 * height)
    tag = Pillow.new("RGBA", (width, height), (*fill, 0))
    pen = ImageDraw.Draw(tag)
    pen.rounded_rectangle((0, 0, width - 1, height - 1), height / 2, fill)
    pen.text((width / 2, height / 2), text, ink, font, anchor="mm")
    pixels = np.asarray(tag.reduce(_OVERSAMPLING), np.float32)
    return pixels[..., :3], pixels[..., 3] / 255
