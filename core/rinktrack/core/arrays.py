"""Names for the kinds of array that are passed around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Image = NDArray[Any]  # (height, width, 3) uint8, blue first as in OpenCV; or (height, width) grey


def group_rows(keys: Ints) -> list[Ints]:
    """Return the rows that hold each distinct key, in order of key."""
    order = np.argsort(keys, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(keys[order])) + 1) if len(keys) else []


def expand_ranges(first: Ints, end: Ints) -> tuple[Ints, Ints]:
    """List every i together with every j from first[i] up to but not including end[i]."""
    count = np.maximum(end - first, 0)
    owner = np.repeat(np.arange(len(count)), count)
    return owner, np.arange(len(owner)) + np.repeat(first + count - np.cumsum(count), count)
