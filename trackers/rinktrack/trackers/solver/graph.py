"""The graph that the network reads: which nodes might follow each other, and how well they fit.

Lengths are in box heights and times in seconds, so neither zoom nor frame rate matters.
"""

from typing import NamedTuple

import numpy as np

from rinktrack.core import boxes
from rinktrack.core.arrays import Floats, Ints
from rinktrack.core.compiled import compiled
from rinktrack.trackers.looks import unit
from rinktrack.trackers.solver.ends import END_TRAITS, Ends, heads_and_tails
from rinktrack.trackers.timeline import Timeline
from rinktrack.trackers.tracklets import Bundle

NODE_FEATURES, EDGE_FEATURES = 2 * END_TRAITS, 2 * END_TRAITS + 37


class Reach(NamedTuple):
    """Which edges a graph has."""

    max_gap_s: float
    neighbours: int  # the most edges that lead on from one node


def detection_reach(time_s: Floats) -> Reach:
    """Single detections, of frames at these times, look a few frames ahead at any frame rate."""
    return Reach(max(0.07, 1.5 * float(np.median(np.diff(time_s, append=np.inf)))), 4)


TRACKLET_NEIGHBOURS = 7


class Graph(NamedTuple):
    nodes: Floats  # (M, NODE_FEATURES)
    edges: Floats  # (E, EDGE_FEATURES)
    earlier: Ints  # (E,), the node that each edge leaves; edges are in order of time
    later: Ints  # (E,)


def build_graph(nodes: Bundle, timeline: Timeline, reach: Reach) -> Graph:
    heads, tails = heads_and_tails(nodes, timeline)
    earlier, later = _candidates(heads, tails, reach)
    tail, head = tails[earlier], heads[later]
    geometry, misfit = _geometry(tail, head)
    rivals = [np.arcsinh(_lead(misfit, side)) for side in (earlier, later)]
    looks = _distances(tail.look, head.look) / _distance_between_people(heads, tails)
    kits, roles = unit(np.sqrt(nodes.kit)), unit(nodes.role_votes)
    appearance = [
        np.log1p(2 * looks),
        np.full(len(looks), looks.any()),
        np.log1p(20 * _distances(kits[earlier], kits[later])),
        np.full(len(looks), kits.any()),
        _distances(roles[earlier], roles[later]),
    ]
    edges = np.column_stack([*geometry, *rivals, *appearance, tail.traits, head.traits])
    traits = np.hstack([heads.traits, tails.traits])
    return Graph(traits.astype(np.float32), edges.astype(np.float32), earlier, later)


def _candidates(heads: Ends, tails: Ends, reach: Reach) -> tuple[Ints, Ints]:
    by_start, by_end = (np.argsort(ends.time_s, kind="stable") for ends in (heads, tails))
    window_s = tails.time_s + np.array([[0], [reach.max_gap_s]])
    first, last = np.searchsorted(heads.time_s[by_start], window_s, "right")
    head, tail = (
        np.column_stack([e.time_s, e.place[:, 0, [0, 1, 3]], e.velocity[:, 1, :2], e.centre_px])
        for e in (heads, tails)
    )
    head, tail = np.ascontiguousarray(head), np.ascontiguousarray(tail)
    nearest = _nearest(head, tail, by_start, first, last, reach.neighbours)[by_end]
    return np.repeat(by_end, (nearest >= 0).sum(axis=1)), nearest[nearest >= 0]


@compiled
def _nearest(
    head: Floats, tail: Floats, by_start: Ints, first: Ints, last: Ints, count: int
) -> Ints:
    """Return up to `count` nodes that a skater could reach from each, and -1 for the rest."""
    nearest = np.full((len(tail), count), -1)
    for i in range(len(tail)):
        end_s, x, y, height, vx, vy, x_px, y_px = tail[i]
        distances = np.full(count, np.inf)
        for j in by_start[first[i] : last[i]]:
            gap_s, dx, dy = head[j, 0] - end_s, head[j, 1] - x, head[j, 2] - y
            squared = min(
                dx**2 + dy**2,
                (dx - vx * gap_s) ** 2 + (dy - vy * gap_s) ** 2,
                (head[j, 6] - x_px) ** 2 + (head[j, 7] - y_px) ** 2,
            )
            distance = np.sqrt(squared) / max(height, head[j, 3])
            worst = distances.argmax()
            if distance < 0.9 + 2.5 * gap_s and distance + 3 * gap_s < distances[worst]:
                distances[worst], nearest[i, worst] = distance + 3 * gap_s, j
    return nearest


def _geometry(tail: Ends, head: Ends) -> tuple[list[Floats], Floats]:
    """Return the features of place and motion, and one number for how badly they fit."""
    gap_s = (head.time_s - tail.time_s)[:, None, None]
    height = np.maximum(head.place[:, 1:, 3:], tail.place[:, 1:, 3:])
    step = (head.place - tail.place)[..., :2]
    scale = np.concatenate([np.where(step[:, :1, :1] < 0, -1, 1), 1 + 0 * gap_s], axis=2) / height
    spread = 0.08 + 0.3 * gap_s  # mirrored by `scale`, every step goes to the right
    before, after = tail.velocity[..., :2] * gap_s, head.velocity[..., :2] * gap_s
    misses = [(step - course) * scale / spread for course in (before, after, (before + after) / 2)]
    turn = (head.velocity - tail.velocity)[..., :2] * scale
    steps = np.stack([step[:, 0], head.centre_px - tail.centre_px], axis=1) * scale * 4
    growth = np.log(head.place[..., 2:] / tail.place[..., 2:]) * [2, 4]
    overlap = boxes.iou(*(boxes.from_centre_size(end.place[:, 0]) for end in (tail, head)))
    off_course = np.linalg.norm(misses[2] * [1, 1.5], axis=2)
    misfit = off_course[:, 0] + np.abs(growth[:, 0, 1]) + 2 * np.log(spread[:, 0, 0])
    columns = np.hstack([*misses, turn, steps, growth]).reshape(len(gap_s), 24)
    gap = [2 * gap_s[:, 0], np.arcsinh(30 * gap_s[:, 0]) / 2]
    apart = np.log1p(np.linalg.norm(steps[:, 1], axis=1))
    return [np.arcsinh(columns), *gap, 2 * overlap, np.log1p(off_course), apart], misfit


def _lead(misfit: Floats, node: Ints) -> Floats:
    """How much better each edge fits than the best other edge at its node."""
    best, second = np.full((2, node.max(initial=0) + 1), np.inf)
    np.minimum.at(best, node, misfit)
    leads = misfit == best[node]
    np.minimum.at(second, node[~leads], misfit[~leads])
    return np.minimum(np.where(leads, second[node], best[node]) - misfit, 8)


def _distances(a: Floats, b: Floats) -> Floats:
    return np.square(a - b).sum(axis=1) / 2


def _distance_between_people(heads: Ends, tails: Ends) -> float:
    """Nodes that are there at one time are different people. Their distance is the unit for looks,
    so that any embedding network will do. With nobody to compare, looks count for nothing.
    """
    order = np.argsort(heads.time_s, kind="stable")
    one, other = order[:-1], order[1:]
    together = heads.time_s[other] <= tails.time_s[one]
    distances = _distances(heads.look[one[together]], tails.look[other[together]])
    return float(distances.mean()) if distances.any() else np.inf
