"""Every pair of a true and a reported box that overlap, found once for all metrics."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from rinktrack.core import boxes
from rinktrack.core.arrays import Bools, Floats, Ints, expand_ranges
from rinktrack.core.tables import BOX_COLUMNS

MIN_IOU = 0.5
EPSILON = float(np.finfo(float).eps)  # the official code's allowance at its thresholds
_ROWS_AT_ONCE = 4096  # keeps the candidate pairs in the processor's cache
_X_STEPS = 2**20


@dataclass(frozen=True, eq=False)
class Side:
    """The boxes of the truth or of a result, in order of frame."""

    frame: Ints
    track_id: Ints

    @cached_property
    def track(self) -> Ints:
        """The ids renumbered from 0."""
        return pl.Series(self.track_id).rank("dense").to_numpy().astype(int) - 1

    @cached_property
    def track_lengths(self) -> Ints:
        return np.bincount(self.track)

    def __len__(self) -> int:
        return len(self.frame)

    def rows_on(self, frame: int) -> tuple[int, int]:
        """Return the first row of a frame, and how many it has."""
        first, end = self.frame.searchsorted((frame, frame + 1)).tolist()
        return first, end - first


@dataclass(frozen=True, eq=False)
class Overlaps:
    """Pairs are in order of their true row, and so of frame."""

    truth: Side
    result: Side
    true_row: Ints
    result_row: Ints
    iou: Floats

    @cached_property
    def close(self) -> Ints:
        """The pairs that overlap enough to be a match."""
        return np.flatnonzero(self.iou >= MIN_IOU - EPSILON)

    @cached_property
    def couples(self) -> tuple[Ints, Ints, Ints]:
        """Each pair's couple of tracks as an index, then each couple's true and reported track."""
        count = max(len(self.result.track_lengths), 1)
        key = self.truth.track[self.true_row] * count + self.result.track[self.result_row]
        keys = pl.Series(key).unique().sort().to_numpy()
        return keys.searchsorted(key), keys // count, keys % count

    def only_close(self) -> Self:
        pairs = self.true_row[self.close], self.result_row[self.close], self.iou[self.close]
        return type(self)(self.truth, self.result, *pairs)

    def keeping(self, true_rows: Bools, result_rows: Bools) -> Self:
        if true_rows.all() and result_rows.all():
            return self
        pairs = np.flatnonzero(true_rows[self.true_row] & result_rows[self.result_row])
        return type(self)(
            Side(self.truth.frame[true_rows], self.truth.track_id[true_rows]),
            Side(self.result.frame[result_rows], self.result.track_id[result_rows]),
            (np.cumsum(true_rows) - 1)[self.true_row[pairs]],
            (np.cumsum(result_rows) - 1)[self.result_row[pairs]],
            self.iou[pairs],
        )


def find_overlaps(truth: pl.DataFrame, result: pl.DataFrame) -> Overlaps:
    """Take two tables in order of frame, with `frame`, `track_id` and the box columns."""
    sides = [Side(t["frame"].to_numpy(), t["track_id"].to_numpy()) for t in (truth, result)]
    true_px, result_px = (t.select(BOX_COLUMNS).to_numpy(order="fortran") for t in (truth, result))

    # Sort the reported boxes by frame and left edge. A true box can then only touch those from
    # the first that reaches its left edge to the last that starts before its right edge.
    left = _x_keys(sides[1].frame, result_px[:, 0])
    order = np.argsort(left)
    reach = np.maximum.accumulate(_x_keys(sides[1].frame, result_px[:, 2])[order])
    first = reach.searchsorted(_x_keys(sides[0].frame, true_px[:, 0]))
    end = left[order].searchsorted(_x_keys(sides[0].frame, true_px[:, 2]), "right")
    true_edges, result_edges = true_px.T, result_px.T.take(order, axis=1)
    parts = []
    for start in range(0, len(truth) + 1, _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        true_row, place = expand_ranges(first[rows], end[rows])
        true_row += start
        iou = boxes.iou(true_edges.take(true_row, axis=1).T, result_edges.take(place, axis=1).T)
        touch = np.flatnonzero(iou > 0)
        parts.append((true_row[touch], order[place[touch]], iou[touch]))
    true_row, result_row, iou = map(np.concatenate, zip(*parts, strict=True))
    return Overlaps(sides[0], sides[1], true_row, result_row, iou)


def _x_keys(frame: Ints, x_px: Floats) -> Ints:
    """Whole numbers that sort by frame and then by x. Rounding only adds candidates."""
    return frame * _X_STEPS + (x_px + _X_STEPS / 2).clip(0, _X_STEPS - 1).astype(int)
