"""Detections, camera motion and rink points that come from files rather than from the pictures."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import polars as pl

from rinktrack.core.arrays import Floats, group_rows
from rinktrack.core.camera_motion import zoom_of
from rinktrack.core.detections import Detections
from rinktrack.core.errors import InputError, warn
from rinktrack.core.number_files import read_number_rows
from rinktrack.core.people import ROLES, role_named
from rinktrack.core.tables import BOX_COLUMNS
from rinktrack.cv.mapping.point_pairs import PickedView, read_point_pairs
from rinktrack.cv.video import Source
from rinktrack.evaluation.formats.any_format import read_labels

CAMERA_MOTION_FILE = "camera_motion.txt"


@dataclass(frozen=True)
class Given:
    """What is None or empty is measured instead. The dictionaries go by frame number."""

    detections: dict[int, Detections] | None = None
    camera_motion: dict[int, Floats] | None = None
    views: list[PickedView] = field(default_factory=list)


def read_given(
    source: Source,
    detections: str | Path | None,
    camera_motion: str | Path | None,
    rink_points: str | Path | None = None,
) -> Given:
    """`detections` is a file or "public". A sequence folder's camera motion is found unasked."""
    if detections == "public":
        detections = source.path / "det" / "det.txt"
        if not detections.is_file():
            raise InputError(f"{source.path}: `public` needs a sequence folder with det/det.txt")
    if camera_motion is None and (source.path / CAMERA_MOTION_FILE).is_file():
        camera_motion = source.path / CAMERA_MOTION_FILE
    return Given(
        None if detections is None else _read_detections(Path(detections)),
        None if camera_motion is None else _read_camera_motion(Path(camera_motion)),
        [] if rink_points is None else read_point_pairs(Path(rink_points)),
    )


def _read_detections(path: Path) -> dict[int, Detections]:
    table = read_labels(path, is_truth=False).boxes
    if (table["frame"] < 1).any():
        raise InputError(f"{path}: has frame 0, but frames count from 1; add 1 to each")
    role_odds = None
    if table["role"].is_not_null().any():
        named = {name: role_named(name) for name in table["role"].drop_nulls().unique()}
        role = table["role"].replace_strict(named, default=None, return_dtype=pl.String)
        role_odds = (role.to_numpy()[:, None] == np.array(ROLES)).astype(float)
        if "puck" in (name.lower() for name in named):
            is_person = table["role"].str.to_lowercase().ne_missing("puck")
            table, role_odds = table.filter(is_person), role_odds[is_person.to_numpy()]
    score = _as_chances(table["score"])
    found = Detections(table.select(BOX_COLUMNS).to_numpy(order="c"), score, role_odds=role_odds)
    sound = found.is_sound()
    if not sound.all():
        warn(f"{path}: dropped {(~sound).sum()} boxes with no area or with NaN")
    found, frame = found[sound], table["frame"].to_numpy()[sound]
    return {int(frame[rows[0]]): found[rows] for rows in group_rows(frame)}


def _as_chances(score: pl.Series) -> Floats:
    """Scores on another scale, such as the margins of older detectors, go by their rank."""
    if (score.fill_null(-1) == -1).all():
        return np.ones(len(score))
    if not score.drop_nans().is_between(0, 1).all():
        score = 0.3 + 0.7 * score.rank("max") / len(score)
    return score.fill_null(1.0).to_numpy()


def _read_camera_motion(path: Path) -> dict[int, Floats]:
    rows = read_number_rows(path, 7, 7, "frame, then a 2×3 affine transform row by row")
    frame, motion = rows.values[:, 0], rows.values[:, 1:].reshape(-1, 2, 3)
    rows.refuse(~(frame >= 1) | (frame % 1 != 0), "the frame must be a whole number from 1")
    rows.refuse(np.abs(zoom_of(motion) - 1.25) > 0.75, "zooms by more than 2 times in one frame")
    return dict(zip(frame.astype(int).tolist(), motion, strict=True))
