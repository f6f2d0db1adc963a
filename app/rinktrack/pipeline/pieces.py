"""Pieces: a scene, or the part of one within a stretch, tracked on its own and without ids."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from rinktrack.core.arrays import Floats, Ints
from rinktrack.core.detections import Detections
from rinktrack.pipeline.observing import Sighting
from rinktrack.pipeline.settings import WHOLE_SCENE_TRACKERS, RunSettings
from rinktrack.trackers import Tracker
from rinktrack.trackers.offline import cut_where_in_doubt
from rinktrack.trackers.solver.solving import Solver
from rinktrack.trackers.solver.tracker import follow_detections
from rinktrack.trackers.tracklets import Recorder, Tracklet

_NO_MOTION = np.full((2, 3), np.nan)


@dataclass(frozen=True, eq=False)
class Piece:
    starts_scene: bool
    frame: Ints  # (T,)
    time_s: Floats  # (T,)
    view: Ints  # (T,), of View
    camera_motion: Floats  # (T, 2, 3), NaN where unknown
    key_frame: Ints  # (K,)
    line_points: Floats  # (K, N, 3)
    puck_frame: Ints  # (C,), one for each candidate
    puck_candidates: Floats  # (C, 3)
    tracklets: list[Tracklet]


def solver_for(settings: RunSettings) -> Solver | None:
    """Load the neural solver, if the run's tracker links with it."""
    return Solver(settings.solver) if settings.uses_solver else None


def track_pieces(sightings: Iterable[Sighting], settings: RunSettings) -> Iterator[Piece]:
    """Take the sightings of one stretch."""
    draft, solver = None, solver_for(settings)
    for sighting in sightings:
        if draft is None or sighting.starts_scene:
            if draft is not None:
                yield draft.finish(settings, solver)
            tracker = None if settings.tracker == "neural-solver" else settings.make_tracker()
            draft = _Draft(sighting.starts_scene, tracker)
        draft.add(sighting)
    if draft is not None:
        yield draft.finish(settings, solver)


@dataclass
class _Draft:
    starts_scene: bool
    tracker: Tracker | None  # without one, detections wait in `untracked` for the solver
    recorder: Recorder = field(default_factory=Recorder)
    untracked: list[Detections | None] = field(default_factory=list)
    frames: list[tuple[int, float, int, Floats]] = field(default_factory=list)
    lines: dict[int, Floats] = field(default_factory=dict)
    pucks: list[Floats] = field(default_factory=list)

    def add(self, sighting: Sighting) -> None:
        seen = sighting.observation
        if self.tracker is None:
            self.untracked.append(seen.detections)
        else:
            tracks = self.tracker.update(seen)
            self.recorder.add(sighting.frame, seen.time_s, tracks, seen.detections)
        motion = _NO_MOTION if seen.camera_motion is None else seen.camera_motion
        self.frames.append((sighting.frame, seen.time_s, sighting.view, motion))
        if sighting.line_points is not None:
            self.lines[sighting.frame] = sighting.line_points
        if sighting.puck_candidates is not None:
            self.pucks.append(np.insert(sighting.puck_candidates, 0, sighting.frame, axis=1))

    def finish(self, settings: RunSettings, solver: Solver | None) -> Piece:
        frame, time_s, view, camera_motion = map(np.array, zip(*self.frames, strict=True))
        if solver and self.untracked:
            solved = follow_detections(
                self.untracked, time_s, camera_motion, solver, settings.neural_solver
            )
            for index, tracks in enumerate(solved):
                self.recorder.add(frame[index], time_s[index], tracks, self.untracked[index])
        history = self.recorder.history()
        if settings.tracker in WHOLE_SCENE_TRACKERS:
            tracklets = cut_where_in_doubt(history, settings.offline)
        else:
            tracklets = history.tracklets(history.starts)
        lines = np.array(list(self.lines), int), np.array(list(self.lines.values()), np.float32)
        pucks = np.vstack([np.empty((0, 4)), *self.pucks])
        on_rink = *lines, pucks[:, 0].astype(int), pucks[:, 1:]
        return Piece(self.starts_scene, frame, time_s, view, camera_motion, *on_rink, tracklets)


def in_scenes(pieces: Iterable[Piece]) -> Iterator[list[Piece]]:
    scene: list[Piece] = []
    for piece in pieces:
        if scene and piece.starts_scene:
            yield scene
            scene = []
        scene.append(piece)
    if scene:
        yield scene
