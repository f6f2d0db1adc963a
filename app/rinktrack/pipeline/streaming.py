"""`stream`: each frame's tracks as soon as they are known."""

from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from rinktrack.core.arrays import Floats, Ints
from rinktrack.core.detections import Detections
from rinktrack.core.errors import InputError
from rinktrack.core.people import ROLES, TEAMS
from rinktrack.cv.video import between, open_source
from rinktrack.pipeline.given import read_given
from rinktrack.pipeline.observing import Observer
from rinktrack.pipeline.plugins import Maker
from rinktrack.pipeline.settings import WHOLE_SCENE_TRACKERS, load_settings
from rinktrack.trackers import Tracks
from rinktrack.trackers.teams import decide_roles, decide_teams
from rinktrack.trackers.tracklets import evidence_weights

_TRACKS_REMEMBERED = 100  # enough to know both kits


@dataclass(frozen=True, eq=False)
class FrameTracks:
    """Row i of every field is the same person. Roles and teams are the best guess so far."""

    frame: int
    time_s: float
    scene: int
    track_id: Ints  # (N,)
    xyxy_px: Floats  # (N, 4)
    role: list[str | None]
    team: list[str | None]
    interpolated: bool  # the detector skipped this frame, so the boxes are predicted


def stream(
    source: str | Path,
    *,
    tracker: str | Maker = "online",
    fps: float | None = None,
    start_s: float = 0,
    end_s: float | None = None,
    detections: str | Path | None = None,
    camera_motion: str | Path | None = None,
    **options: Any,
) -> Iterator[FrameTracks]:
    """Yield the tracks of every frame, and write nothing. The arguments are those of `track`."""
    options["players_only"] = True
    settings = load_settings(tracker=tracker, **options)
    if settings.tracker in WHOLE_SCENE_TRACKERS:
        raise InputError(f"`{settings.tracker}` needs whole scenes; stream with 'online'")
    opened = open_source(source, fps)
    observer = Observer(opened, settings, read_given(opened, detections, camera_motion))
    follower, evidence, scene = settings.make_tracker(), _Evidence(), 0
    for sighting in observer.watch(between(opened, start_s, end_s)):
        if sighting.starts_scene:
            follower.reset()
        scene, seen = scene + sighting.starts_scene, sighting.observation
        tracks = follower.update(seen)
        if settings.hockey and seen.detections is not None and len(tracks):
            evidence.add(tracks, tracks.measured or seen.detections)
        labels = [
            evidence.labels.get(track_id, (None, None)) for track_id in tracks.track_id.tolist()
        ]
        yield FrameTracks(
            sighting.frame,
            seen.time_s,
            scene,
            tracks.track_id,
            tracks.xyxy_px,
            [role for role, _ in labels],
            [team for _, team in labels],
            interpolated=seen.detections is None,
        )


class _Evidence:
    """Role votes and kits, side by side, of the tracks that were seen last."""

    def __init__(self) -> None:
        self._sums: OrderedDict[int, Floats] = OrderedDict()
        self.labels: dict[int, tuple[str | None, str | None]] = {}

    def add(self, tracks: Tracks, detections: Detections) -> None:
        seen = detections[tracks.detection]
        votes = np.zeros((len(seen), len(ROLES))) if seen.role_odds is None else seen.role_odds
        rows = votes if seen.kit is None else np.hstack([votes, seen.kit])
        rows = rows * evidence_weights(detections, tracks.detection)[:, None]
        for track_id, row in zip(tracks.track_id.tolist(), rows, strict=True):
            self._sums[track_id] = self._sums.pop(track_id, 0) + row
        while len(self._sums) > max(_TRACKS_REMEMBERED, len(tracks)):
            self._sums.popitem(last=False)
        votes, kits = np.hsplit(np.array(list(self._sums.values())), [len(ROLES)])
        roles = decide_roles(votes)
        self.labels = {
            track_id: ((*ROLES, None)[role], (*TEAMS, None)[team])
            for track_id, role, team in zip(
                self._sums, roles, decide_teams(kits, roles), strict=True
            )
        }
