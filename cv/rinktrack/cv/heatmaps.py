"""Reading points off a network's heat maps."""

import numpy as np

from rinktrack.core.arrays import Floats, Ints

_AROUND = np.indices((3, 3)).reshape(2, -1) - 1


def chances(logits: Floats) -> Floats:
    return 1 / (1 + np.exp(-np.maximum(logits, -30)))


def centroids(logits: Floats, row: Ints, column: Ints, channel: Ints) -> Floats:
    """Return the (N, 2) centres of heat around cells of (rows, columns, maps) logits.

    They are shares of the picture's width and height, and much finer than a cell.
    """
    height, width, _ = logits.shape
    rows = (row[:, None] + _AROUND[0]).clip(0, height - 1)
    columns = (column[:, None] + _AROUND[1]).clip(0, width - 1)
    heat = chances(logits[rows, columns, channel[:, None]]) ** 2
    heat /= heat.sum(axis=1, keepdims=True)
    centre = np.column_stack([(heat * columns).sum(axis=1), (heat * rows).sum(axis=1)])
    return (centre + 0.5) / (width, height)
