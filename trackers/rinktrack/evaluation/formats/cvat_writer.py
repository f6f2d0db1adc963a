"""Writing CVAT's XML for video, version 1.1."""

from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

import numpy as np
import polars as pl

from rinktrack.core.files import atomic_path
from rinktrack.core.tables import BOX_COLUMNS, TRACKS
from rinktrack.evaluation.formats.cvat import CORNERS
from rinktrack.evaluation.labels import Labels

_NOT_ATTRIBUTES = {*TRACKS, "occluded", "ignored", "line", "class_id", "visibility"} - {
    "team",
    "jersey",
    "player_id",
}


def write_cvat(labels: Labels, path: Path) -> None:
    """Write every box as a key frame, and flag a track as outside wherever it pauses."""
    boxes = labels.counted().with_columns(pl.col("frame") - 1)
    if boxes["track_id"].has_nulls():
        boxes = boxes.with_columns(track_id=pl.int_range(1, pl.len() + 1))
    first_id = 1 if boxes["track_id"].ge(1).all() else pl.col("track_id").min()
    boxes = boxes.with_columns(pl.col("track_id") - first_id).sort("track_id", "frame")
    attributes = [c.name for c in boxes if c.name not in _NOT_ATTRIBUTES and c.is_not_null().any()]
    frames = labels.frames["frame"].sort().to_numpy() - 1
    step = int(np.gcd.reduce(np.diff(frames))) or 1
    grid = range(frames[0], frames[-1] + 1, step) if len(frames) else range(1)

    root = Element("annotations")
    _add(root, version="1.1")
    _describe_task(SubElement(SubElement(root, "meta"), "task"), labels, boxes, attributes, grid)
    for (track_id,), rows in boxes.group_by("track_id", maintain_order=True):
        track = SubElement(root, "track", id=str(track_id), label=rows["role"].mode().sort()[0])
        shown = set(rows["frame"])
        for row in rows.iter_rows(named=True):
            _add_box(track, row, row["frame"], attributes)
            if (following := row["frame"] + step) in grid and following not in shown:
                _add_box(track, row, following, attributes)
    indent(root)
    with atomic_path(path) as draft:
        ElementTree(root).write(draft, encoding="utf-8", xml_declaration=True)


def _describe_task(
    task: Element, labels: Labels, boxes: pl.DataFrame, attributes: list[str], grid: range
) -> None:
    _add(task, size=len(grid), mode="interpolation", start_frame=grid[0], stop_frame=grid[-1])
    _add(task, frame_filter=f"step={grid.step}" if grid.step > 1 else "")
    known = SubElement(task, "labels")
    for role in boxes["role"].unique().sort():
        label = SubElement(known, "label")
        _add(label, name=role)
        specifications = SubElement(label, "attributes")
        for name in attributes:
            specification = SubElement(specifications, "attribute")
            _add(
                specification,
                name=name,
                mutable=True,
                input_type="text",
                default_value="",
                values="",
            )
    for width, height in labels.frames.select("width_px", "height_px").drop_nulls().head(1).rows():
        _add(SubElement(task, "original_size"), width=width, height=height)


def _add_box(track: Element, row: dict, frame: int, attributes: list[str]) -> None:
    flags = {"outside": frame != row["frame"], "occluded": row.get("occluded"), "keyframe": True}
    box = SubElement(track, "box", frame=str(frame))
    box.attrib |= {name: str(int(bool(flag))) for name, flag in flags.items()}
    box.attrib |= {
        theirs: f"{row[ours]:.2f}" for ours, theirs in zip(BOX_COLUMNS, CORNERS, strict=True)
    }
    for name in attributes:
        SubElement(box, "attribute", name=name).text = "" if row[name] is None else str(row[name])


def _add(parent: Element, **children: object) -> None:
    for tag, text in children.items():
        SubElement(parent, tag).text = str(text)
