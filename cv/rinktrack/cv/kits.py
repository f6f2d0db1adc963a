"""The colours of a person's jersey, as a small histogram."""

import numpy as np

from rinktrack.core import boxes
from rinktrack.core.arrays import Floats, Image

_LEVELS = 4  # for each of blue, green and red
KIT_BINS = _LEVELS**3
BIN_COLOURS = np.indices([_LEVELS] * 3).reshape(3, -1).T / (_LEVELS - 1)  # BGR, with the ice at 1

# Where the torso lies, as shares of the box, and how surely.
_ACROSS, _DOWN = np.meshgrid(np.linspace(0.22, 0.78, 10), np.linspace(0.14, 0.48, 10))
_SAMPLES = np.column_stack([_ACROSS.ravel(), _DOWN.ravel()])
_SAMPLE_WEIGHTS = np.exp(-np.square((_SAMPLES - [0.5, 0.3]) / [0.28, 0.2]).sum(axis=1))


def measure_kits(image: Image, xyxy_px: Floats) -> Floats:
    """Return (N, KIT_BINS) shares of colour for (N, 4) boxes in a BGR picture.

    Colours are relative to the ice, which cancels exposure and white balance, and each pixel is
    shared between its nearest bins.
    """
    pixels = image[8::16, 8::16].reshape(-1, 3)
    brightest = pixels[np.argsort(pixels[:, 1], kind="stable")[-max(len(pixels) // 4, 1) :]]
    ice = brightest.mean(axis=0).clip(40)
    points = xyxy_px[:, None, :2] + boxes.sizes(xyxy_px)[:, None] * _SAMPLES
    x, y = points.astype(int).clip(0, np.array(image.shape[1::-1]) - 1).transpose(2, 0, 1)
    level = np.minimum(image[y, x] / ice, 1) * (_LEVELS - 1)
    nearness = np.maximum(1 - np.abs(level[..., None] - np.arange(_LEVELS)), 0)
    blue, green, red = nearness.transpose(2, 0, 1, 3)
    green_red = (green[..., None] * red[..., None, :]).reshape(*x.shape, _LEVELS**2)
    counts = (blue.transpose(0, 2, 1) * _SAMPLE_WEIGHTS) @ green_red
    return counts.reshape(-1, KIT_BINS) / _SAMPLE_WEIGHTS.sum()
