"""The one assignment routine."""

import lap
import numpy as np

from rinktrack.core.arrays import Floats, Ints, group_rows


def match(cost: Floats, max_cost: float) -> tuple[Ints, Ints]:
    """Return the rows and columns of the cheapest pairing. No pair costs `max_cost` or more.

    Leaving a row and a column apart costs `max_cost`; infinity forbids a pair.
    """
    if not cost.size:
        return np.empty(0, int), np.empty(0, int)
    _, column_of, _ = lap.lapjv(np.minimum(cost - max_cost, 0), extend_cost=True)
    rows = np.flatnonzero(column_of >= 0)
    rows = rows[cost[rows, column_of[rows]] < max_cost]
    return rows, column_of[rows].astype(int)


def match_sparse(row: Ints, column: Ints, cost: Floats, max_cost: float) -> Ints:
    """Like `match`, for a list of candidate pairs. Return the indices of the chosen ones.

    Each group of pairs that compete is solved alone, so time grows in step with a long scene.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    pairs = np.flatnonzero(cost < max_cost)
    if not len(pairs):
        return pairs
    nodes = row[pairs], row.max() + 1 + column[pairs]
    graph = coo_array((np.ones(len(pairs)), nodes), shape=(nodes[1].max() + 1,) * 2)
    chosen = []
    for group in group_rows(connected_components(graph, directed=False)[1][nodes[0]]):
        members = pairs[group]
        rows, columns = (np.unique(side[members], return_inverse=True)[1] for side in (row, column))
        pair_at = np.full((rows.max() + 1, columns.max() + 1), -1)
        pair_at[rows, columns] = members
        chosen.append(pair_at[match(np.where(pair_at < 0, np.inf, cost[pair_at]), max_cost)])
    return np.concatenate(chosen)
