"""The first step of a run: pieces of video tracked on their own and stored.

A piece is a scene, or the part of one between fixed frame numbers. Its tracks have no ids yet.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from rinktrack.core.arrays import Floats, Ints
from rinktrack.core.detections import Detections
from rinktrack.core.files import atomic_path
from rinktrack.pipeline.observing import Sighting
from rinktrack.pipeline.settings import WHOLE_SCENE_TRACKERS, RunSettings
from rinktrack.trackers import Tracker
from rinktrack.trackers.offline import cut_where_in_doubt
from rinktrack.trackers.solver.solving import Solver
from rinktrack.trackers.solver.tracker import follow_detections
from rinktrack.trackers.tracklets import Recorder, Tracklet

_NO_MOTION = np.full((2, 3), np.nan)
_PER_ROW = ("frame", "xyxy_px", "score")
_PER_TRACKLET = ("role_votes", "kit", "first_look", "last_look")


@dataclass(frozen=True, eq=False)
class Piece:
    scene: int
    frame: Ints  # (T,)
    time_s: Floats  # (T,)
    camera_motion: Floats  # (T, 2, 3), NaN where unknown
    key_frame: Ints  # (K,)
    line_points: Floats  # (K, N, 3)
    puck_frame: Ints  # (C,), one for each candidate
    puck_candidates: Floats  # (C, 3)
    tracklets: list[Tracklet]


def solver_for(settings: RunSettings) -> Solver | None:
    """Load the neural solver, if the run's tracker links with it."""
    is_learned = settings.tracker == "offline" and settings.offline.learned
    return Solver(settings.solver) if is_learned or settings.tracker == "neural-solver" else None


def track_pieces(sightings: Iterable[Sighting], settings: RunSettings) -> Iterator[Piece]:
    draft, solver = None, solver_for(settings)  # a bad model should stop the run at once
    for sighting in sightings:
        if draft is None or sighting.starts_piece:
            if draft is not None:
                yield draft.finish(settings, solver)
            tracker = None if settings.tracker == "neural-solver" else settings.make_tracker()
            draft = _Draft(sighting.scene, tracker)
        draft.add(sighting)
    if draft is not None:
        yield draft.finish(settings, solver)


@dataclass
class _Draft:
    scene: int
    tracker: Tracker | None  # without one, detections wait in `untracked` for the solver
    recorder: Recorder = field(default_factory=Recorder)
    untracked: list[Detections | None] = field(default_factory=list)
    frames: list[tuple[int, float, Floats]] = field(default_factory=list)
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
        self.frames.append((sighting.frame, seen.time_s, motion))
        if sighting.line_points is not None:
            self.lines[sighting.frame] = sighting.line_points
        if sighting.puck_candidates is not None:
            self.pucks.append(np.insert(sighting.puck_candidates, 0, sighting.frame, axis=1))

    def finish(self, settings: RunSettings, solver: Solver | None) -> Piece:
        frame, time_s, camera_motion = map(np.array, zip(*self.frames, strict=True))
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
        return Piece(self.scene, frame, time_s, camera_motion, *on_rink, tracklets)


def save_piece(piece: Piece, folder: Path) -> None:
    arrays = {name: value for name, value in vars(piece).items() if name != "tracklets"}
    arrays["tracklet_rows"] = np.array([len(t.frame) for t in piece.tracklets], int)
    for name in (*_PER_ROW, *_PER_TRACKLET) if piece.tracklets else ():
        values = [getattr(tracklet, name) for tracklet in piece.tracklets]
        arrays[f"tracklet_{name}"] = (
            np.concatenate(values) if name in _PER_ROW else np.array(values)
        )
    numbered = (np.insert(t.readings, 0, row, axis=1) for row, t in enumerate(piece.tracklets))
    arrays["tracklet_readings"] = np.vstack([np.empty((0, 4)), *numbered])
    with atomic_path(folder / f"{piece.frame[0]:08d}.npz") as draft:
        np.savez(draft, allow_pickle=False, **arrays)


def load_pieces(folder: Path) -> Iterator[Piece]:
    for path in sorted(folder.glob("[0-9]*.npz")):
        with np.load(path, allow_pickle=False) as arrays:
            tracklets = []
            if len(ends := np.cumsum(arrays["tracklet_rows"])):
                columns = [np.split(arrays[f"tracklet_{name}"], ends[:-1]) for name in _PER_ROW]
                columns += [list(arrays[f"tracklet_{name}"]) for name in _PER_TRACKLET]
                readings = arrays["tracklet_readings"]
                firsts = np.searchsorted(readings[:, 0], np.arange(1, len(ends)))
                columns.append(np.split(readings[:, 1:], firsts))
                tracklets = [Tracklet(*values) for values in zip(*columns, strict=True)]
            own = {name: arrays[name] for name in arrays if not name.startswith("tracklet_")}
            yield Piece(int(own.pop("scene")), **own, tracklets=tracklets)
