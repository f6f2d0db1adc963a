"""`detect`: boxes for every frame, with no tracking."""

from itertools import batched
from pathlib import Path

import numpy as np
import polars as pl

from rinktrack.core import tables
from rinktrack.core.detections import Detections
from rinktrack.core.people import ROLES
from rinktrack.core.threads import map_ahead
from rinktrack.cv.video import Frame, open_source
from rinktrack.learning.devices import choose_device
from rinktrack.pipeline.detectors import open_detector
from rinktrack.pipeline.plugins import Maker
from rinktrack.pipeline.progress import OnProgress, counted


def detect(
    source: str | Path,
    *,
    detector: str | Path | Maker = "default",
    device: str = "auto",
    on_progress: OnProgress | None = None,
) -> pl.DataFrame:
    """Return `frame`, the box columns, `score` and `role`, including doubtful boxes."""
    opened = open_source(source, fps=1)  # any rate will do, since no times are given
    model = open_detector(str(detector) if isinstance(detector, Path) else detector, opened, device)
    to_source = np.divide(opened.size, model.input_size)

    def look_at(frames: tuple[Frame, ...]) -> list[Detections]:
        found = model([frame.image(model.input_size) for frame in frames])
        return [Detections(d.xyxy_px, d.score, role_odds=d.role_odds) for d in found]

    frames = counted(
        opened.frames(1, choose_device(device)), "Detecting", opened.frame_count, on_progress
    )
    batches, workers = batched(frames, model.batch_size), model.workers
    by_frame = [
        found for batch in map_ahead(look_at, batches, workers, workers + 2) for found in batch
    ]
    found = Detections.concatenate(by_frame).scaled(*to_source)
    role = None if found.role_odds is None else pl.Series(ROLES).gather(found.role_odds.argmax(1))
    table = pl.DataFrame(found.xyxy_px, tables.BOX_COLUMNS, orient="row").with_columns(
        frame=np.repeat(np.arange(len(by_frame)) + 1, [len(found) for found in by_frame]),
        score=found.score,
        role=role,
    )
    return tables.conform(table, tables.DETECTIONS)
