"""Random surfaces for an arena: the painted ice, the crowd and the adverts."""

import cv2
import numpy as np
from numpy.random import Generator

from rinktrack.core.arrays import Floats, Image
from rinktrack.core.rink import Rink
from rinktrack.cv import brush

ICE_PX_PER_M = 40
_PAINT = {"red": (95, 85, 205), "blue": (190, 110, 60), "crease": (235, 205, 150)}


def rink_to_ice_texture(rink: Rink) -> Floats:
    half_px = np.array([rink.length_m, rink.width_m]) / 2 * ICE_PX_PER_M
    return np.array([[ICE_PX_PER_M, 0, half_px[0]], [0, -ICE_PX_PER_M, half_px[1]], [0, 0, 1]])


def paint_ice(rink: Rink, rng: Generator) -> Image:
    size = round(rink.length_m * ICE_PX_PER_M), round(rink.width_m * ICE_PX_PER_M)
    to_texture = rink_to_ice_texture(rink)[:2]
    ice = np.full((size[1], size[0], 3), 255, np.uint8)
    if rng.random() < 0.4:  # European rinks sell their circles too
        for mark in rink.markings():
            if mark.kind.endswith("circle"):
                _fill_circle(ice, mark.points_m @ to_texture[:, :2].T + to_texture[:, 2], rng)
    for _ in range(rng.integers(4, 10)):
        logo = _logo(rng)
        x, y = rng.integers(0, np.array(size) - logo.shape[1::-1])
        area = ice[y : y + logo.shape[0], x : x + logo.shape[1]]
        np.minimum(area, logo, out=area)
    painted, thin_fade = ice.copy(), rng.uniform(0, 0.45)
    paint = {name: (colour + rng.normal(0, 14, 3)).tolist() for name, colour in _PAINT.items()}
    for mark in rink.markings():
        points_px = mark.points_m @ to_texture[:, :2].T + to_texture[:, 2]
        if mark.width_m is None:
            brush.fill(painted, points_px, paint[mark.colour])
        else:
            faded = thin_fade * (mark.width_m < 0.1)
            colour = [channel + faded * (255 - channel) for channel in paint[mark.colour]]
            brush.stroke(painted, points_px, colour, mark.width_m * ICE_PX_PER_M - 1)
    opacity = rng.uniform(0.3, 1)  # paint lies under ice and snow
    # The blur stands in for the averaging that a camera does down the foreshortened ice.
    ice[:] = cv2.blur(cv2.addWeighted(painted, opacity, ice, 1 - opacity, 0), (1, 3))
    light = rng.uniform(205, 240) + rng.normal(0, 3, 3) + rng.normal(0, 3, (12, 28, 1))
    scuffs = rng.normal(0, rng.uniform(0, 3), (150, 200, 1))
    lighting = cv2.resize(
        (cv2.resize(light, (200, 150)) + scuffs).clip(0, 255).astype(np.uint8), size
    )
    return cv2.multiply(ice, lighting, scale=1 / 255)


def paint_crowd(rng: Generator) -> Image:
    """Return rows of spectators that repeat without a seam."""
    crowd = np.full((640, 640, 3), rng.integers(15, 50), np.uint8)
    lightest = int(rng.integers(90, 200))
    for y in range(20, 640, 40):
        for x in np.arange(16, 640, 32) + rng.integers(-4, 5, 20):
            if rng.random() < 0.9:
                coat = [0.6 * c + 0.1 * lightest for c in brush.random_colour(rng, 10, lightest)]
                face = (np.array([0.55, 0.68, 0.9]) * lightest * rng.uniform(0.4, 1)).tolist()
                cv2.ellipse(crowd, (int(x), y + 12), (13, 20), 0, 0, 360, coat, cv2.FILLED)
                cv2.ellipse(crowd, (int(x), y - 10), (6, 8), 0, 0, 360, face, cv2.FILLED)
    return cv2.blur(crowd, (3, 3))


def paint_advert(rng: Generator) -> Image:
    white = (225, 225, 225)
    colour = brush.random_colour(rng, 30, 220)
    ink, paper = (colour, white) if rng.random() < 0.7 else (white, colour)
    return brush.lettering(_brand(rng), (160, 36), ink, paper)


def _fill_circle(ice: Image, outline_px: Floats, rng: Generator) -> None:
    centre_px, faded = outline_px[:-1].mean(axis=0), rng.uniform(0.4, 0.8)
    colour = (faded * 255 + (1 - faded) * np.array(brush.random_colour(rng, 120))).tolist()
    brush.fill(ice, centre_px + (outline_px - centre_px) * rng.uniform(0.75, 1), colour)
    for down in (-1.3, 0.2):
        sign = brush.lettering(_brand(rng), (200, 50), (255, 255, 255), colour)
        x, y = (centre_px + np.array([-100, 50 * down])).astype(int)
        ice[y : y + 50, x : x + 200] = sign


def _logo(rng: Generator) -> Image:
    width, height = rng.integers([120, 60], [280, 200]).tolist()
    ink, white = brush.random_colour(rng, 60), (255, 255, 255)
    logo = brush.lettering(_brand(rng), (width, height), ink, white)
    if rng.random() < 0.5:
        half = width // 2, height // 2
        cv2.ellipse(logo, half, (half[0] - 8, half[1] - 8), 0, 0, 360, brush.random_colour(rng), 14)
    faded = rng.uniform(0.2, 0.6)
    return cv2.convertScaleAbs(logo, alpha=1 - faded, beta=255 * faded)


def _brand(rng: Generator) -> str:
    return "".join(rng.choice(list("BCDHJKLMNPRSTVWXZ"), rng.integers(3, 8)))
