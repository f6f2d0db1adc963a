"""Scoring a detector on held-out pictures while it trains."""

from collections.abc import Sequence

import polars as pl
import torch

from rinktrack.core.arrays import Image
from rinktrack.core.detections import Detections
from rinktrack.core.tables import BOX_COLUMNS
from rinktrack.cv.detection.decoding import decode_cells
from rinktrack.cv.detection.faster_rcnn.detector import FasterRcnnDetector
from rinktrack.cv.detection.faster_rcnn.network import FasterRcnn
from rinktrack.evaluation.average_precision import average_precision
from rinktrack.training.passes import cells_of
from rinktrack.training.pictures import Clip

_MIN_SCORE = 0.1


def validate(network: torch.nn.Module, clips: Sequence[Clip]) -> dict[str, float]:
    """Return AP, AP50 and AP75 over all people."""
    truth, found = [], []
    for frame, picture in enumerate(still() for clip in clips for still in clip):
        detections = _detect(network, picture.image)
        shared = {"frame": pl.lit(frame), "role": pl.lit(None, pl.String)}
        people = pl.DataFrame(picture.people.xyxy_px, BOX_COLUMNS, orient="row")
        truth.append(
            people.with_columns(score=1.0, ignored=picture.people.box_weight == 0, **shared)
        )
        guesses = pl.DataFrame(detections.xyxy_px, BOX_COLUMNS, orient="row")
        found.append(guesses.with_columns(score=detections.score, **shared))
    return (
        average_precision(pl.concat(truth), pl.concat(found))
        .drop("role", "boxes")
        .row(0, named=True)
    )


def _detect(network: torch.nn.Module, image: Image) -> Detections:
    if isinstance(network, FasterRcnn):
        return FasterRcnnDetector(network, (image.shape[1], len(image)), _MIN_SCORE)([image])[0]
    return decode_cells(cells_of(network, image), _MIN_SCORE)
