"""Training pictures from one set of labels, in any format."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import partial
from pathlib import Path

import polars as pl

from rinktrack.core.errors import InputError
from rinktrack.core.people import UNKNOWN
from rinktrack.core.tables import BOX_COLUMNS
from rinktrack.cv.images import read_image, resize
from rinktrack.evaluation.formats.coco import read_coco
from rinktrack.evaluation.formats.yolo import read_yolo
from rinktrack.evaluation.labels import Labels
from rinktrack.training.labelled_videos import (
    assign_roles,
    find_labelled_videos,
    read_labelled_video,
)
from rinktrack.training.people.recipe import LabelledSet
from rinktrack.training.people.video_clips import video_clips
from rinktrack.training.pictures import Clip, People, Picture, people_from_rows

_LOOSE_BOX_WEIGHT = 0.25
_VALIDATION_FOLDERS, _TEST_FOLDERS = {"val", "valid", "validation"}, {"test"}
SizeFor = Callable[[float], tuple[int, int]]


@dataclass(frozen=True)
class SplitClips:
    """A set's pictures by the folders that they lie in. Those under test/ are never loaded."""

    train: list[Clip]
    validation: list[Clip]


def load_labelled_set(source: LabelledSet, root: Path, size_for: SizeFor) -> SplitClips:
    clips, depth = SplitClips([], []), len(root.absolute().parts)
    for path, clip in _clips(source, root, size_for):
        folders = {part.lower() for part in path.absolute().parent.parts[depth:]}
        if folders & _VALIDATION_FOLDERS:
            clips.validation.append(clip)
        elif not folders & _TEST_FOLDERS:
            clips.train.append(clip)
    return clips


def _clips(source: LabelledSet, root: Path, size_for: SizeFor) -> Iterator[tuple[Path, Clip]]:
    videos = find_labelled_videos(root / source.labels)
    if not videos:
        yield from _lone_pictures(source, root, size_for)
    if source.images and len(videos) > 1:
        raise InputError(f"{root / source.labels}: --video goes with the labels of one video only")
    for path in videos:
        pictures = root / source.images if source.images else None
        video = read_labelled_video(path, pictures, source.roles)
        yield from ((path, clip) for clip in video_clips(video, source.every_s, size_for))


def _lone_pictures(
    source: LabelledSet, root: Path, size_for: SizeFor
) -> Iterator[tuple[Path, Clip]]:
    labels = _read(source.labels, source, root)
    table = _weigh(assign_roles(labels.boxes, source.roles, root / source.labels), source, root)
    by_frame = table.partition_by("frame", as_dict=True)
    for frame, picture, width, height in labels.frames.iter_rows():
        path, rows = Path(picture), by_frame.get((frame,), table.clear())
        if not path.exists():
            raise InputError(f"{path}: labelled but missing; set `images` in the recipe")
        if source.skip_empty_pictures and rows.is_empty():
            continue
        if any(fnmatch(path.name, pattern) for pattern in source.roles_unknown_in):
            rows = rows.with_columns(role=pl.lit(UNKNOWN, pl.Int64))
        size = size_for(source.aspect or width / height)
        yield path, (partial(_load, path, size, people_from_rows(rows, (width, height), size)),)


def _load(path: Path, size: tuple[int, int], people: People) -> Picture:
    return Picture(resize(read_image(path), size), people)


def _read(name: str, source: LabelledSet, root: Path) -> Labels:
    path, images = root / name, root / source.images if source.images else None
    return read_yolo(path, images) if path.is_dir() else read_coco(path, images)


def _weigh(table: pl.DataFrame, source: LabelledSet, root: Path) -> pl.DataFrame:
    if not source.loose_labels:
        return table
    key = pl.struct("frame", pl.col(BOX_COLUMNS).round())
    loose = _read(source.loose_labels, source, root).boxes.select(key).to_series()
    weight = pl.when(key.is_in(loose.implode())).then(_LOOSE_BOX_WEIGHT).otherwise(1.0)
    return table.with_columns(weight=weight)
