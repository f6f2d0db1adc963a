"""One-to-one assignment, for trackers and for scores."""

import lap
import numpy as np

from rinktrack.core.arrays import Bools, Floats, Ints, group_rows

TIE = 1e-12  # weights closer than this count as equal


def match(cost: Floats, max_cost: float) -> tuple[Ints, Ints]:
    """Return the rows and columns of the cheapest pairing. No pair costs `max_cost` or more.

    Leaving a row and a column apart costs `max_cost`; infinity forbids a pair.
    """
    if not cost.size:
        return np.empty(0, int), np.empty(0, int)
    square = np.zeros((max(cost.shape),) * 2)
    np.minimum(cost - max_cost, 0, out=square[: cost.shape[0], : cost.shape[1]])
    column_of = lap.lapjv(square, return_cost=False)[0].astype(int)
    (rows,) = square[np.arange(len(square)), column_of].nonzero()
    return rows, column_of[rows]


def match_sparse(row: Ints, column: Ints, cost: Floats, max_cost: float) -> Ints:
    """Like `match`, for a list of candidate pairs. Return the indices of the chosen ones.

    Each group of pairs that compete is solved alone, so time grows in step with their number.
    """
    pairs = np.flatnonzero(cost < max_cost)
    settled, undecided = settle_clear_cases(row[pairs], column[pairs], max_cost - cost[pairs])
    chosen, pairs = [pairs[settled]], pairs[undecided]
    # Of the columns that only one row wants, that row needs no more than its cheapest.
    pairs = pairs[np.argsort(cost[pairs], kind="stable")]
    is_shared = np.bincount(column[pairs])[column[pairs]] > 1
    private = pairs[~is_shared]
    pairs = np.r_[pairs[is_shared], private[np.unique(row[private], return_index=True)[1]]]
    for group in group_rows(_rival_groups(row[pairs], column[pairs])):
        members = pairs[group]
        rows, columns = (np.unique(side[members], return_inverse=True)[1] for side in (row, column))
        pair_at = np.full((rows.max() + 1, columns.max() + 1), -1)
        pair_at[rows, columns] = members
        chosen.append(pair_at[match(np.where(pair_at < 0, np.inf, cost[pair_at]), max_cost)])
    return np.concatenate(chosen)


def _rival_groups(row: Ints, column: Ints) -> Ints:
    """Label pairs alike if rows and columns connect them, or if there are too few to bother."""
    if len(row) < 500:
        return np.zeros(len(row), int)
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    nodes = row, row.max() + 1 + column
    graph = coo_array((np.ones(len(row)), nodes), shape=(nodes[1].max() + 1,) * 2)
    return connected_components(graph, directed=False)[1][row]


def settle_clear_cases(row: Ints, column: Ints, weight: Floats) -> tuple[Bools, Ints]:
    """Take each pair that outweighs its best rival in its row and in its column together.

    Such a pair is in every best matching. Return those, and the pairs that remain possible.
    """
    chosen, open_pairs = np.zeros(len(row), bool), np.arange(len(row))
    while len(open_pairs):
        rivalry = _best_rival(row, weight) + _best_rival(column, weight)
        sure = np.flatnonzero(weight > rivalry + TIE)
        if not len(sure):
            break
        chosen[open_pairs[sure]] = True
        free = np.flatnonzero(~(_shares_with(row, sure) | _shares_with(column, sure)))
        open_pairs, row, column, weight = open_pairs[free], row[free], column[free], weight[free]
    return chosen, open_pairs


def _shares_with(box: Ints, pairs: Ints) -> Bools:
    taken = np.zeros(box.max() + 1, bool)
    taken[box[pairs]] = True
    return taken[box]


def _best_rival(box: Ints, weight: Floats) -> Floats:
    """Return for each pair the largest weight among the other pairs of its box."""
    best, second = np.zeros((2, box.max() + 1))
    np.maximum.at(best, box, weight)
    best_of_box = best[box]
    leads = weight == best_of_box
    sole_lead = leads & (np.bincount(box[leads], minlength=len(best)) == 1)[box]
    np.maximum.at(second, box, weight * ~sole_lead)
    return np.where(sole_lead, second[box], best_of_box)
