"""Tracks from MOT or CVAT labels, with their video and the role of each class."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from rinktrack.core.errors import InputError, warn
from rinktrack.core.people import ROLES, UNKNOWN, role_named
from rinktrack.core.sequences import find_sequences, is_sequence
from rinktrack.cv.video import Source, open_source
from rinktrack.cv.video.sources import source_of_labels
from rinktrack.evaluation.formats.any_format import read_labels

_SPLIT_FOLDERS = ("train", "val", "valid", "validation")


@dataclass(frozen=True, eq=False)
class LabelledVideo:
    path: Path
    boxes: pl.DataFrame  # people only, with `role` as an index into ROLES or UNKNOWN
    source: Source | None  # a sequence without pictures has one too


def find_labelled_videos(path: Path) -> list[Path]:
    """Return the sequence folders and CVAT or MOT files that `path` is or holds."""
    if not path.is_dir():
        return [path] if path.suffix.lower() in (".xml", ".txt") else []
    if is_sequence(path) or (path / "gt.txt").exists():
        return [path]
    in_splits = (found for name in _SPLIT_FOLDERS for found in find_labelled_videos(path / name))
    return [*find_sequences(path), *sorted(path.glob("*.xml")), *in_splits]


def read_labelled_video(path: Path, video: Path | None, roles: Mapping[str, str]) -> LabelledVideo:
    """Without `video`, take a sequence's own pictures, or the video named like the labels."""
    boxes = read_labels(path, is_truth=True).boxes
    if "class_id" in boxes.columns and roles:
        number = pl.col("class_id").cast(pl.Int64).cast(pl.String)
        boxes = boxes.with_columns(pl.col("role").fill_null(number))
    boxes = assign_roles(boxes.with_columns(pl.col("role").fill_null("person")), roles, path)
    video = video or source_of_labels(path)
    return LabelledVideo(path, boxes, open_source(video) if video else None)


def assign_roles(table: pl.DataFrame, stated: Mapping[str, str], path: Path) -> pl.DataFrame:
    """Keep the boxes of people, with `role` as an index. Unless stated, classes go by name."""
    classes = table["role"].unique().sort().to_list()
    roles = dict(stated) or {name: role for name in classes if (role := role_named(name))}
    if not roles.keys() & classes:
        raise InputError(
            f"{path}: none of its classes ({', '.join(classes)}) is a known role; "
            "say which are people with --classes, or in the recipe's `roles` table"
        )
    if not stated and (others := [name for name in classes if name not in roles]):
        warn(f"{path}: these classes count as background: {', '.join(others)}")
    indices = {name: ROLES.index(r) if r in ROLES else UNKNOWN for name, r in roles.items()}
    people = table.filter(pl.col("role").is_in(list(roles)))
    return people.with_columns(pl.col("role").replace_strict(indices, return_dtype=pl.Int64))
