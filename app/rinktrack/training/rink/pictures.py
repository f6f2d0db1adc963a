"""Pictures with a known camera, and the crops and heat maps that are made from them."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from rinktrack.core.arrays import Floats, Image
from rinktrack.core.rink import IIHF, NHL, Rink
from rinktrack.cv.architecture import HEATMAP_STRIDE_PX
from rinktrack.cv.images import resize
from rinktrack.cv.mapping.landmarks import FIRST_SPOT, KINDS, landmarks_of
from rinktrack.cv.mapping.pose import POSITION, project, projection, view_to_pixels
from rinktrack.simulation import Broadcast
from rinktrack.simulation.camera import Camera
from rinktrack.training.augment import random_camera, random_crop
from rinktrack.training.people.simulated_set import FIRST_SEED
from rinktrack.training.stills import LabelledStill

VIEWS_PER_ARENA = 4
_LINE_PX, _SPOT_PX = 6, 10


@dataclass(frozen=True, eq=False)
class PosedPicture:
    image: Image
    rink: Rink
    pose: Floats


def simulated_arena(
    index: int, size: tuple[int, int], stills: Sequence[LabelledStill]
) -> list[PosedPicture]:
    """Return views of one arena from many places, mostly with a real crowd in its stands."""
    rng, rink = np.random.default_rng(index), (NHL, IIHF)[index % 2]
    crowd = _real_crowd(stills[int(rng.integers(len(stills)))]) if stills and index % 5 else None
    broadcast = Broadcast(FIRST_SEED + index, duration_s=2, rink=rink, crowd=crowd)
    pictures = []
    for _ in range(VIEWS_PER_ARENA):
        setback_m = rng.uniform(7, 30)
        height_m = (setback_m + rink.width_m / 2) * rng.uniform(0.22, 0.52)
        position_m = np.array([rng.normal(0, 2), -rink.width_m / 2 - setback_m, height_m])
        aim_m = np.array(
            [rng.choice([-21, -14, 0, 14, 21]) + rng.uniform(-6, 6), rng.uniform(-5, 10)]
        )
        camera = Camera(position_m, aim_m, float(np.exp(rng.uniform(2.6, 3.5))), broadcast.size)
        image = broadcast.render(rng.uniform(0, 2), camera).image
        pictures.append(PosedPicture(resize(image, size), rink, camera.pose))
    return pictures


def _real_crowd(still: LabelledStill) -> Image | None:
    stands_px = int(0.7 * still.people_px[:, 1].min(initial=still.size[1] / 3))
    if stands_px < 40:
        return None
    stands = cv2.resize(still.image()[:stands_px], None, fx=1.8, fy=2.2)
    return np.pad(stands, ((0, len(stands)), (0, stands.shape[1]), (0, 0)), "symmetric")


def lines_crop(
    picture: PosedPicture, size: tuple[int, int], rng: Generator
) -> tuple[Image, Floats]:
    """Return a crop, and a heat map for each kind of line. Lines run on behind people."""
    whole = picture.image.shape[1::-1]
    focus_px = rng.uniform([0, 0.2], 1) * whole
    crop, into_crop = random_crop(
        picture.image, focus_px, size, np.exp(rng.uniform(-0.3, 0.25)), rng
    )
    landmarks = landmarks_of(picture.rink)
    ends_px = project(view_to_pixels(whole) @ projection(picture.pose), landmarks.ends_m)
    shown = landmarks.visible_from(picture.pose[POSITION])
    shown &= np.any(((ends_px > -5) & (ends_px < np.add(whole, 5))).all(axis=2), axis=1)
    fixed_point = np.round((into_crop(ends_px[shown]) - 0.5) * 8).astype(np.int32)
    cells = size[0] // HEATMAP_STRIDE_PX, size[1] // HEATMAP_STRIDE_PX
    heat = np.zeros((*cells[::-1], len(KINDS)), np.float32)
    for kind in np.unique(landmarks.kind[shown]):
        canvas, width_px = (
            np.zeros(size[::-1], np.uint8),
            _SPOT_PX if kind >= FIRST_SPOT else _LINE_PX,
        )
        segments = list(fixed_point[landmarks.kind[shown] == kind])
        cv2.polylines(canvas, segments, False, [255], width_px, cv2.LINE_8, 3)
        heat[..., kind] = cv2.resize(canvas, cells, interpolation=cv2.INTER_AREA) / 255
    grey = cv2.cvtColor(cv2.cvtColor(crop, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    saturation = rng.uniform(0.45, 1.3)  # hues stay, since they tell the lines apart
    return random_camera(cv2.addWeighted(crop, saturation, grey, 1 - saturation, 0), rng), heat
