"""CLEAR (Bernardin and Stiefelhagen 2008): MOTA = 1 − (FP + FN + IDSW) / true boxes."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from rinktrack.core.arrays import Ints
from rinktrack.evaluation.metrics.assignment import has_ties, solve_frame
from rinktrack.evaluation.metrics.overlaps import Overlaps

_CONTINUITY_BONUS = 1000


@dataclass(frozen=True)
class ClearSums:
    matches: int
    iou: float
    switches: int
    fragmentations: int
    mostly_tracked: int
    mostly_lost: int


def clear_matches(overlaps: Overlaps) -> Ints:
    """Return the matched pairs, by true track and then by frame.

    A pair that matched on the frame before stays matched while it overlaps enough. Only boxes
    with a choice of partner need the walk through time.
    """
    pairs = overlaps.close
    row, column = overlaps.true_row[pairs], overlaps.result_row[pairs]
    step = _steps(overlaps)[row]
    couple = overlaps.couples[0][pairs]
    order = np.argsort(couple, kind="stable")
    follows = (np.diff(couple[order]) == 0) & (np.diff(step[order]) == 1)
    before = np.full(len(pairs), -1)
    before[order[1:][follows]] = order[:-1][follows]

    has_choice = (np.bincount(row)[row] > 1) | (np.bincount(column)[column] > 1)
    chosen = [*(~has_choice).tolist(), False]  # the last entry answers for `before` = -1
    contested = np.flatnonzero(has_choice)
    facts = list(
        zip(
            *(
                a.tolist()
                for a in (contested, row[contested], column[contested], before[contested])
            ),
            strict=True,
        )
    )
    starts = np.flatnonzero(np.diff(step[contested], prepend=-1)).tolist()
    for start, end in pairwise([*starts, len(contested)]):
        rows, columns, newcomers = set(), set(), []
        for fact in facts[start:end]:
            if chosen[fact[3]]:
                chosen[fact[0]] = True
                rows.add(fact[1])
                columns.add(fact[2])
            else:
                newcomers.append(fact)
        free = [pair for pair, r, c, _ in newcomers if r not in rows and c not in columns]
        if len(free) == 1:
            chosen[free[0]] = True
        elif free:
            if has_ties(overlaps.iou[pairs[free]].tolist()):
                free = list(range(*step.searchsorted(step[free[0]] + np.arange(2))))
            bonus = _CONTINUITY_BONUS * np.array([chosen[earlier] for earlier in before[free]])
            best = solve_frame(overlaps, pairs[free], overlaps.iou[pairs[free]] + bonus)
            for pair, is_best in zip(free, best.tolist(), strict=True):
                chosen[pair] = is_best
    matched = pairs[np.array(chosen[:-1], bool)]
    return matched[np.argsort(overlaps.truth.track[overlaps.true_row[matched]], kind="stable")]


def switch_positions(overlaps: Overlaps, matched: Ints) -> Ints:
    """Return the places in `matched` whose reported id differs from the true track's last one."""
    same_person = np.diff(overlaps.truth.track[overlaps.true_row[matched]]) == 0
    other_id = np.diff(overlaps.result.track[overlaps.result_row[matched]]) != 0
    return np.flatnonzero(same_person & other_id) + 1


def clear_sums(overlaps: Overlaps, matched: Ints) -> ClearSums:
    row, lengths = overlaps.true_row[matched], overlaps.truth.track_lengths
    track = overlaps.truth.track[row]
    resumes = (np.diff(track) == 0) & (np.diff(_steps(overlaps)[row]) > 1)
    tracked_share = np.bincount(track, minlength=len(lengths)) / lengths
    return ClearSums(
        matches=len(matched),
        iou=float(overlaps.iou[matched].sum()),
        switches=len(switch_positions(overlaps, matched)),
        fragmentations=int(resumes.sum()),
        mostly_tracked=int((tracked_share > 0.8).sum()),
        mostly_lost=int((tracked_share < 0.2).sum()),
    )


def clear_scores(sums: ClearSums, true_boxes: int, result_boxes: int) -> dict[str, float]:
    false_positives = result_boxes - sums.matches
    net_matches = sums.matches - false_positives - sums.switches
    return {
        "MOTA": 100 * net_matches / true_boxes if true_boxes else 0.0,
        "MOTP": 100 * sums.iou / max(sums.matches, 1),
        "FP": false_positives,
        "FN": true_boxes - sums.matches,
        "IDSW": sums.switches,
        "Frag": sums.fragmentations,
        "MT": sums.mostly_tracked,
        "ML": sums.mostly_lost,
    }


def _steps(overlaps: Overlaps) -> Ints:
    """Number each true row's frame. As in TrackEval, frames with an empty side do not count."""
    frame, reported = overlaps.truth.frame, overlaps.result.frame
    firsts = np.flatnonzero(np.diff(frame, prepend=-1))
    counts = np.zeros(len(frame), int)
    counts[firsts] = reported.searchsorted(frame[firsts], "right") > reported.searchsorted(
        frame[firsts]
    )
    return np.cumsum(counts)
