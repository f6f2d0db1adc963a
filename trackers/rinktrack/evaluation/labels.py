"""Boxes on frames: what every label format is read into and written from."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import polars as pl

from rinktrack.core.errors import InputError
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

    def sized(self, width_px: int | None, height_px: int | None) -> Self:
        """Give this size to the frames that have none."""
        if not (width_px and height_px):
            return self
        sizes = pl.col("width_px").fill_null(width_px), pl.col("height_px").fill_null(height_px)
        return replace(self, frames=self.frames.with_columns(sizes))

    def counted(self) -> pl.DataFrame:
        """Return the boxes that are not flagged as ignored, each with the name of a class."""
        boxes = self.boxes.with_columns(pl.col("role").fill_null("person"))
        return boxes.filter(~pl.col("ignored")) if "ignored" in boxes.columns else boxes

    def pictures(self, destination: Path) -> pl.DataFrame:
        """Return `frames` with a file `name` for each, for the formats that go by picture."""
        if self.frames["width_px"].has_nulls():
            raise InputError(f"{destination}: needs the picture's size; pass --video or --size")
        own = pl.col("picture").str.extract(r"([^/\\]*)$")
        stem = own.str.replace(r"\.[^.]*$", "")
        numbered = pl.format("frame_{}.jpg", pl.col("frame").cast(pl.String).str.zfill(8))
        name = (
            pl.when(stem.is_unique().all() & own.is_not_null().all()).then(own).otherwise(numbered)
        )
        return self.frames.with_columns(name=name).sort("frame")


def make_labels(boxes: pl.DataFrame, frames: pl.DataFrame | None = None) -> Labels:
    """Fill in absent columns with nulls. Without `frames`, those with a box count as labelled."""
    boxes = conform(boxes, {**BOXES} | {n: t for n, t in boxes.schema.items() if n not in BOXES})
    if frames is None:
        frames = boxes.select(pl.col("frame").unique().sort())
    return Labels(boxes, conform(frames, LABELLED_FRAMES))
