"""Boxes on frames: what every label format is read into and written from."""

from dataclasses import dataclass

import polars as pl

from rinktrack.core.tables import BOX_COLUMNS, conform

BOXES = pl.Schema(
    {"frame": pl.Int64, "track_id": pl.Int64}
    | dict.fromkeys((*BOX_COLUMNS, "score"), pl.Float64)
    | {"role": pl.String}  # the class, under the name that the file gives it
)
LABELLED_FRAMES = pl.Schema(
    {"frame": pl.Int64, "picture": pl.String, "width_px": pl.Int64, "height_px": pl.Int64}
)


@dataclass(frozen=True, eq=False)
class Labels:
    boxes: pl.DataFrame  # the columns of BOXES, then any others, such as team and jersey
    frames: pl.DataFrame  # LABELLED_FRAMES: those that somebody looked at, even if empty


def make_labels(boxes: pl.DataFrame, frames: pl.DataFrame | None = None) -> Labels:
    """Fill in absent columns with nulls. Without `frames`, those with a box count as labelled."""
    boxes = conform(boxes, {**BOXES} | {n: t for n, t in boxes.schema.items() if n not in BOXES})
    if frames is None:
        frames = boxes.select(pl.col("frame").unique().sort())
    return Labels(boxes, conform(frames, LABELLED_FRAMES))
