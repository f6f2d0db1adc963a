"""Training pictures from YOLO and COCO labels."""

from dataclasses import dataclass
from fnmatch import fnmatch
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from rinktrack.core import boxes
from rinktrack.core.errors import InputError, warn
from rinktrack.core.people import ROLES, UNKNOWN, role_named
from rinktrack.core.tables import BOX_COLUMNS
from rinktrack.cv.architecture import Architecture
from rinktrack.cv.images import read_image, resize
from rinktrack.evaluation.formats.coco import read_coco
from rinktrack.evaluation.formats.yolo import read_yolo
from rinktrack.evaluation.labels import Labels
from rinktrack.training.detector.recipe import LabelledSet
from rinktrack.training.pictures import Clip, People, Picture

_LOOSE_BOX_WEIGHT = 0.25
_VALIDATION_FOLDERS, _TEST_FOLDERS = {"val", "valid", "validation"}, {"test"}


@dataclass(frozen=True)
class SplitClips:
    """A set's pictures by the folders that they lie in. Those under test/ are never loaded."""

    train: list[Clip]
    validation: list[Clip]


def load_labelled_set(source: LabelledSet, root: Path, architecture: Architecture) -> SplitClips:
    labels = _read(source.labels, source, root)
    table = _weigh(_assign_roles(labels.boxes, source, root / source.labels), source, root)
    by_frame = table.partition_by("frame", as_dict=True)
    clips = SplitClips([], [])
    for frame, picture, width, height in labels.frames.iter_rows():
        path = Path(picture)
        if not path.exists():
            raise InputError(f"{path}: labelled but missing; set `images` in the recipe")
        size = architecture.input_size(source.aspect or width / height)
        rows = by_frame.get((frame,), table.clear())
        if source.skip_empty_pictures and rows.is_empty():
            continue
        xyxy_px = rows.select(BOX_COLUMNS).to_numpy() * np.tile(np.divide(size, (width, height)), 2)
        role = rows["role"].to_numpy()
        if any(fnmatch(path.name, pattern) for pattern in source.roles_unknown_in):
            role = np.full_like(role, UNKNOWN)
        people = People(
            boxes.clip(xyxy_px, size), role, np.arange(len(rows)), rows["weight"].to_numpy()
        )
        clip = (partial(_load, path, size, people[boxes.sizes(people.xyxy_px).min(axis=1) >= 1]),)
        folders = {
            part.lower() for part in path.absolute().parent.parts[len(root.absolute().parts) :]
        }
        if folders & _VALIDATION_FOLDERS:
            clips.validation.append(clip)
        elif not folders & _TEST_FOLDERS:
            clips.train.append(clip)
    return clips


def _load(path: Path, size: tuple[int, int], people: People) -> Picture:
    return Picture(resize(read_image(path), size), people)


def _read(name: str, source: LabelledSet, root: Path) -> Labels:
    path, images = root / name, root / source.images if source.images else None
    return read_yolo(path, images) if path.is_dir() else read_coco(path, images)


def _assign_roles(table: pl.DataFrame, source: LabelledSet, path: Path) -> pl.DataFrame:
    """Keep the boxes of people, with `role` as an index."""
    classes = table["role"].unique().sort().to_list()
    by_name = {name: role for name in classes if (role := role_named(name))}
    roles = source.roles or by_name
    if not roles.keys() & classes:
        raise InputError(
            f"{path}: none of its classes ({', '.join(classes)}) is a known role; "
            "say which are people in the recipe's `roles` table"
        )
    if not source.roles and (others := [name for name in classes if name not in roles]):
        warn(f"{path}: these classes count as background: {', '.join(others)}")
    indices = {name: ROLES.index(r) if r in ROLES else UNKNOWN for name, r in roles.items()}
    people = table.filter(pl.col("role").is_in(list(roles)))
    return people.with_columns(pl.col("role").replace_strict(indices, return_dtype=pl.Int64))


def _weigh(table: pl.DataFrame, source: LabelledSet, root: Path) -> pl.DataFrame:
    weight = pl.lit(1.0)
    if source.loose_labels:
        key = pl.struct("frame", pl.col(BOX_COLUMNS).round())
        loose = _read(source.loose_labels, source, root).boxes.select(key).to_series()
        weight = pl.when(key.is_in(loose.implode())).then(_LOOSE_BOX_WEIGHT).otherwise(weight)
    if "ignored" in table.columns:
        weight = pl.when("ignored").then(0.0).otherwise(weight)
    return table.with_columns(weight=weight)
