"""A mapping from points that the user picked, for cameras that cannot be fitted."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import polars as pl

from rinktrack.core.arrays import Floats, Ints
from rinktrack.core.camera_motion import accumulated
from rinktrack.core.errors import InputError
from rinktrack.core.table_reader import read_table
from rinktrack.cv.mapping.mapping import Mapping, transform

_COLUMNS = ("u_px", "v_px", "x_m", "y_m")
_MAX_MISS_M = 2.0


@dataclass(frozen=True, eq=False)
class PickedView:
    frame: int | None  # None for a camera that never moves
    image_to_rink: Floats
    quality: float


def read_point_pairs(path: Path) -> list[PickedView]:
    """Read `u_px`, `v_px`, `x_m` and `y_m`: four or more rows, for each `frame` if there is one."""
    table = read_table(
        path, dict.fromkeys(_COLUMNS, pl.Float64()) | {"frame": pl.Int64()}, _COLUMNS
    )
    if "frame" not in table.columns or table["frame"].is_null().all():
        return [_fit(None, table, str(path))]
    if table["frame"].has_nulls():
        raise InputError(f"{path}: give a frame in every row or in none")
    groups = table.sort("frame").group_by("frame", maintain_order=True)
    return [_fit(rows["frame"][0], rows, f"{path}, frame {frame}") for (frame,), rows in groups]


def map_by_points(views: list[PickedView], frame: Ints, motion: Floats) -> Mapping:
    """Map one scene. Camera motion carries the picked frames in it to the others."""
    mapping = Mapping.unknown(len(frame))
    if views[0].frame is None:
        mapping.image_to_rink[:], mapping.quality[:] = views[0].image_to_rink, views[0].quality
        return mapping
    picked = {v.frame - frame[0]: v for v in views if v.frame and frame[0] <= v.frame <= frame[-1]}
    if not picked:
        return mapping
    from_first = accumulated(motion)
    nearness = 1 / (np.abs(np.arange(len(frame))[:, None] - list(picked)) + 1e-6) ** 2
    nearness /= nearness.sum(axis=1, keepdims=True)
    mapping.image_to_rink[:] = mapping.quality[:] = 0
    to_first = np.linalg.inv(from_first)
    for (row, view), share in zip(picked.items(), nearness.T, strict=True):
        carried = view.image_to_rink @ from_first[row] @ to_first
        mapping.image_to_rink[:] += share[:, None, None] * carried / _size_of(carried)
        mapping.quality[:] += share * view.quality
    return mapping


def _size_of(homographies: Floats) -> Floats:
    return np.abs(np.linalg.det(homographies))[:, None, None] ** (1 / 3)


def _fit(frame: int | None, rows: pl.DataFrame, place: str) -> PickedView:
    pixels, metres = np.hsplit(rows.select(_COLUMNS).to_numpy(order="c"), 2)
    if len(rows) < 4 or not np.isfinite([pixels, metres]).all():
        raise InputError(f"{place}: needs four or more points")
    if (np.abs(metres) > (40, 20)).any():
        raise InputError(f"{place}: some points are off any rink; give metres from centre ice")
    homography = np.asarray(cv2.findHomography(pixels.copy(), metres.copy())[0], float)
    if homography.shape != (3, 3) or not (_is_spread(pixels) and _is_spread(metres)):
        raise InputError(f"{place}: too many of the points lie on one line")
    depth = pixels @ homography[2, :2] + homography[2, 2]
    homography *= np.sign(depth[0])  # so that depth is positive on the ice
    miss_m = np.linalg.norm(transform(homography, pixels) - metres, axis=1)
    if miss_m.max() > _MAX_MISS_M or len(set(np.sign(depth))) > 1:
        raise InputError(f"{place}: the points fit no one view; look for a typo or a swapped pair")
    if np.linalg.det(homography) > 0:
        raise InputError(f"{place}: the points are mirrored; +x is right and +y is away from you")
    return PickedView(frame, homography, float(np.exp(-miss_m.mean())))


def _is_spread(points: Floats) -> bool:
    """Whether the points still span an area when any one of them is left out."""
    rests = (np.delete(points, row, axis=0) for row in range(min(len(points), 50)))
    spreads = np.array(
        [np.linalg.svd(rest - rest.mean(axis=0), compute_uv=False) for rest in rests]
    )
    return bool((spreads[:, 1] > 0.01 * spreads[:, 0]).all())
