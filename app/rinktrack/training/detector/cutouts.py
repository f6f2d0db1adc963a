"""Lifting people off open ice and pasting them in front of others.

This makes the scrums that real labels have too few of, and shows the identity head one real
person on two backgrounds.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from rinktrack.core import boxes
from rinktrack.core.arrays import Floats, Image
from rinktrack.training.pictures import People, Picture

_MARGIN_PX = 3
_MIN_HEIGHT_PX = 24
_MAX_HIDDEN_SHARE = 0.7  # of a box, by the pasted box


@dataclass(frozen=True, eq=False)
class Cutout:
    image: Image  # the box and a margin
    opacity: Floats  # (height, width), 0 to 1
    ice_colour: Floats
    person: People  # one row


def cut_out_people(picture: Picture) -> list[Cutout]:
    """Return the people who stand alone on plain ice."""
    people = picture.people
    padded = people.xyxy_px.round() + _MARGIN_PX * np.array([-1, -1, 1, 1])
    whole = (padded == boxes.clip(padded, picture.image.shape[1::-1])).all(axis=1)
    alone = boxes.clear_shares(padded) == 1
    tall = boxes.sizes(people.xyxy_px)[:, 1] >= _MIN_HEIGHT_PX
    cutouts = []
    for row in np.flatnonzero(whole & alone & tall & (people.box_weight == 1)).tolist():
        x1, y1, x2, y2 = padded[row].astype(int)
        patch = picture.image[y1:y2, x1:x2].copy()
        rim = np.concatenate([patch[0], patch[-1], patch[:, 0], patch[:, -1]])
        ice_colour = np.median(rim, axis=0)
        if ice_colour.min() > 120 and (np.abs(rim - ice_colour).max(axis=1) < 18).mean() > 0.8:
            cutouts.append(Cutout(patch, _opacity(patch, ice_colour), ice_colour, people[[row]]))
    return cutouts


def paste_beside_someone(picture: Picture, cutout: Cutout, rng: Generator) -> Picture:
    """Draw the cutout a little nearer the camera than a random person, if it fits there."""
    people = picture.people
    if not len(people):
        return picture
    neighbour = people.xyxy_px[rng.integers(len(people))]
    neighbour_height = neighbour[3] - neighbour[1]
    scale = neighbour_height * rng.uniform(0.85, 1.25) / cutout.image.shape[0]
    width, height = (round(side * scale) for side in cutout.image.shape[1::-1])
    x1 = round(boxes.centres(neighbour)[0] + neighbour_height * rng.normal(0, 0.5) - width / 2)
    y1 = round(neighbour[3] + neighbour_height * rng.uniform(0.05, 0.6) - height)
    place = np.array([x1, y1, x1 + width, y1 + height], float)
    if not 0.55 < scale < 1.6 or (place != boxes.clip(place, picture.image.shape[1::-1])).any():
        return picture
    body = place + _MARGIN_PX * scale * np.array([1, 1, -1, -1])
    hidden = boxes.shared_areas(people.xyxy_px, body) / boxes.areas(people.xyxy_px)
    nearer = people.xyxy_px[:, 3] > body[3]
    area = picture.image[y1 : y1 + height, x1 : x1 + width]
    ice_colour = np.percentile(area[-height // 4 :].reshape(-1, 3), 60, axis=0)
    if (hidden > np.where(nearer, 0, _MAX_HIDDEN_SHARE)).any() or ice_colour.min() < 110:
        return picture

    mirror = slice(None, None, rng.choice([-1, 1]))
    relit = cv2.resize(cutout.image, (width, height))[:, mirror] * ice_colour / cutout.ice_colour
    opacity = cv2.resize(cutout.opacity, (width, height))[:, mirror, None]
    area[:] = np.clip(area + opacity * (relit - area), 0, 255)
    return Picture(picture.image, people + replace(cutout.person, xyxy_px=body[None]))


def _opacity(patch: Image, ice_colour: Floats) -> Floats:
    """Whatever differs from the ice is the person; so is any white that it nearly encloses."""
    contrast = np.abs(patch - ice_colour).max(axis=2).astype(np.float32)
    solid = (contrast > 22).astype(np.uint8)
    torso = solid[: len(solid) * 3 // 5]
    torso[:] = cv2.morphologyEx(torso, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8), borderValue=0)
    outlines, _ = cv2.findContours(torso, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    cv2.drawContours(torso, outlines, -1, 1, cv2.FILLED)
    core = cv2.erode(solid, np.ones((3, 3), np.uint8))
    return np.maximum(np.clip((contrast - 15) / 60, 0, 1), core)
