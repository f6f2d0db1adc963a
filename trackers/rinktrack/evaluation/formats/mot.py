"""MOTChallenge text: frame, id, left, top, width, height, and up to four more numbers."""

import re
from pathlib import Path

import numpy as np
import polars as pl

from rinktrack.core.errors import InputError
from rinktrack.core.files import atomic_path
from rinktrack.core.number_files import NumberRows, read_number_rows
from rinktrack.core.sequences import MAX_FRAME
from rinktrack.core.tables import BOX_COLUMNS, CORNER_AND_SIZE

_LAYOUT = "frame, id, left, top, width, height"


def read_mot(path: Path) -> pl.DataFrame:
    """Return `line`, `frame`, `track_id`, the box columns, `score`, `class_id` and `visibility`.

    The last three are columns 7 to 9, whatever the file means by them, and null where absent.
    """
    rows = read_number_rows(path, required=6, columns=9, layout=_LAYOUT)
    _check_header(rows)
    frame, track_id, left, top, width, height, score, class_id, visibility = rows.values.T
    is_frame = (frame == np.round(frame)) & (frame >= 0) & (frame <= MAX_FRAME)
    rows.refuse(~is_frame, f"the frame must be a whole number from 0 to {MAX_FRAME:,}")
    is_id = (track_id == np.round(track_id)) & (np.abs(track_id) < 2**53)
    rows.refuse(~is_id, "the id must be a whole number of at most 15 digits")
    return pl.DataFrame(
        {"line": rows.line, "frame": frame.astype(int), "track_id": track_id.astype(int)}
        | dict(zip(BOX_COLUMNS, (left, top, left + width, top + height), strict=True))
        | {"score": score, "class_id": class_id, "visibility": visibility}
    ).with_columns(pl.col("score", "class_id", "visibility").fill_nan(None))


def write_mot(boxes: pl.DataFrame, path: Path) -> None:
    """Write tracks or detections as results. A box with no score gets 1."""
    table = boxes.select(
        "frame",
        pl.col("track_id").fill_null(-1),
        *CORNER_AND_SIZE,
        pl.col("score").fill_null(1.0),
        **dict.fromkeys("xyz", -1),
    )
    with atomic_path(path) as draft:
        table.sort("frame", "track_id").write_csv(draft, include_header=False, float_precision=3)


def _check_header(rows: NumberRows) -> None:
    """Columns go by position, so a header that shows another order must not pass unseen."""
    names = [name.strip(" \"'#<>").lower() for name in re.split(r"[,;\t]", rows.header)]
    names = names if len(names) > 1 else rows.header.lower().split()
    frame_at, width_at = (
        [at for at, name in enumerate(names) if re.search(pattern, name)]
        for pattern in (r"^frame", r"width|^(bb_?)?w$")
    )
    has_corners = {"x2", "xmax", "xbr", "right", "x2_px"} & set(names)
    if (
        len(names) >= 6
        and frame_at
        and (frame_at[0] or has_corners or width_at[:1] not in ([], [4]))
    ):
        raise InputError(f"{rows.path}: its header shows other columns than {_LAYOUT}")
