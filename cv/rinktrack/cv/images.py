"""Reading, cutting and resizing single pictures."""

from pathlib import Path

import cv2
import numpy as np

from rinktrack.core.arrays import Floats, Image
from rinktrack.core.errors import InputError
from rinktrack.core.picture_size import upright_size


def read_image(path: Path) -> Image:
    upright_size(path)  # refuses a huge picture before it is decoded
    # cv2.imread cannot open non-ASCII paths on Windows.
    data = np.fromfile(path, np.uint8)
    image = cv2.imdecode(data, cv2.IMREAD_COLOR) if data.size else None
    if image is None:
        raise InputError(f"{path}: not a readable picture; replace or remove it")
    return image


def resize(image: Image, size: tuple[int, int]) -> Image:
    if image.shape[1::-1] == size:
        return image
    shrinking = size[0] < image.shape[1]
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_LINEAR)


def cut_out(image: Image, xyxy_px: Floats) -> Image:
    """Return the part of the box that is in the picture, or else the nearest pixel."""
    height, width = image.shape[:2]
    x1, y1, x2, y2 = (round(edge) for edge in xyxy_px.tolist())
    x1, y1 = min(max(x1, 0), width - 1), min(max(y1, 0), height - 1)
    return image[y1 : max(y2, y1 + 1), x1 : max(x2, x1 + 1)]
