"""One probability model: a logistic prior with XGBoost's trees on top, as plain arrays.

Evaluating the trees here spares the import of XGBoost, and its overhead on each of the twenty
calls that one snapshot takes.
"""

from dataclasses import dataclass

import numpy as np

from rinktrack.analytics.value.table import Table
from rinktrack.core.arrays import Floats, Ints
from rinktrack.core.compiled import compiled

DEPTH = 4


@dataclass(frozen=True, eq=False)
class Scorer:
    features: list[str]
    # (4, F): the weight, centre, lowest and highest value of each feature. Beyond what it was
    # fitted on the prior stays level, and a missing value counts as the centre.
    prior: Floats
    # Each tree is complete, with its nodes in level order.
    splits: Ints  # (T, 15): twice the feature's index, and one more if NaN goes right
    thresholds: Floats  # (T, 15)
    leaves: Floats  # (T, 16), in log odds; the first tree holds the intercept

    def __post_init__(self) -> None:
        count, trees = len(self.features), len(self.leaves)
        shapes = (self.prior.shape, self.splits.shape, self.thresholds.shape, self.leaves.shape)
        nodes = (trees, 2**DEPTH - 1)
        # Compiled code checks no index, so a damaged file must stop here.
        if shapes != ((4, count), nodes, nodes, (trees, 2**DEPTH)) or not (
            self.splits.dtype == np.uint8 and (self.splits < 2 * count).all()
        ):
            raise ValueError(f"the arrays of a model do not fit each other: {shapes}")

    def predict(self, rows: Floats, columns: Ints | None = None) -> Floats:
        """Takes float32 rows; `columns` says where the features are, if not all in order."""
        rows = np.ascontiguousarray(rows, np.float32)
        columns = np.arange(rows.shape[1]) if columns is None else columns
        if len(columns) != len(self.features):
            raise ValueError(f"need {len(self.features)} features; got {len(columns)}")
        return _probabilities(rows, columns, self.prior, self.splits, self.thresholds, self.leaves)

    def on(self, table: Table) -> Floats:
        """Return (N, K) probabilities, with 0 for options that do not exist."""
        chances = np.zeros(table.exists.shape)
        if table.exists.any():
            chances[table.exists] = self.predict(table.rows, table.columns(self.features))
        return chances


@compiled
def _probabilities(
    rows: Floats, columns: Ints, prior: Floats, splits: Ints, thresholds: Floats, leaves: Floats
) -> Floats:
    chances, values = np.empty(len(rows)), np.empty(2 * len(columns), np.float32)
    for row in range(len(rows)):
        log_odds = 0.0
        for column in range(len(columns)):
            value = rows[row, columns[column]]
            if np.isnan(value):
                values[2 * column], values[2 * column + 1] = -np.inf, np.inf
            else:
                values[2 * column] = values[2 * column + 1] = value
                within = min(max(value, prior[2, column]), prior[3, column])
                log_odds += prior[0, column] * (within - prior[1, column])
        for tree in range(len(leaves)):
            node = 0
            for _ in range(DEPTH):
                node = 2 * node + 1 + (values[splits[tree, node]] >= thresholds[tree, node])
            log_odds += leaves[tree, node - (2**DEPTH - 1)]
        chances[row] = 1 / (1 + np.exp(-log_odds))
    return chances
