"""Joining the tracklets of a scene's pieces into whole stays in view."""

import numpy as np

from rinktrack.pipeline.pieces import Piece, solver_for
from rinktrack.pipeline.settings import RunSettings
from rinktrack.trackers.linking import link
from rinktrack.trackers.offline import finish_scene
from rinktrack.trackers.timeline import Timeline
from rinktrack.trackers.tracklets import Tracklet


def scene_tracks(scene: list[Piece], timeline: Timeline, settings: RunSettings) -> list[Tracklet]:
    tracklets = [tracklet for piece in scene for tracklet in piece.tracklets]
    if settings.tracker == "offline":
        return finish_scene(tracklets, timeline, settings.offline, solver_for(settings))
    if settings.tracker == "neural-solver":
        finishing = settings.offline.model_copy(
            update={"max_gap_s": settings.neural_solver.drop_after_s}
        )
        return finish_scene(tracklets, timeline, finishing, solver_for(settings))
    # The other trackers only need back what they would have remembered from the piece before.
    piece = np.repeat(np.arange(len(scene)), [len(piece.tracklets) for piece in scene])
    memory_s = max(
        settings.frame_tracker.drop_after_s, 1.5 * float(np.diff(timeline.time_s).max(initial=0))
    )
    return link(
        tracklets, timeline, settings.offline.link, memory_s, lambda a, b: piece[b] == piece[a] + 1
    )
