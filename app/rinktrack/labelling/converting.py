"""`convert`: labels from one format to another, with their pictures if the format has some."""

import shutil
from pathlib import Path

import polars as pl

from rinktrack.core.errors import InputError, warn
from rinktrack.evaluation import Labels, read_labels, write_labels


def convert(
    source: str | Path,
    output: str | Path,
    *,
    video: str | Path | None = None,
    size: tuple[int, int] | None = None,
    every: int = 1,
    shift_frames: int | None = None,
    overwrite: bool = False,
) -> Labels:
    """Convert between MOT text, CVAT, COCO, YOLO and our tables, by the output's suffix.

    For COCO and YOLO, the pictures are written to images/ too, from `video` or from the source's
    own. `every` keeps each nth labelled frame.
    """
    output = Path(output)
    if output.is_dir() and any(output.iterdir()):
        raise InputError(f"{output}: is not empty; choose a new folder")
    if output.is_file() and not overwrite:
        raise InputError(f"{output}: exists; pass --overwrite or choose another name")
    if every < 1:
        raise InputError(f"--every must be 1 or more; got {every}")
    labels = _renumber(read_labels(source), every, shift_frames, source).sized(
        *size or (None, None)
    )
    images = {"": output / "images", ".json": output.parent / "images"}.get(output.suffix.lower())
    if video is not None:
        from rinktrack.labelling.stills import save_stills, size_of

        labels = labels.sized(*size_of(video))
        if images is not None:
            save_stills(video, _new_pictures(labels, images))
    elif images is not None:
        _copy_pictures(labels, images)
    if output.suffix.lower() in ("", ".xml") and (
        left_out := len(labels.boxes) - len(labels.counted())
    ):
        warn(f"{output}: this format cannot flag boxes as ignored, so {left_out} are left out")
    write_labels(labels, output)
    return labels


def _renumber(labels: Labels, every: int, shift_frames: int | None, source: str | Path) -> Labels:
    frames = labels.frames.sort("frame").gather_every(every)
    boxes = labels.boxes.filter(pl.col("frame").is_in(frames["frame"].implode()))
    shifted = pl.col("frame") + (shift_frames or 0)
    labels = Labels(boxes.with_columns(shifted), frames.with_columns(shifted))
    if (labels.frames["frame"] < 1).any():
        raise InputError(f"{source}: has frames below 1; pass --shift 1 if it counts from 0")
    return labels


def _new_pictures(labels: Labels, folder: Path) -> dict[int, Path]:
    paths = {
        frame: folder / name
        for frame, name in labels.pictures(folder).select("frame", "name").rows()
    }
    if taken := next((path for path in paths.values() if path.exists()), None):
        raise InputError(f"{taken}: exists; write each converted set to a folder of its own")
    folder.mkdir(parents=True, exist_ok=True)
    return paths


def _copy_pictures(labels: Labels, folder: Path) -> None:
    originals = dict(labels.frames.select("frame", "picture").drop_nulls().rows())
    present = {frame: path for frame, name in originals.items() if (path := Path(name)).exists()}
    if any(path.parent.resolve() != folder.resolve() for path in present.values()):
        for frame, copy in _new_pictures(labels, folder).items():
            if frame in present:
                shutil.copyfile(present[frame], copy)
