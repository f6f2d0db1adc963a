"""`neural-solver`: the MOT Neural Solver of Brasó and Leal-Taixé (2020).

Detections are the nodes of a graph, whose edges carry geometry and appearance. In sliding windows,
a network passes time-aware messages and classifies the edges; rounding then keeps the flow
constraints. It departs from the paper in these ways:

- Edges between detections reach only a few frames. The tracklets that they give are the nodes of
  further graphs, which the same network solves, so no frame is skipped and long gaps stay cheap.
- Appearance is on the edges alone, as distances of embedding, kit and role, and may be absent.
  The paper also starts each node from a CNN's embedding; here it starts from score and shape.
- Edges also carry velocities, with the camera's motion taken out, and go to the nearest nodes by
  place rather than by appearance. A message is a function of its edge alone.
- Rounding is an exact matching on the log-odds, where the paper has a greedy or a linear
  programme on the chances. Detections are not first cleaned by Tracktor.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from rinktrack.core.arrays import Floats, Ints
from rinktrack.core.detections import Detections
from rinktrack.trackers.base import PREDICTED, Tracks
from rinktrack.trackers.solver.graph import build_graph, detection_reach
from rinktrack.trackers.solver.settings import SolverSettings
from rinktrack.trackers.solver.solving import Solver
from rinktrack.trackers.timeline import Timeline
from rinktrack.trackers.tracklets import History, evidence_weights


def follow_detections(
    found: Sequence[Detections | None],
    time_s: Floats,
    camera_motion: Floats,
    solver: Solver,
    settings: SolverSettings,
) -> Iterator[Tracks]:
    """Yield each frame's short, sure tracks. A frame that was passed over repeats the last."""
    looks = {index: seen for index, seen in enumerate(found) if seen is not None}
    usable = {i: np.flatnonzero(seen.score >= settings.min_score) for i, seen in looks.items()}
    track_id = np.empty(0, int)
    if filled := [index for index, rows in usable.items() if len(rows)]:
        frame = np.repeat(filled, [len(usable[index]) for index in filled])
        seen = Detections.concatenate([looks[index][usable[index]] for index in filled])
        weight = np.concatenate([evidence_weights(looks[i], usable[i]) for i in filled])
        nodes = History(np.arange(len(frame)), frame, time_s[frame], seen.xyxy_px, seen, weight)
        edgeless = Timeline(0, time_s, camera_motion, (0, 0))
        reach = detection_reach(time_s[list(looks)])
        earlier, later = solver.links(
            build_graph(nodes.bundle(nodes.starts), edgeless, reach), settings.min_chance
        )
        track_id = 1 + _first_of_chain(earlier, later, len(frame))
    tracks = Tracks(track_id[:0], np.empty((0, 4)), track_id[:0])
    for index in range(len(found)):
        if (rows := usable.get(index)) is None:
            yield Tracks(tracks.track_id, tracks.xyxy_px, np.full(len(tracks), PREDICTED))
        else:
            yield (tracks := Tracks(track_id[: len(rows)], looks[index].xyxy_px[rows], rows))
            track_id = track_id[len(rows) :]


def _first_of_chain(earlier: Ints, later: Ints, count: int) -> Ints:
    first = np.arange(count)
    first[later] = earlier
    for _ in range(count.bit_length()):
        first = first[first]
    return first
