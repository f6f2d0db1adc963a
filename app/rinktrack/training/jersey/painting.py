"""Painting over a real player's torso, and putting a number, a crest or nothing there."""

import cv2
import numpy as np
from numpy.random import Generator

from rinktrack.core.arrays import Floats, Image
from rinktrack.core.people import UNKNOWN
from rinktrack.cv import brush
from rinktrack.training.jersey.numerals import HEIGHT_PX, MARGIN_PX, random_lettering

BODY_HEIGHT_PX = 128
_SIDE_PX = 72  # of the square that is painted in
_Y, _X = np.indices((_SIDE_PX, _SIDE_PX), np.float32) - _SIDE_PX / 2
_FROM_MIDDLE_PX = (_X**4 + (_Y / 1.1) ** 4) ** 0.25  # equal along a rounded square
_NUMBER_SHARE, _CREST_SHARE = 0.85, 0.12
_STRIPED_SHARE = 0.3
_MIN_SHOWN_SHARE = 0.55  # of each digit's width, for the number to count as legible


def repaint(body: Image, rng: Generator) -> tuple[Image, int]:
    """Take a crop BODY_HEIGHT_PX high. Return a new one, and its legible number or UNKNOWN."""
    half = _SIDE_PX // 2
    canvas = cv2.copyMakeBorder(body, half, half, half, half, cv2.BORDER_REPLICATE)
    x, y = _torso_centre(body)
    area = canvas[y : y + _SIDE_PX, x : x + _SIDE_PX]
    paint = area.astype(np.float32)
    cloth = np.median(area[half - 16 : half + 16 : 2, half - 14 : half + 14 : 2], axis=(0, 1))
    if rng.random() < 0.3:
        cloth = area[half - 12 + rng.integers(24), half - 12 + rng.integers(24)].astype(float)
    radius_px = rng.uniform(14, 22)
    patch = np.clip((radius_px - _FROM_MIDDLE_PX) / 3 + 0.5, 0, 1)
    _lay(paint, cloth, patch)
    _add_cloth(paint, area, cloth, patch, rng)

    number, kind = UNKNOWN, rng.random()
    if kind < _NUMBER_SHARE:
        number = _stitch_number(paint, cloth, radius_px, rng)
    elif kind < _NUMBER_SHARE + _CREST_SHARE:
        _stitch_crest(paint, cloth, rng)
    folds = cv2.resize(
        rng.normal(0, 0.07, (7, 7)).astype(np.float32),
        paint.shape[:2],
        interpolation=cv2.INTER_CUBIC,
    )
    paint = cv2.GaussianBlur(paint * (1 + folds * patch)[..., None], (5, 5), rng.uniform(0.3, 0.9))
    area[:] = paint.clip(0, 255)
    return canvas[half:-half, half:-half], number


def _add_cloth(paint: Floats, area: Image, cloth: Floats, patch: Floats, rng: Generator) -> None:
    """Give the patch stripes and shadows. A network takes a flat one for the sign of a number."""
    if rng.random() < _STRIPED_SHARE:
        down_px = _Y + rng.normal(0, 0.2) * _X + rng.normal(0.004, 0.004) * _X**2 - rng.normal(3, 9)
        half_px = rng.uniform(2, 8)
        for colour in (_contrasting(cloth, rng), (cloth + brush.random_colour(rng)) / 2):
            _lay(paint, colour, patch * np.clip(half_px - np.abs(down_px), 0, 1))
            half_px -= rng.uniform(1, 2)
    shadows = cv2.GaussianBlur(area[::-1].mean(axis=2), (0, 0), rng.uniform(1.5, 4))
    paint += (rng.uniform(0, 0.5) * patch * (shadows - shadows[patch > 0].mean()))[..., None]


