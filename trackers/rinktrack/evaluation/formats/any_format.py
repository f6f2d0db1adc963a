"""Reading and writing labels in whichever format a path stands for."""

import json
from pathlib import Path

import numpy as np
import polars as pl

from rinktrack.core.errors import InputError
from rinktrack.core.files import read_text
from rinktrack.core.people import ROLES, role_named
from rinktrack.core.sequences import MAX_FRAME, read_sequence_info
from rinktrack.core.table_reader import read_table, top_names
from rinktrack.core.tables import (
    BOX_COLUMNS,
    TRACKS,
    conform,
    write_table,
)
from rinktrack.evaluation.formats.coco import read_coco, write_coco
from rinktrack.evaluation.formats.cvat import read_cvat
from rinktrack.evaluation.formats.cvat_writer import write_cvat
from rinktrack.evaluation.formats.mot import read_mot, write_mot
from rinktrack.evaluation.formats.yolo import read_yolo, write_yolo
from rinktrack.evaluation.labels import Labels, make_labels

MAX_BOXES_PER_FRAME = 5000


def read_labels(path: str | Path, *, is_truth: bool | None = None) -> Labels:
    """Read a run, a sequence, MOT text, CVAT XML, COCO JSON, a YOLO folder or a table.

    `is_truth` says whether column 7 of MOT text is the truth's flag or a result's score; by
    default the values decide.
    """
    labels = _read_any(Path(path), is_truth)
    frames = pl.concat([labels.frames["frame"], labels.boxes["frame"]])
    if frames.has_nulls() or not frames.is_between(0, MAX_FRAME).all():
        raise InputError(f"{path}: frames must be from 0 to {MAX_FRAME:,}")
    counts = np.bincount(labels.boxes["frame"].to_numpy(), minlength=1)
    if counts.max() > MAX_BOXES_PER_FRAME:
        raise InputError(
            f"{path}: frame {counts.argmax()} has over {MAX_BOXES_PER_FRAME:,} boxes, the limit"
        )
    return labels


def _read_any(path: Path, is_truth: bool | None) -> Labels:
    if (path / "run.json").exists():
        return _read_run(path)
    if path.is_dir():
        if not (
            files := [file for name in ("gt/gt.txt", "gt.txt") if (file := path / name).exists()]
        ):
            return read_yolo(path)
        info = read_sequence_info(path)
        return read_mot(files[0], is_truth=True).sized(info.width_px, info.height_px)
    match path.suffix.lower():
        case ".xml":
            return read_cvat(path)
        case ".json":
            return read_coco(path)
        case ".parquet":
            return _read_table(path)
        case ".csv" | ".tsv" | ".xlsx" if top_names(path).intersection(BOX_COLUMNS):
            return _read_table(path)
    return read_mot(path, is_truth)


def write_labels(labels: Labels, path: str | Path) -> None:
    """Write .txt (MOT), .xml (CVAT), .json (COCO), .parquet, .csv, or with no suffix, YOLO."""
    path = Path(path)
    match path.suffix.lower():
        case ".txt":
            write_mot(labels.boxes, path)
        case ".xml":
            write_cvat(labels, path)
        case ".json":
            write_coco(labels, path)
        case ".parquet" | ".csv":
            write_table(_as_tracks_table(labels.boxes), path)
        case "":
            write_yolo(labels, path)
        case _:
            raise InputError(
                f"{path}: end the name in .txt, .xml, .json, .parquet, .csv or nothing"
            )


def _read_table(path: Path) -> Labels:
    table = read_table(path, TRACKS, required=("frame", *BOX_COLUMNS))
    if "role" in table.columns:
        ours = {name: name.lower() for name in table["role"].unique() if str(name).lower() in ROLES}
        table = table.with_columns(pl.col("role").replace(ours))
    return make_labels(table)


def _read_run(folder: Path) -> Labels:
    text = read_text(folder / "run.json")
    try:
        size = [int(json.loads(text)["source"][side]) for side in ("width_px", "height_px")]
    except (KeyError, RecursionError, TypeError, ValueError) as error:
        raise InputError(f"{folder / 'run.json'}: is damaged; track the video again") from error
    frames = read_table(folder / "frames.parquet", {"frame": pl.Int64()})
    return make_labels(_read_table(folder / "tracks.parquet").boxes, frames).sized(*size)


def _as_tracks_table(boxes: pl.DataFrame) -> pl.DataFrame:
    """Our columns first, with classes such as `ref` under our names, then the file's own."""
    roles = {name: role_named(name) or name for name in boxes["role"].drop_nulls().unique()}
    boxes = boxes.drop("line", strict=False).with_columns(pl.col("role").replace(roles))
    return conform(boxes, {**TRACKS, **boxes.schema}).sort("frame", "track_id")
