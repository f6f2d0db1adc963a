"""Scoring a detector on held-out pictures while it trains."""

from collections.abc import Sequence

import polars as pl
import torch

from rinktrack.core.tables import BOX_COLUMNS
from rinktrack.cv.detection.decoding import decode_cells
from rinktrack.evaluation.average_precision import average_precision
from rinktrack.training.passes import cells_of
from rinktrack.training.pictures import Clip


def validate(network: torch.nn.Module, clips: Sequence[Clip]) -> dict[str, float]:
    """Return AP, AP50 and AP75 over all people."""
    truth, found = [], []
    for frame, picture in enumerate(still() for clip in clips for still in clip):
        detections = decode_cells(cells_of(network, picture.image), min_score=0.1)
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
