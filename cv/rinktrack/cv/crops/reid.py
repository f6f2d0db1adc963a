"""The re-identification network: an embedding in which one person's crops lie close together."""

from pathlib import Path

import numpy as np
from pydantic import PositiveInt

from rinktrack.core.arrays import Floats, Image
from rinktrack.cv.crops.architecture import CropArchitecture
from rinktrack.cv.images import cut_out, resize
from rinktrack.cv.models import CropRunner, Model


class ReidArchitecture(CropArchitecture):
    kind = "reid"
    crop_px = (64, 128)

    outputs: PositiveInt = 128


def body_crop(image: Image, xyxy_px: Floats) -> Image:
    return resize(cut_out(image, xyxy_px), ReidArchitecture.crop_px)


class Embedder(CropRunner):
    def __init__(self, model: str | Path = "default", device: str = "auto") -> None:
        super().__init__(Model(model, ReidArchitecture), device)

    def __call__(self, image: Image, xyxy_px: Floats) -> Floats:
        """Return (N, D) vectors of unit length for (N, 4) boxes in a BGR picture."""
        vectors = self.answers([body_crop(image, box) for box in xyxy_px])
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
