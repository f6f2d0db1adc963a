"""The heaviest one-to-one matching on every frame, with the official code's choice in a tie."""

from itertools import pairwise

import numpy as np

from rinktrack.core.arrays import Bools, Floats, Ints
from rinktrack.core.matching import TIE, match, settle_clear_cases
from rinktrack.evaluation.metrics.overlaps import Overlaps


def best_pairs(overlaps: Overlaps, pairs: Ints, weight: Floats) -> Ints:
    """Choose among `pairs`, which have positive weights. Return the chosen ones, in order."""
    row, column = overlaps.true_row[pairs], overlaps.result_row[pairs]
    frame = overlaps.truth.frame[row]
    chosen, undecided = settle_clear_cases(row, column, weight)
    starts = np.flatnonzero(np.diff(frame[undecided], prepend=-1))
    for start, end in pairwise([*starts, len(undecided)]):
        rivals = undecided[start:end]
        if has_ties(weight[rivals].tolist()):
            rivals = np.arange(*frame.searchsorted(frame[rivals[0]] + np.arange(2)))
        chosen[rivals] = solve_frame(overlaps, pairs[rivals], weight[rivals])
    return pairs[chosen]


def has_ties(weights: list[float]) -> bool:
    return any(b - a < TIE for a, b in pairwise(sorted(weights)))


def solve_frame(overlaps: Overlaps, pairs: Ints, weight: Floats) -> Bools:
    """Mark the best of some pairs on one frame. If they tie, pass all the pairs of the frame."""
    row, column = overlaps.true_row[pairs], overlaps.result_row[pairs]
    if has_ties(weight.tolist()):
        # Only the same solver on the same matrix breaks a tie alike. It is slow to import.
        from scipy.optimize import linear_sum_assignment

        frame = int(overlaps.truth.frame[row[0]])
        firsts, shape = zip(
            overlaps.truth.rows_on(frame), overlaps.result.rows_on(frame), strict=True
        )
        row, column = row - firsts[0], column - firsts[1]
        rows, columns = linear_sum_assignment(_costs(shape, row, column, weight))
    else:
        row, column = np.sort(row).searchsorted(row), np.sort(column).searchsorted(column)
        shape = int(row.max()) + 1, int(column.max()) + 1
        rows, columns = match(_costs(shape, row, column, weight), max_cost=0)
    column_of = np.full(shape[0], -1)
    column_of[rows] = columns
    return column_of[row] == column


def _costs(shape: tuple[int, ...], row: Ints, column: Ints, weight: Floats) -> Floats:
    gains = np.zeros(shape)
    gains[row, column] = weight
    return -gains
