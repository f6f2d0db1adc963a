"""MOTChallenge text: frame, id, left, top, width, height, and up to four more numbers."""

import re
from pathlib import Path

import numpy as np
import polars as pl

from rinktrack.core.errors import InputError
from rinktrack.core.files import atomic_path
from rinktrack.core.number_files import NumberRows, read_number_rows
from rinktrack.core.sequences import MAX_FRAME
from rinktrack.core.tables import BOX_COLUMNS, CORNER_AND_SIZE, conform
from rinktrack.evaluation.labels import Labels, make_labels

_LAYOUT = "frame, id, left, top, width, height"
_NAMES = (
    "frame frameid framenumber",
    "id trackid objectid",
    "left x x1 xmin xtl",
    "top y y1 ymin ytl",
    "width w",
    "height h",
    "conf score class x2 xmax xbr right cx xc xcenter centerx",  # none of these is in the six
)
_PLACE_OF_NAME = {name: place for place, names in enumerate(_NAMES) for name in names.split()}


def read_mot(path: Path, is_truth: bool | None = None) -> Labels:
    """Read a result, with `score`, or the truth, with `ignored`, `class_id` and `visibility`.

    Unless told, a file is the truth if column 7 is all flags and there are classes or zeros.
    """
    rows = read_number_rows(path, required=6, columns=9, layout=_LAYOUT)
    _check_header(rows)
    frame, track_id, left, top, width, height, score, class_id, visibility = rows.values.T
    is_frame = (frame == np.round(frame)) & (frame >= 0) & (frame <= MAX_FRAME)
    rows.refuse(~is_frame, f"the frame must be a whole number from 0 to {MAX_FRAME:,}")
    is_id = (track_id == np.round(track_id)) & (np.abs(track_id) < 2**53)
    rows.refuse(~is_id, "the id must be a whole number of at most 15 digits")
    table = pl.DataFrame(
        {"frame": frame.astype(int), "track_id": track_id.astype(int), "line": rows.line}
        | dict(zip(BOX_COLUMNS, (left, top, left + width, top + height), strict=True))
    )
    if (track_id == -1).all():
        table = table.drop("track_id")
    if is_truth is None:
        is_truth = bool(np.isin(score, (0, 1)).all() and ((class_id >= 1) | (score == 0)).any())
    if is_truth:
        extras = {"ignored": score == 0, "class_id": class_id, "visibility": visibility}
    else:
        extras = {"score": score}
    return make_labels(table.hstack(pl.DataFrame(extras, nan_to_null=True)))


def write_mot(boxes: pl.DataFrame, path: Path) -> None:
    """Write a result, or if no box has a score, the truth. A missing score becomes 1."""
    tail = {"score": pl.col("score").fill_null(1.0)} | dict.fromkeys("xyz", pl.lit(-1))
    if boxes["score"].is_null().all():
        given = conform(boxes, dict.fromkeys(("ignored", "class_id", "visibility"), pl.Float64()))
        boxes = boxes.with_columns(given)
        tail = {
            "flag": 1 - pl.col("ignored").fill_null(0).cast(pl.Int64),
            "class_id": pl.col("class_id").fill_null(1).cast(pl.Int64),
            "visibility": pl.col("visibility").fill_null(1),
        }
    table = boxes.select("frame", pl.col("track_id").fill_null(-1), *CORNER_AND_SIZE, **tail)
    with atomic_path(path) as draft:
        table.sort("frame", "track_id").write_csv(draft, include_header=False, float_precision=3)


def _check_header(rows: NumberRows) -> None:
    """Columns go by position, so a header that shows another order must not pass unseen."""
    names = re.split(r"[,;\t]", rows.header.lstrip("# "))
    names = names if len(names) > 1 else names[0].split()
    names = [re.sub(r"[^a-z0-9]|b?box|bb|px", "", name.lower()) for name in names]
    places = [_PLACE_OF_NAME.get(name) for name in names[:6]]
    if len(names) >= 6 and any(place not in (None, at) for at, place in enumerate(places)):
        raise InputError(f"{rows.path}: its header shows other columns than {_LAYOUT}")
