"""COCO detection labels: one JSON file of images, categories and annotations."""

import json
from pathlib import Path
from typing import Any

import polars as pl

from rinktrack.core.errors import InputError
from rinktrack.core.files import atomic_path, read_bytes
from rinktrack.core.tables import CORNER_AND_SIZE
from rinktrack.evaluation.labels import BOXES, LABELLED_FRAMES, Labels, make_labels

_MALFORMED = (
    *(AttributeError, OverflowError, RecursionError, TypeError, ValueError),
    pl.exceptions.PolarsError,
)


def read_coco(path: Path, images: Path | None = None) -> Labels:
    """Read a COCO file. Its pictures lie in `images`, or else near the file.

    An image's frame is its `frame_id` if it has one, and otherwise its place in order of id.
    """
    data = read_bytes(path)
    try:
        return _parse(json.loads(data), path, images)
    except KeyError as error:
        raise InputError(f"{path}: not a whole COCO file; {error} is missing") from error
    except _MALFORMED as error:
        raise InputError(f"{path}: not a COCO file: {str(error).splitlines()[0]}") from error


def write_coco(labels: Labels, path: Path) -> None:
    """Write the images in order of frame. Ignored boxes become crowds."""
    boxes = labels.boxes.with_columns(pl.col("role").fill_null("person"))
    names = boxes["role"].unique().sort().to_list()
    *_, width, height = CORNER_AND_SIZE
    notes = boxes.select(
        "track_id",
        "score",
        id=pl.int_range(1, pl.len() + 1),
        image_id="frame",
        category_id=pl.col("role").rank("dense"),
        bbox=pl.concat_list(edge.round(3) for edge in CORNER_AND_SIZE),
        area=(width * height).round(3),
        iscrowd=pl.col("ignored").cast(pl.Int8) if "ignored" in boxes.columns else 0,
    )
    images = labels.pictures(path).select(
        id="frame", frame_id="frame", file_name="name", width="width_px", height="height_px"
    )
    document = {
        "info": {},
        "images": images.to_dicts(),
        "categories": [{"id": index, "name": name} for index, name in enumerate(names, 1)],
        "annotations": [
            {k: v for k, v in note.items() if v is not None} for note in notes.to_dicts()
        ],
    }
    with atomic_path(path) as draft:
        draft.write_text(json.dumps(document), encoding="utf-8")


def _parse(document: dict[str, Any], path: Path, images: Path | None) -> Labels:
    entries = sorted(document["images"], key=lambda image: image["id"])
    if images is None:
        places = (path.parent, path.parent / "images", path.parent.parent / "images")
        holders = (p for p in places if entries and (p / entries[0]["file_name"]).exists())
        images = next(holders, path.parent)
    numbers = [image.get("frame_id") for image in entries]
    if None in numbers or len(set(numbers)) < len(numbers):
        numbers = list(range(1, len(entries) + 1))
    frame_of = {image["id"]: frame for image, frame in zip(entries, numbers, strict=True)}
    frames = [
        (frame_of[image["id"]], str(images / image["file_name"]), image["width"], image["height"])
        for image in entries
    ]
    names = {category["id"]: category["name"] for category in document["categories"]}
    boxes = []
    for note in document["annotations"]:
        x, y, width, height = map(float, note["bbox"])
        track_id = note.get("track_id", note.get("attributes", {}).get("track_id"))
        box = x, y, x + width, y + height
        ignored = bool(note.get("iscrowd"))
        role = names[note["category_id"]]
        boxes.append((frame_of[note["image_id"]], track_id, *box, note.get("score"), role, ignored))
    return make_labels(
        pl.DataFrame(boxes, {**BOXES, "ignored": pl.Boolean}, orient="row"),
        pl.DataFrame(frames, LABELLED_FRAMES, orient="row"),
    )
