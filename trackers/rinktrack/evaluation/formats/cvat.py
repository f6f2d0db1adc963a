"""CVAT's XML, version 1.1, for video and for images. Its frames and track ids count from 0."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, ParseError

import polars as pl

from rinktrack.core.errors import InputError, warn
from rinktrack.core.files import read_bytes
from rinktrack.core.sequences import MAX_FRAME
from rinktrack.core.tables import BOX_COLUMNS
from rinktrack.evaluation.formats.safe_xml import MAX_XML_BYTES, parse_xml
from rinktrack.evaluation.labels import BOXES, Labels, make_labels

CORNERS = ("xtl", "ytl", "xbr", "ybr")
_MAX_BOXES = 5_000_000
_OUR_NAMES = {*BOXES, "occluded", "ignored", "class_id", "line"}
Row = dict[str, Any]


class _Key(NamedTuple):
    frame: int
    outside: bool
    row: Row


def read_cvat(path: Path) -> Labels:
    """Read boxes, interpolating between key frames. Attributes become columns."""
    data = read_bytes(path, MAX_XML_BYTES)
    try:
        root = parse_xml(data)
        if root.tag != "annotations":
            raise InputError("its root is not <annotations>")
        return _parse(root, path)
    except KeyError as error:
        raise InputError(f"{path}: a track or a box lacks its {error}") from error
    except (ParseError, LookupError, OverflowError, ValueError, pl.exceptions.PolarsError) as error:
        raise InputError(f"{path}: cannot be read as CVAT XML: {error}") from error


def _parse(root: Element, path: Path) -> Labels:
    if len(root.findall("meta/project/tasks/task")) > 1:
        raise InputError("it holds several tasks; export one at a time")
    if others := {e.tag for e in root.findall("track/*") + root.findall("image/*")} - {"box"}:
        warn(f"{path}: only boxes are read, not {', '.join(sorted(others))}")
    if any(float(box.get("rotation", 0)) for box in root.iter("box")):
        raise InputError("it has rotated boxes; straighten them")
    if images := root.findall("image"):
        rows = [_row(box, int(image.attrib["id"])) for image in images for box in image.iter("box")]
        frames = pl.DataFrame(
            {
                "frame": int(image.attrib["id"]) + 1,
                "picture": str(path.parent / "images" / image.attrib["name"]),
                "width_px": int(image.attrib["width"]),
                "height_px": int(image.attrib["height"]),
            }
            for image in images
        )
        return make_labels(_table(rows), frames)

    stated = [int(box.attrib["frame"]) for box in root.iter("box")]
    grid = _frame_grid(root, stated)
    # CVAT writes frames of the video. Some tools count within the task instead.
    in_task = not all(frame in grid for frame in stated)
    if in_task and not all(0 <= frame < len(grid) for frame in stated):
        raise InputError("its boxes do not lie on the frames that start_frame and step give")
    tracks = [(track, _key_frames(track, grid, in_task)) for track in root.iter("track")]
    spans = (pair for _, keys in tracks for pair in pairwise(keys))
    if sum(b.frame - a.frame for a, b in spans if not a.outside) > _MAX_BOXES * grid.step:
        raise InputError(f"it gives more than {_MAX_BOXES:,} boxes, the limit")
    rows = [row for track, keys in tracks for row in _track_rows(track, keys, grid.step)]
    frames = pl.select(frame=pl.int_range(grid.start + 1, grid.stop + 1, grid.step))
    width, height = (root.findtext(f"meta//original_size/{side}") for side in ("width", "height"))
    return make_labels(_table(rows), frames).sized(int(width or 0), int(height or 0))


def _frame_grid(root: Element, stated: list[int]) -> range:
    """Return the frames of the video that the task shows."""
    step = re.search(r"step\s*=\s*(\d+)", root.findtext("meta//frame_filter") or "")
    stride = int(step.group(1)) if step else 1
    start = int(root.findtext("meta//start_frame") or 0)
    if size := int(root.findtext("meta//size") or 0):
        stop = start + (size - 1) * stride
    else:
        stop = int(root.findtext("meta//stop_frame") or max(stated, default=0))
    if start < 0 or stop >= MAX_FRAME:
        raise InputError(f"its frames must be from 0 to {MAX_FRAME:,}")
    return range(start, stop + 1, stride)


def _key_frames(track: Element, grid: range, in_task: bool) -> list[_Key]:
    keys = []
    for box in track.iter("box"):
        frame = grid[int(box.attrib["frame"])] if in_task else int(box.attrib["frame"])
        keys.append(_Key(frame, box.get("outside") == "1", _row(box, frame)))
    keys.sort(key=lambda key: key.frame)
    # As in CVAT, a track that never goes outside stays where it is until the task ends.
    return keys + [_Key(grid.stop, True, key.row) for key in keys[-1:]]


def _track_rows(track: Element, keys: list[_Key], step: int) -> Iterator[Row]:
    shared = {"track_id": int(track.attrib["id"]) + 1, "role": track.attrib["label"]}
    attributes: Row = {}
    for (start, outside, row), (end, _, next_row) in pairwise(keys):
        attributes |= row
        for frame in () if outside else range(start, end, step):
            share = (frame - start) / (end - start)
            box_px = {
                name: row[name] + share * (next_row[name] - row[name]) for name in BOX_COLUMNS
            }
            yield attributes | shared | box_px | {"frame": frame + 1}


def _row(box: Element, frame: int) -> Row:
    row: Row = {
        "frame": frame + 1,
        "role": box.get("label"),
        "occluded": box.get("occluded") == "1",
    }
    row |= {
        ours: float(box.attrib[theirs]) for ours, theirs in zip(BOX_COLUMNS, CORNERS, strict=True)
    }
    if not all(math.isfinite(row[name]) for name in BOX_COLUMNS):
        raise InputError(f"a box on frame {frame} is not finite")
    for attribute in box.iter("attribute"):
        name, text = attribute.attrib["name"].strip().lower(), (attribute.text or "").strip()
        is_unset = text in ("", "__undefined__", "unknown")
        row[f"cvat_{name}" if name in _OUR_NAMES else name] = None if is_unset else text
    return row


def _table(rows: list[Row]) -> pl.DataFrame:
    table = pl.DataFrame(rows, infer_schema_length=None) if rows else pl.DataFrame(schema=BOXES)
    whole_numbers = [
        column.name
        for column in table.select(pl.col(pl.String)).drop("role", strict=False)
        if column.str.contains(r"^-?\d{1,15}$").all()
    ]
    return table.cast(dict.fromkeys(whole_numbers, pl.Int64)).sort("frame", maintain_order=True)
