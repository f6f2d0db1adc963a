"""Our matching as a motmetrics accumulator, for notebooks that are built on that package."""

from typing import Any

import numpy as np

from rinktrack.evaluation.scores import SequenceScores


def to_motmetrics(sequence: SequenceScores) -> Any:
    """Return a `motmetrics.MOTAccumulator` with the same matches, and 1 − IoU as the distance."""
    from motmetrics import MOTAccumulator

    overlaps, truth, result = sequence.overlaps, sequence.overlaps.truth, sequence.overlaps.result
    is_match = np.zeros(len(overlaps.iou), bool)
    is_match[sequence.matched] = True
    accumulator = MOTAccumulator()
    for frame in np.union1d(truth.frame, result.frame).tolist():
        (first_row, rows), (first_column, columns) = truth.rows_on(frame), result.rows_on(frame)
        true_ids = truth.track_id[first_row : first_row + rows]
        result_ids = result.track_id[first_column : first_column + columns]
        pairs = np.arange(*overlaps.true_row.searchsorted((first_row, first_row + rows)))
        row, column = (
            overlaps.true_row[pairs] - first_row,
            overlaps.result_row[pairs] - first_column,
        )
        distance, ours = 1 - overlaps.iou[pairs], is_match[pairs]
        # Shown only our matches, it cannot choose others.
        distances = np.full((rows, columns), np.nan)
        distances[row[ours], column[ours]] = distance[ours]
        accumulator.update(true_ids, result_ids, distances, frame)
        # Its identity measures need the other close pairs, which it has no public way to add.
        for other in np.flatnonzero(~ours):
            accumulator._append_to_indices(frame, accumulator._indices["Event"][-1] + 1)
            ids = true_ids[row[other]], result_ids[column[other]]
            accumulator._append_to_events("RAW", *ids, distance[other])
    return accumulator
