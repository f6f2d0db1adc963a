"""A stay in view, with all that is known about it."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from rinktrack.core.arrays import Floats, Ints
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
    # The frames at which the track may have changed person. Stretches lie between them.
    doubts: Ints = field(default_factory=lambda: np.empty(0, int))

    @cached_property
    def time_s(self) -> Floats:
        return self.timeline.times_s(self.track.frame)

    @cached_property
    def stretch_votes(self) -> list[Votes]:
        votes = []
        for first, end in pairwise(self._bounds):
            frame, number, chance = self._readings(first, end - 1).T
            votes.append(Votes.count(self.timeline.times_s(frame.astype(int)), number, chance))
        return votes

    @cached_property
    def votes(self) -> Votes:
        return sum(self.stretch_votes[1:], self.stretch_votes[0])

    def is_sure_at(self, end: int) -> bool:
        """Whether its numbers speak for its beginning (0) or its ending (-1)."""
        return not len(self.doubts) or self.stretch_votes[end].has_a_favourite

    def frames_wearing(self, number: int) -> range:
        """From the first stretch that shows the number to the last; without doubts, all."""
        shown = [i for i, votes in enumerate(self.stretch_votes) if votes.support[number]]
        if not shown:
            return range(0) if len(self.doubts) else range(*self._bounds)
        return range(self._bounds[shown[0]], self._bounds[shown[-1] + 1])

    @property
    def _bounds(self) -> list[int]:
        return [self.track.frame[0], *self.doubts, self.track.frame[-1] + 1]

    def split(self, frame: int) -> tuple[Self, Self]:
        """Return the rows before `frame`, and the rest. How the cut ends look is not known."""
        row = int(np.searchsorted(self.track.frame, frame))
        unseen = np.zeros_like(self.track.last_look)
        return self._part(slice(row), last_look=unseen), self._part(
            slice(row, None), first_look=unseen
        )

    def followed_by(self, later: Stay) -> Self:
        motion = np.vstack([self.motion, later.motion])
        doubts = np.r_[self.doubts, later.doubts]
        return replace(self, track=join([self.track, later.track]), motion=motion, doubts=doubts)

    def first_frame_with(self, other: Stay) -> int | None:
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
        doubts = self.doubts[(self.doubts > frame[0]) & (self.doubts <= frame[-1])]
        return replace(self, track=track, motion=self.motion[rows], doubts=doubts)

    def _readings(self, first_frame: int, last_frame: int) -> Floats:
        readings = self.track.readings[np.argsort(self.track.readings[:, 0])]
        return readings[(readings[:, 0] >= first_frame) & (readings[:, 0] <= last_frame)]
