"""Training crops for the puck: real pucks, drawn ones, and look-alike skates and sticks."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from rinktrack.core import boxes
from rinktrack.core.arrays import Floats, Image
from rinktrack.cv import brush
from rinktrack.cv.architecture import HEATMAP_STRIDE_PX
from rinktrack.training.augment import random_camera, random_crop, random_recolouring

_SPREAD_PX = 2.6
_PUCK_WIDTH_OF_PERSON = 0.05  # 7.6 cm, of a crouching skater's height


class Example(NamedTuple):
    image: Image
    pucks_px: Floats  # (N, 2) centres
    people_px: Floats  # (N, 4) boxes
    decoys_px: Floats = np.empty((0, 2))  # spots that an earlier network took for the puck


def snap_to_dark(image: Image, xyxy_px: Floats) -> Floats:
    """Return the darkest spot near the middle of each box, since the boxes are loose."""
    centres_px = boxes.centres(xyxy_px)
    for centre_px, size_px in zip(centres_px, boxes.sizes(xyxy_px), strict=True):
        patch = cv2.getRectSubPix(image, (33, 33), tuple(centre_px - 0.5)).mean(axis=2)
        darkness = cv2.GaussianBlur(patch, (0, 0), 4) - cv2.GaussianBlur(patch, (0, 0), 1.2)
        offset = np.indices((33, 33))[::-1].transpose(1, 2, 0) - 16
        nearness = np.exp(-np.square(offset / (0.3 * size_px).clip(1.5, 6)).sum(axis=2) / 2)
        centre_px += offset.reshape(-1, 2)[(darkness.clip(1e-3) * nearness).argmax()]
    return centres_px


def puck_crop(example: Example, side_px: int, rng: Generator) -> tuple[Image, Floats]:
    """Return a crop and its heat map."""
    image, pucks_px, people_px, decoys_px = example
    person_px = float(np.median(boxes.sizes(people_px)[:, 1])) if len(people_px) else 110.0
    choice, focus_px = rng.random(), rng.random(2) * image.shape[1::-1]
    if choice < 0.3 and len(pucks_px):
        focus_px = pucks_px[rng.integers(len(pucks_px))]
    elif choice < 0.7 and len(people_px):
        x1, _, x2, y2 = people_px[rng.integers(len(people_px))]
        focus_px = np.array([(x1 + x2) / 2 + rng.normal(0, 0.5 * person_px), y2])
    if choice > 0.5 and len(decoys_px) and rng.random() < 0.8:
        focus_px = decoys_px[rng.integers(len(decoys_px))]
    zoom = float(np.exp(rng.uniform(-0.3, 0.35)))
    crop, into_crop = random_crop(image, focus_px, (side_px, side_px), zoom, rng)
    centres_px = list(into_crop(pucks_px))
    for _ in range(rng.choice(3, p=[0.55, 0.35, 0.1])):
        width_px = np.clip(_PUCK_WIDTH_OF_PERSON * person_px * zoom * rng.uniform(0.8, 1.4), 3, 20)
        centre_px = rng.uniform(4, side_px - 4, 2)
        if _is_on_ice(crop, centre_px, np.sort(into_crop(people_px.reshape(-1, 2, 2)), axis=1)):
            _draw_puck(crop, centre_px, width_px, rng)
            centres_px.append(centre_px)

    cell_px = (np.arange(side_px // HEATMAP_STRIDE_PX) + 0.5) * HEATMAP_STRIDE_PX
    heat = np.zeros((len(cell_px), len(cell_px), 1), np.float32)
    for centre_px in centres_px:
        if ((centre_px > 0) & (centre_px < side_px)).all():
            across, down = np.exp(-np.square((cell_px - centre_px[:, None]) / _SPREAD_PX) / 2)
            heat[..., 0] = np.maximum(
                heat[..., 0], np.outer(down / down.max(), across / across.max())
            )
    return random_camera(cv2.transform(crop, random_recolouring(rng)), rng), heat


def _is_on_ice(crop: Image, spot_px: Floats, corners_px: Floats) -> bool:
    """Whether a spot is bright, on nobody's body, and not far above everybody's skates."""
    low, high = corners_px[:, 0], corners_px[:, 1]
    knees_px = high - (high - low) * [0, 0.25]
    on_body = ((spot_px > low) & (spot_px < knees_px)).all(axis=1).any()
    is_bright = cv2.getRectSubPix(crop, (5, 5), tuple(spot_px)).max(axis=2).min() >= 140
    return bool(is_bright and not on_body and (spot_px[1] > knees_px[:, 1]).any())


def _draw_puck(crop: Image, centre_px: Floats, width_px: float, rng: Generator) -> None:
    """Darken a spot, smeared as by a fast puck."""
    smear_px = rng.normal(0, [1, 0.4]) * width_px * rng.choice([0.1, 0.5, 1.2])
    height_px = width_px * rng.uniform(0.55, 0.8)
    half_px = smear_px / 2 + np.array([np.copysign((width_px - height_px) / 2, smear_px[0]), 0])
    fine = np.zeros((4 * len(crop), 4 * len(crop)), np.uint8)
    brush.stroke(
        fine, 4 * np.array([centre_px - half_px, centre_px + half_px]), [255], 4 * height_px
    )
    cover = cv2.resize(fine, crop.shape[:2], interpolation=cv2.INTER_AREA) / 255
    opacity = rng.uniform(0.6, 0.95) * width_px / (width_px + np.linalg.norm(smear_px))
    crop[:] = (
        crop * (1 - opacity * cv2.GaussianBlur(cover, (5, 5), rng.uniform(0.6, 1.3)))[..., None]
    )
