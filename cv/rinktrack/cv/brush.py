"""Drawing at fractions of a pixel, with whole numbers at the corners of pixels as in boxes."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from rinktrack.core.arrays import Floats, Image, Ints

Colour = Sequence[float]  # blue, green, red
_SHIFT = 4
_TO_OPENCV = np.array([[1, 0, -0.5], [0, 1, -0.5], [0, 0, 1]])


def random_colour(rng: Generator, darkest: int = 0, lightest: int = 255) -> Colour:
    hsv = np.array([[rng.integers([0, 60, darkest], [180, 255, lightest])]], np.uint8)
    return cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR)[0, 0].tolist()


def stroke(image: Image, points_px: Floats, colour: Colour, width_px: float) -> None:
    thickness = max(round(width_px), 1)
    cv2.polylines(image, [_fixed(points_px)], False, colour, thickness, _edges(image), _SHIFT)


def fill(image: Image, points_px: Floats, colour: Colour) -> None:
    cv2.fillPoly(image, [_fixed(points_px)], colour, _edges(image), _SHIFT)


def lettering(text: str, size: tuple[int, int], ink: Colour, paper: Colour) -> Image:
    """Return a sign that the text fills."""
    (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_DUPLEX, 2, 5)
    sign = np.full((height + 24, width + 24, 3), paper, np.uint8)
    cv2.putText(sign, text, (12, height + 10), cv2.FONT_HERSHEY_DUPLEX, 2, ink, 5, cv2.LINE_AA)
    return cv2.resize(sign, size, interpolation=cv2.INTER_AREA)


def warp(texture: Image, texture_to_image: Floats, image: Image, border: int) -> None:
    matrix = _TO_OPENCV @ texture_to_image @ np.linalg.inv(_TO_OPENCV)
    cv2.warpPerspective(texture, matrix, image.shape[1::-1], image, borderMode=border)


def stick_on(image: Image, texture: Image, corners_px: Floats) -> None:
    """Stretch a texture over four corners, given clockwise from its top left."""
    low = np.floor(corners_px.min(axis=0)).clip(0).astype(int)
    high = np.ceil(corners_px.max(axis=0)).clip(0).astype(int)
    area = image[low[1] : high[1], low[0] : high[0]]
    if area.size:
        outline = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * texture.shape[1::-1]
        source, target = outline.astype(np.float32), (corners_px - low).astype(np.float32)
        matrix = np.asarray(cv2.getPerspectiveTransform(source, target), float)
        warp(texture, matrix, area, cv2.BORDER_TRANSPARENT)


def _fixed(points_px: Floats) -> Ints:
    return np.round((points_px - 0.5) * 2**_SHIFT).astype(np.int32)


def _edges(image: Image) -> int:
    """Pictures get smooth edges; a map of labels must not."""
    return cv2.LINE_AA if image.ndim == 3 else cv2.LINE_8
