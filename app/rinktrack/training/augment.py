"""Random changes that turn one arena's footage into many arenas, kits and cameras."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from rinktrack.core import boxes
from rinktrack.core.arrays import Floats, Image
from rinktrack.training.pictures import Picture

_MIN_VISIBLE_SHARE = 0.25
_GREY = np.array([0.114, 0.587, 0.299])


def random_crop(
    image: Image, focus_px: Floats, size: tuple[int, int], zoom: float, rng: Generator
) -> tuple[Image, Callable[[Floats], Floats]]:
    """Cut out a stretched and perhaps mirrored view that has the point `focus_px` somewhere.

    Return it with the function that takes points into it.
    """
    scale = zoom * np.exp(rng.uniform(-0.1, 0.1, 2))
    spare = np.array(size) - scale * image.shape[1::-1]
    shift = rng.uniform(0.1, 0.9, 2) * size - focus_px * scale
    shift = np.clip(shift, np.minimum(spare, 0), np.maximum(spare, 0))
    if rng.random() < 0.5:
        scale[0], shift[0] = -scale[0], size[0] - shift[0]
    # OpenCV puts whole numbers at the centres of pixels; we have them at the corners.
    matrix = np.column_stack([np.diag(scale), shift + (scale - 1) / 2])
    return cv2.warpAffine(image, matrix, size), lambda points_px: points_px * scale + shift


def random_view(
    picture: Picture, focus_px: Floats, size: tuple[int, int], zoom: float, rng: Generator
) -> Picture:
    """Like `random_crop`, with the people's boxes."""
    image, into_crop = random_crop(picture.image, focus_px, size, zoom, rng)
    corners = into_crop(picture.people.xyxy_px.reshape(-1, 2, 2))
    whole = np.sort(corners, axis=1).reshape(-1, 4)
    inside = boxes.clip(whole, size)
    visible = boxes.areas(inside) / boxes.areas(whole)
    box_weight = picture.people.box_weight * (visible >= _MIN_VISIBLE_SHARE)
    people = replace(picture.people, xyxy_px=inside, box_weight=box_weight)
    return Picture(image, people[visible > 0])


def hide_behind_boards(view: Picture, whole: Picture, rng: Generator) -> Picture:
    """Cover the view below a slanting line with the stands of the whole picture, under glass."""
    stands_px = int(whole.people.xyxy_px[:, 1].min(initial=len(whole.image) // 3))
    if stands_px < 32 or not len(view.people):
        return view
    height, width = view.image.shape[:2]
    x1, y1, x2, y2 = view.people.xyxy_px[view.people.xyxy_px[:, 3].argmax()]
    slope, rail_px = rng.normal(0, 0.2), y1 + (y2 - y1) * rng.uniform(0.3, 0.8)
    edge_px = rail_px + slope * (np.arange(width) - (x1 + x2) / 2)
    below_px = np.arange(height)[:, None] - edge_px
    stands = cv2.resize(whole.image[:stands_px], None, fx=1.7, fy=1.7)
    stands = np.pad(stands, ((0, height), (0, width), (0, 0)), "symmetric")[:height, :width]
    stands[below_px < rng.uniform(2, 6)] = rng.integers(0, 200, 3)
    image = view.image.copy()
    post = (np.arange(width) + rng.integers(99)) % rng.integers(50, 130) < rng.integers(1, 4)
    image[(below_px > -rng.uniform(50, 110)) & post] = rng.integers(20, 170)
    image[below_px > 0] = stands[below_px > 0]

    xyxy_px = view.people.xyxy_px.copy()
    cut_px = edge_px[boxes.centres(xyxy_px)[:, 0].astype(int).clip(0, width - 1)]
    xyxy_px[:, 3] = np.minimum(xyxy_px[:, 3], cut_px)
    visible = boxes.areas(xyxy_px) / boxes.areas(view.people.xyxy_px)
    box_weight = view.people.box_weight * (visible >= _MIN_VISIBLE_SHARE) / 2
    return Picture(image, replace(view.people, xyxy_px=xyxy_px, box_weight=box_weight)[visible > 0])


def random_tilt(crop: Image, rng: Generator) -> Image:
    """Turn, shear and stretch a person's crop a little about its middle."""
    linear = np.eye(2) + rng.normal(0, 0.08, (2, 2))
    middle = np.divide(crop.shape[1::-1], 2)
    matrix = np.column_stack([linear, middle - linear @ middle])
    return cv2.warpAffine(crop, matrix, crop.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


def random_recolouring(rng: Generator) -> Floats:
    """Return a 3×3 colour matrix that changes kits and adverts but leaves ice and stripes grey."""
    grey = np.tile(_GREY, (3, 1))
    turn = rng.uniform(-np.pi, np.pi) if rng.random() < 0.7 else rng.normal(0, 0.1)
    hue_turn, _ = cv2.Rodrigues(np.full(3, turn / np.sqrt(3)))
    saturation = np.exp(rng.uniform(-0.7, 0.5))
    return (grey + saturation * (np.eye(3) - grey)) @ hue_turn


def random_camera(image: Image, rng: Generator) -> Image:
    """Change exposure and white balance, and sometimes add the blur of a pan or compression."""
    levels = np.linspace(0, 1, 256)[:, None] ** np.exp(rng.uniform(-0.45, 0.45))
    gain = np.exp(rng.uniform(-0.3, 0.2) + rng.normal(0, 0.035, 3))
    black = rng.uniform(-0.06, 0.08)
    table = np.clip(255 * (black + (1 - black) * levels * gain), 0, 255).astype(np.uint8)
    image = cv2.LUT(image, table[None])
    flaw = rng.random()
    if flaw < 0.15:
        image = cv2.blur(image, (int(rng.choice([3, 5, 7])), 1))
    elif flaw < 0.27:
        image = cv2.GaussianBlur(image, (5, 5), rng.uniform(0.5, 1.3))
    elif flaw < 0.42:
        image = cv2.addWeighted(image, 1.8, cv2.blur(image, (3, 3)), -0.8, 0)
    if rng.random() < 0.2:
        _, data = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(25, 80))])
        image = np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR))
    return image
