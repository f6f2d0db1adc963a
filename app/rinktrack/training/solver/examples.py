"""Graphs like those that the trackers build, with the true answer on every edge."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.random import Generator

from rinktrack.core import boxes
from rinktrack.core.arrays import Bools
from rinktrack.learning.loop import Batch
from rinktrack.trackers.crowd import following_the_crowd
from rinktrack.trackers.doubts import doubtful_steps
from rinktrack.trackers.overlaps import crowding
from rinktrack.trackers.solver.graph import (
    TRACKLET_NEIGHBOURS,
    Graph,
    Reach,
    build_graph,
    detection_reach,
)
from rinktrack.trackers.timeline import Timeline
from rinktrack.trackers.tracklets import History
from rinktrack.training.solver.casts import Cast, with_looks
from rinktrack.training.solver.flaws import with_false_boxes, with_flaws
from rinktrack.training.solver.footage import Footage

_DETECTION_FRAMES = 14
# The longest gap of each round of linking, and how many of the cuts earlier rounds leave open.
_ROUNDS = ((0.25, (0.6, 1.0)), (0.6, (0.05, 0.5)), (1.5, (0.0, 0.15)))
Example = tuple[Graph, Bools]


def examples_from(footage: Footage, casts: Sequence[Cast], rng: Generator) -> Iterator[Example]:
    """Yield a graph of single detections, and one of tracklets for each round."""
    if footage.seen.embedding is None:
        crowd = crowding(footage.frame, footage.seen.xyxy_px)
        if casts and rng.random() < 0.45:
            footage = with_looks(footage, crowd, casts, rng)
        footage = with_flaws(footage, crowd, rng)
    footage = with_false_boxes(footage, rng)
    if not len(footage.frame):
        return
    seen, time_s = footage.seen, np.arange(footage.frame_count) / footage.fps
    weight = seen.score * (1 - crowding(footage.frame, seen.xyxy_px).iou) ** 4 + 1e-3
    rows = footage.person, footage.frame, time_s[footage.frame], seen.xyxy_px, seen, weight
    history = History(*rows)
    unknown = Timeline(0, time_s, np.full((len(time_s), 2, 3), np.nan), footage.size)
    steady = _drifting(following_the_crowd(unknown, history.bundle(history.starts)), history, rng)

    moment = history[abs(history.frame - rng.choice(history.frame)) <= _DETECTION_FRAMES // 2]
    motion = (steady if rng.random() < 0.4 else unknown).camera_motion
    edgeless = Timeline(0, time_s, motion, (0, 0))
    yield _example(moment, moment.weight > 0, edgeless, detection_reach(time_s))

    cuts = doubtful_steps(history, rng.uniform(0.05, 0.2), rng.uniform(0.25, 0.55))
    cuts |= rng.random(len(cuts)) < 0.003
    gap_s = np.diff(history.time_s, prepend=0)
    for max_gap_s, open_share in _ROUNDS:
        is_open = rng.random(len(cuts)) < rng.uniform(*open_share) + gap_s / max_gap_s * 3
        starts = history.starts | (cuts & is_open)
        yield _example(history, starts, steady, Reach(max_gap_s, TRACKLET_NEIGHBOURS))


def as_batch(examples: Sequence[Example]) -> Batch:
    """Lay graphs side by side."""
    graphs, answers = zip(*examples, strict=True)
    offsets = np.cumsum([0, *(len(graph.nodes) for graph in graphs[:-1])])
    moved = [
        graph._replace(earlier=graph.earlier + offset, later=graph.later + offset)
        for graph, offset in zip(graphs, offsets, strict=True)
    ]
    columns = zip(Graph._fields, zip(*moved, strict=True), strict=True)
    batch = {name: np.concatenate(column) for name, column in columns}
    return batch | {"is_link": np.concatenate(answers).astype(np.float32)}


def _example(history: History, starts: Bools, timeline: Timeline, reach: Reach) -> Example:
    """An edge is a link if it leads to the very next node of the same person."""
    graph, person = build_graph(history.bundle(starts), timeline, reach), history.track_id[starts]
    is_next = graph.later == graph.earlier + 1
    return graph, is_next & (person[graph.earlier] == person[graph.later])


def _drifting(timeline: Timeline, history: History, rng: Generator) -> Timeline:
    """A measured camera leaves the flow of the play in, so half of the time one is put back."""
    if rng.random() < 0.5:
        return timeline
    height_px, time_s = np.median(boxes.sizes(history.xyxy_px)[:, 1]), timeline.time_s[:, None]
    swing = np.sin(time_s * rng.uniform(0.2, 1.2, 2) + rng.uniform(0, 7, 2))
    motion = timeline.camera_motion.copy()
    motion[..., 2] += (
        swing * rng.normal(0, [1.5, 0.4]) * height_px * np.diff(time_s, axis=0, prepend=0)
    )
    return Timeline(0, timeline.time_s, motion, timeline.size)
