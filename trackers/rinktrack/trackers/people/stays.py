"""A stay in view, with all that is known about it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from rinktrack.core.arrays import Floats
from rinktrack.core.people import UNKNOWN
from rinktrack.trackers.people.numbers import Votes
from rinktrack.trackers.timeline import Timeline
from rinktrack.trackers.tracklets import Tracklet, join


@dataclass(frozen=True, eq=False)
class Stay:
    track: Tracklet
    motion: Floats  # (N, 4): x, y, vx and vy on the rink, NaN where unknown
    scene: int
    timeline: Timeline
    role: int = UNKNOWN
    team: int = UNKNOWN

    @cached_property
    def time_s(self) -> Floats:
        return self.timeline.times_s(self.track.frame)

    @cached_property
    def votes(self) -> Votes:
        frame, number, chance = self._readings(self.track.frame[0], self.track.frame[-1]).T
        return Votes.count(self.timeline.times_s(frame.astype(int)), number, chance)

    def split(self, frame: int) -> tuple[Self, Self]:
        """Return the rows before `frame`, and the rest. How the cut ends look is not known."""
        row = int(np.searchsorted(self.track.frame, frame))
        unseen = np.zeros_like(self.track.last_look)
        return self._part(slice(row), last_look=unseen), self._part(
            slice(row, None), first_look=unseen
        )

    def followed_by(self, later: "Stay") -> Self:
        motion = np.vstack([self.motion, later.motion])
        return replace(self, track=join([self.track, later.track]), motion=motion)

    def first_frame_with(self, other: "Stay") -> int | None:
        own, theirs = self.track.frame, other.track.frame
        if own[0] > theirs[-1] or theirs[0] > own[-1]:
            return None
        return next(iter(np.intersect1d(own, theirs).tolist()), None)

    def _part(self, rows: slice, **looks: Floats) -> Self:
        whole = self.track
        frame, xyxy_px, score = whole.frame[rows], whole.xyxy_px[rows], whole.score[rows]
        readings = self._readings(frame[0], frame[-1])
        track = replace(
            whole, frame=frame, xyxy_px=xyxy_px, score=score, readings=readings, **looks
        )
        return replace(self, track=track, motion=self.motion[rows])

    def _readings(self, first_frame: int, last_frame: int) -> Floats:
        readings = self.track.readings[np.argsort(self.track.readings[:, 0])]
        return readings[(readings[:, 0] >= first_frame) & (readings[:, 0] <= last_frame)]
