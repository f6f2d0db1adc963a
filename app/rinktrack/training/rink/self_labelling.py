"""Cameras for real frames, fitted to a first network's lines and checked on labelled circles."""

from collections.abc import Sequence

import numpy as np
from torch import nn

from rinktrack.core import boxes
from rinktrack.core.rink import rink_named
from rinktrack.cv.mapping.key_frames import USUAL_RINKS, fit_usual_rinks
from rinktrack.cv.mapping.line_finder import line_points
from rinktrack.cv.mapping.pose import project, projection, view_to_pixels
from rinktrack.cv.mapping.quality import MIN_FREE_QUALITY
from rinktrack.training.passes import cells_of
from rinktrack.training.rink.pictures import PosedPicture
from rinktrack.training.stills import LabelledStill

_MIN_CIRCLE_IOU = 0.7


def self_labelled(stills: Sequence[LabelledStill], teacher: nn.Module) -> list[PosedPicture]:
    pictures = []
    for still in stills:
        if not len(still.circles_px):
            continue
        image, aspect = still.image(), still.size[0] / still.size[1]
        fits = fit_usual_rinks(line_points(cells_of(teacher, image), aspect), aspect)
        name, (pose, quality) = max(zip(USUAL_RINKS, fits, strict=True), key=lambda fit: fit[1][1])
        picture = PosedPicture(image, rink_named(name), pose)
        if quality >= MIN_FREE_QUALITY and circle_overlap(picture, still) >= _MIN_CIRCLE_IOU:
            pictures.append(picture)
    return pictures


def circle_overlap(picture: PosedPicture, still: LabelledStill) -> float:
    """Return the IoU of the fitted circles with their labelled boxes, weighted by area."""
    matrix, fitted_px = view_to_pixels(still.size) @ projection(picture.pose), []
    for mark in picture.rink.markings():
        if mark.kind.endswith("circle"):
            outline_px = project(matrix, np.insert(mark.points_m, 2, 0, axis=1))
            inside_px = outline_px[
                ((outline_px > -8) & (outline_px < np.add(still.size, 8))).all(axis=1)
            ]
            if len(inside_px):
                fitted_px.append([*inside_px.min(axis=0), *inside_px.max(axis=0)])
    overlap = boxes.iou_matrix(
        still.circles_px, boxes.clip(np.reshape(fitted_px, (-1, 4)), still.size)
    )
    return float(
        np.average(overlap.max(axis=1, initial=0), weights=boxes.areas(still.circles_px) + 1)
    )
