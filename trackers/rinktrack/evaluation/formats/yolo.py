"""YOLO labels: a text file for each picture, with rows of class, centre and size as shares."""

import math
import re
from pathlib import Path

import polars as pl

from rinktrack.core.errors import InputError
from rinktrack.core.files import read_text
from rinktrack.core.picture_size import upright_size
from rinktrack.core.pictures import pictures_among
from rinktrack.evaluation.labels import BOXES, LABELLED_FRAMES, Labels, make_labels

_MAX_YAML_BYTES = 2**20


def read_yolo(folder: Path, images: Path | None = None) -> Labels:
    """Read a data set's folder, or its folder of labels. A picture with no label file is empty.

    Frames go by the natural order of the pictures, unless all are named like frame_00000012.
    """
    folder = folder.absolute()
    names = _class_names(folder)
    boxes, frames = [], []
    files = _pair_files(folder, images)
    for frame, (picture, text_file) in zip(_frame_numbers(files), files, strict=True):
        width, height = upright_size(picture)
        frames.append((frame, str(picture), width, height))
        lines = read_text(text_file).splitlines() if text_file.exists() else []
        for number, line in enumerate(lines, 1):
            if line.strip():
                class_id, (x1, y1, x2, y2), score = _parse(line, f"{text_file}, line {number}")
                box = x1 * width, y1 * height, x2 * width, y2 * height
                boxes.append((frame, None, *box, score, names.get(class_id, str(class_id))))
    return make_labels(
        pl.DataFrame(boxes, BOXES, orient="row"),
        pl.DataFrame(frames, LABELLED_FRAMES, orient="row"),
    )


def write_yolo(labels: Labels, folder: Path) -> None:
    """Write labels/ and data.yaml. The pictures belong in images/, under the same names."""
    import yaml

    pictures, boxes = labels.pictures(folder), labels.counted()
    names = boxes["role"].unique().sort().to_list()
    x1, x2 = ((pl.col(name) / pl.col("width_px")).clip(0, 1) for name in ("x1_px", "x2_px"))
    y1, y2 = ((pl.col(name) / pl.col("height_px")).clip(0, 1) for name in ("y1_px", "y2_px"))
    shares = (share.round(6) for share in ((x1 + x2) / 2, (y1 + y2) / 2, x2 - x1, y2 - y1))
    lines = (
        boxes.with_columns(class_index=pl.col("role").rank("dense") - 1)
        .join(pictures, "frame", maintain_order="left")
        .filter(x2 > x1, y2 > y1)
        .select("frame", line=pl.concat_str("class_index", *shares, separator=" ") + "\n")
    )
    text_of = dict(lines.group_by("frame").agg(pl.col("line").str.join()).rows())
    (folder / "labels").mkdir(parents=True, exist_ok=True)
    for frame, name in pictures.select("frame", "name").rows():
        (folder / "labels" / name).with_suffix(".txt").write_text(text_of.get(frame, ""))
    description = {"train": "images", "val": "images", "names": dict(enumerate(names))}
    (folder / "data.yaml").write_text(yaml.safe_dump(description), encoding="utf-8")


def _pair_files(folder: Path, images: Path | None) -> list[tuple[Path, Path]]:
    """Return each picture with the place of its label file."""
    if images is None and (pictures := pictures_among(folder.rglob("*"))):
        texts = [_swap_folder(picture, "images", "labels") for picture in pictures]
        texts = texts if any(text.parent.exists() for text in texts) else pictures
    else:
        images = (images or _swap_folder(folder, "labels", "images")).absolute()
        pictures = pictures_among(images.rglob("*"))
        texts = [folder / picture.relative_to(images) for picture in pictures]
    texts = [text.with_suffix(".txt") for text in texts]
    if not any(text.exists() for text in texts):
        raise InputError(
            f"{folder}: found no pictures with YOLO labels; each NAME.txt belongs beside its "
            "picture, or in labels/ beside images/"
        )
    return list(zip(pictures, texts, strict=True))


def _frame_numbers(files: list[tuple[Path, Path]]) -> list[int]:
    stated = [re.fullmatch(r"frame_(\d{8})", picture.stem) for picture, _ in files]
    numbers = [int(found.group(1)) for found in stated if found]
    return numbers if len(set(numbers)) == len(files) else list(range(1, len(files) + 1))


def _swap_folder(path: Path, old: str, new: str) -> Path:
    """Rename the innermost folder whose name starts with `old`."""
    for folder in (path, *path.parents):
        if folder.name.startswith(old) and folder.is_dir():
            return folder.with_name(new) / path.relative_to(folder)
    return path


def _class_names(folder: Path) -> dict[int, str]:
    import yaml

    for place in (folder, *folder.parents[:2]):
        if (path := place / "data.yaml").exists():
            text = read_text(path, _MAX_YAML_BYTES)
            try:
                # The base loader leaves every value text: no code, no merges, and `no` is a name.
                names = yaml.load(text, yaml.BaseLoader)["names"]
                pairs = names.items() if isinstance(names, dict) else enumerate(names)
                return {int(class_id): name.strip() for class_id, name in pairs}
            except (
                yaml.YAMLError,
                AttributeError,
                KeyError,
                RecursionError,
                TypeError,
                ValueError,
            ):
                raise InputError(f"{path}: not YAML with a `names` entry") from None
        for path in (place / "classes.txt", place / "obj.names", place / "labels/classes.txt"):
            if path.exists():
                return dict(enumerate(map(str.strip, read_text(path).splitlines())))
    return {}


def _parse(line: str, place: str) -> tuple[int, tuple[float, ...], float | None]:
    """Return the class, the box as shares of the picture, and the score if there is one."""
    try:
        class_id, *values = map(float, line.split())
    except ValueError:
        class_id, values = 0, []
    if (
        len(values) < 4
        or not all(abs(value) <= 2 for value in values)
        or not math.isfinite(class_id)
    ):
        raise InputError(f"{place}: expected `class x y width height` as shares from 0 to 1")
    if len(values) >= 6:  # an outline, as segmentation tools export
        xs, ys = values[:-1:2], values[1::2]
        return int(class_id), (min(xs), min(ys), max(xs), max(ys)), None
    x, y, width, height, *score = values
    box = x - width / 2, y - height / 2, x + width / 2, y + height / 2
    return int(class_id), box, score[0] if score else None
