"""A folder of YOLO-labelled broadcast frames, as the rink and the puck networks use it."""

import zlib
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from rinktrack.core.arrays import Floats, Image
from rinktrack.core.settings import Settings, Share
from rinktrack.core.tables import BOX_COLUMNS
from rinktrack.cv.architecture import Architecture
from rinktrack.cv.images import read_image, resize
from rinktrack.evaluation.formats.yolo import read_yolo


class StillSet(Settings):
    labels: str = "."  # a YOLO folder, from the data folder
    people: tuple[str, ...] = ("skater", "goalie", "official")  # names of classes
    pucks: tuple[str, ...] = ("puck",)
    circles: tuple[str, ...] = ("circle",)
    held_out_share: Share = 0.1  # of the groups: names up to their last underscore


@dataclass(frozen=True, eq=False)
class LabelledStill:
    """Boxes are (N, 4), in pixels of `size`."""

    path: Path
    size: tuple[int, int]
    people_px: Floats
    pucks_px: Floats
    circles_px: Floats

    def image(self) -> Image:
        return resize(read_image(self.path), self.size)


def read_stills(
    source: StillSet, root: Path, architecture: Architecture
) -> tuple[list[LabelledStill], list[LabelledStill]]:
    """Return the stills to train on and those held out, at the network's input size."""
    labels = read_yolo(root / source.labels)
    by_frame = labels.boxes.partition_by("frame", as_dict=True)
    parts: tuple[list[LabelledStill], list[LabelledStill]] = [], []
    for frame, picture, width, height in labels.frames.iter_rows():
        path, size = Path(picture), architecture.input_size(width / height)
        rows = by_frame.get((frame,), labels.boxes.clear())
        kinds = (
            rows.filter(pl.col("role").is_in(classes)).select(BOX_COLUMNS).to_numpy()
            * ([size[0] / width, size[1] / height] * 2)
            for classes in (source.people, source.pucks, source.circles)
        )
        group = path.stem.rpartition("_")[0] or path.stem
        is_held_out = zlib.crc32(group.encode()) % 100 < 100 * source.held_out_share
        parts[is_held_out].append(LabelledStill(path, size, *kinds))
    return parts
