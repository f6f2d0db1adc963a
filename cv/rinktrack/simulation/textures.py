"""Random surfaces for an arena: the painted ice, the crowd and the adverts."""

import cv2
import numpy as np
from numpy.random import Generator

from rinktrack.core.arrays import Floats, Image
from rinktrack.core.rink import Rink
from rinktrack.simulation import brush

ICE_PX_PER_M = 40
_PAINT = {"red": (95, 85, 205), "blue": (190, 110, 60), "crease": (235, 205, 150)}


def rink_to_ice_texture(rink: Rink) -> Floats:
    half_px = np.array([rink.length_m, rink.width_m]) / 2 * ICE_PX_PER_M
    return np.array([[ICE_PX_PER_M, 0, half_px[0]], [0, -ICE_PX_PER_M, half_px[1]], [0, 0, 1]])


def paint_ice(rink: Rink, rng: Generator) -> Image:
    size = round(rink.length_m * ICE_PX_PER_M), round(rink.width_m * ICE_PX_PER_M)
    to_texture = rink_to_ice_texture(rink)[:2]
    ice = np.full((size[1], size[0], 3), 255, np.uint8)
    for _ in range(rng.integers(4, 10)):
        logo = _logo(rng)
        x, y = rng.integers(0, np.array(size) - logo.shape[1::-1])
        ice[y : y + logo.shape[0], x : x + logo.shape[1]] = logo
    for mark in rink.markings():
        points_px = mark.points_m @ to_texture[:, :2].T + to_texture[:, 2]
        if mark.width_m is None:
            brush.fill(ice, points_px, _PAINT[mark.colour])
        else:
            brush.stroke(ice, points_px, _PAINT[mark.colour], mark.width_m * ICE_PX_PER_M - 1)
    light = rng.uniform(205, 240) + rng.normal(0, 3, 3) + rng.normal(0, 3, (12, 28, 1))
    lighting = cv2.resize(light.clip(0, 255).astype(np.uint8), size)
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