def _torso_centre(body: Image) -> tuple[int, int]:
    """The torso is the middle of what is darker or more coloured than ice, at chest height."""
    chest = body[BODY_HEIGHT_PX // 6 : BODY_HEIGHT_PX // 2 : 3].min(axis=2)
    ink = (chest.max() - 25.0 - chest).clip(0, 50).sum(axis=0) + 1
    return round(float(np.average(np.arange(len(ink)), weights=ink))), BODY_HEIGHT_PX * 31 // 100


def _stitch_number(paint: Floats, cloth: Floats, radius_px: float, rng: Generator) -> int:
    number = int(rng.integers(1, 10) if rng.random() < 0.17 else rng.integers(10, 100))
    fields = random_lettering(number, rng)
    height_px = rng.triangular(14, 19, 34)
    per_px = HEIGHT_PX / height_px
    across_per_px = per_px * np.exp(rng.uniform(-0.25, 0.35))
    # The back is a cylinder that turns away from the camera, on a body that leans.
    turn = (
        rng.normal(0, 0.35) if rng.random() < 0.85 else rng.choice([-1, 1]) * rng.uniform(0.7, 1.7)
    )
    lean, slant = rng.normal(0, 0.28), rng.normal(0, 0.15)
    x, y = _X - rng.normal(0, 2), _Y - rng.normal(0, 3.5)
    x, y = x * np.cos(lean) + y * np.sin(lean), y * np.cos(lean) - x * np.sin(lean)
    radius_px = max(radius_px, 0.75 * height_px)
    around_px = (np.arcsin(np.clip(x / radius_px, -1, 1)) - turn) * radius_px
    down_px = y + slant * x + rng.normal(0.004, 0.005) * x**2
    creases = cv2.resize(rng.normal(0, 1.5, (6, 6, 2)), paint.shape[:2])
    rows, columns = fields[0].shape
    u = np.where(np.abs(x) < radius_px, around_px * across_per_px + columns / 2, -99)
    where = (np.dstack([u, down_px * per_px + rows / 2]) + creases).astype(np.float32)
    outside = cv2.remap(
        np.minimum.reduce(fields), where, None, cv2.INTER_LINEAR, borderValue=(MARGIN_PX,)
    )

    if rng.random() < 0.6:  # the name
        letters = np.sin(where[..., 0] * rng.uniform(0.5, 1)) + creases[..., 0] / 2 + 0.7
        bar = (np.abs(where[..., 1] + 2) < 5) & (np.abs(u - columns / 2) < rng.uniform(20, 45))
        _lay(paint, _contrasting(cloth, rng), bar * letters.clip(0, 1) * rng.uniform(0.4, 1))
    ink = _contrasting(cloth, rng)
    weight_px = rng.uniform(-1.5, 1.2)
    for _ in range(rng.choice(3, p=(0.3, 0.5, 0.2))):
        outline_px = weight_px + rng.uniform(1.5, 4)
        _lay(
            paint,
            brush.random_colour(rng) if rng.random() < 0.7 else [rng.uniform(0, 255)] * 3,
            np.clip((outline_px - outside) / per_px + 0.5, 0, 1),
        )
        weight_px -= 0.5
    _lay(paint, ink, np.clip((weight_px - outside) / per_px + 0.5, 0, 1))

    for field in fields:
        span = np.flatnonzero((field < 0).any(axis=0))[[0, -1]]
        angles = (span - columns / 2) / across_per_px / radius_px + turn
        if np.ptp(np.sin(angles.clip(-np.pi / 2, np.pi / 2))) < _MIN_SHOWN_SHARE * np.ptp(angles):
            return UNKNOWN
    return number


def _stitch_crest(paint: Floats, cloth: Floats, rng: Generator) -> None:
    layer = np.zeros(paint.shape[:2], np.uint8)
    for _ in range(rng.integers(1, 6)):
        layer[:] = 0
        points_px = _SIDE_PX / 2 + rng.normal(0, 7, (rng.integers(3, 9), 2))
        if (kind := rng.random()) < 0.3:
            text = "".join(rng.choice(list("ACDEFHKLMNPRUVWXY"), rng.integers(1, 7)))
            sign = brush.lettering(text, (34, 28 // len(text) + 5), (255,) * 3, (0,) * 3)[..., 0]
            top = int(points_px[0, 1].clip(20, 50)) - len(sign) // 2
            layer[top : top + len(sign), 19:53] = sign
        elif kind < 0.5:
            radius_px, stroke_px = int(rng.integers(5, 15)), int(rng.choice([-1, 1, 2]))
            cv2.circle(layer, (_SIDE_PX // 2,) * 2, radius_px, (255,), stroke_px)
        else:
            brush.fill(layer, points_px, (255,))
        _lay(paint, _contrasting(cloth, rng), layer / np.float32(255))


def _contrasting(cloth: Floats, rng: Generator) -> Floats:
    """Return an ink that is lighter or darker than the cloth, most often white or black."""
    while True:
        grey = np.full(3, rng.uniform(0, 60) if rng.random() < 0.4 else rng.uniform(170, 255))
        ink = grey if rng.random() < 0.5 else np.array(brush.random_colour(rng), float)
        if abs((ink - cloth) @ (0.114, 0.587, 0.299)) > 50:
            return ink


def _lay(paint: Floats, colour: brush.Colour | Floats, opacity: Floats) -> None:
    opacity = opacity.astype(np.float32)
    flat = cv2.repeat(np.array([[colour]], np.float32), *opacity.shape)
    cv2.blendLinear(flat, paint, opacity, 1 - opacity, paint)
