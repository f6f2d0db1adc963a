"""What a frame of a broadcast shows, told as cheaply as can be."""

from enum import IntEnum

import cv2
import numpy as np

from rinktrack.core.arrays import Floats, Image

# Of the training pictures, broadcast views are over 0.35 ice, and the dimmest amateur one 0.11.
_MIN_ICE_SHARE = 0.1
_ICE_HSV = (0, 0, 100), (180, 70, 255)
_MAX_BLANK_SPREAD = 4  # grey levels
_CLOSE_UP_HEIGHT = 0.45  # of the picture, for the median person


class View(IntEnum):
    UNJUDGED = -1
    PLAY = 0
    EMPTY = 1  # nobody is there, or the picture is blank
    CLOSE_UP = 2
    NO_ICE = 3  # adverts, studios, crowds and graphics
    WARM_UP = 4  # only the merge can tell this from play


VIEW_NAMES = {view.value: view.name.lower().replace("_", "-") for view in View if view >= 0}


def view_by_colour(image: Image) -> View:
    """Return PLAY if the BGR picture may be worth a detector's time."""
    sample = np.ascontiguousarray(image[4::8, 4::8])
    if cv2.meanStdDev(sample)[1].max() < _MAX_BLANK_SPREAD:
        return View.EMPTY
    is_ice = cv2.inRange(cv2.cvtColor(sample, cv2.COLOR_BGR2HSV), *map(np.array, _ICE_HSV))
    return View.PLAY if np.count_nonzero(is_ice) >= _MIN_ICE_SHARE * is_ice.size else View.NO_ICE


def view_by_people(xyxy_px: Floats, picture_height_px: int) -> View:
    if not len(xyxy_px):
        return View.EMPTY
    is_close = np.median(xyxy_px[:, 3] - xyxy_px[:, 1]) > _CLOSE_UP_HEIGHT * picture_height_px
    return View.CLOSE_UP if is_close else View.PLAY
