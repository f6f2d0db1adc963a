"""From what was measured to one observation for each frame, with cuts and the camera's motion."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import cv2

from rinktrack.core.arrays import Floats
from rinktrack.core.camera_motion import in_equal_steps
from rinktrack.cv.camera import CameraStep, CameraWatcher, make_sketch, sketch_size
from rinktrack.cv.video import Frame, Source
from rinktrack.cv.views import View
from rinktrack.pipeline.given import Given
from rinktrack.pipeline.measuring import Look, Measurer
from rinktrack.pipeline.pace import LEAD_IN_LOOKS, is_due
from rinktrack.pipeline.settings import RunSettings
from rinktrack.trackers import Observation

_THUMBNAIL_PX = 32, 18


@dataclass(frozen=True)
class Sighting:
    frame: int
    starts_scene: bool
    view: View
    observation: Observation
    line_points: Floats | None = None  # on key frames
    puck_candidates: Floats | None = None  # (N, 3): pixel and score


class Observer:
    def __init__(self, source: Source, settings: RunSettings, given: Given) -> None:
        self._size, self._given_motion = source.size, given.camera_motion
        self._measurer = Measurer(source, settings, given)

    def watch(self, frames: Iterable[Frame]) -> Iterator[Sighting]:
        before: Look | None = None
        for look, step in self._with_camera_steps(self._measurer.looks(frames)):
            frame, passed = look.frames[0], before.frames[1:] if before else []
            is_cut = step.is_cut or before is None
            motion = None if is_cut else step.motion
            if passed and motion is not None:
                motion = in_equal_steps(motion, len(passed) + 1)
            if before:
                cut = _first_after_cut(before, look) if is_cut else frame.number
                yield from (self._passed(f, before, motion) for f in passed if f.number < cut)
                yield from (self._after_cut(f, look, cut) for f in passed if f.number >= cut)
                is_cut &= cut == frame.number
            if self._given_motion is not None and not is_cut:
                motion = self._given_motion.get(frame.number)
            seen = Observation(frame.time_s, look.detections, motion, look.regressor)
            puck = look.puck_candidates.get(frame.number)
            yield Sighting(frame.number, is_cut, look.view, seen, look.line_points, puck)
            before = look
        if before:
            yield from (self._passed(frame, before, None) for frame in before.frames[1:])

    def _with_camera_steps(self, looks: Iterable[Look]) -> Iterator[tuple[Look, CameraStep]]:
        """Each stretch gets a fresh watcher, so that it can be redone from a few frames before."""
        camera, recent = CameraWatcher(self._size), deque[Look](maxlen=LEAD_IN_LOOKS)
        for look in looks:
            if is_due(look.frames[0].number, self._measurer.pace.stretch):
                camera, passed = CameraWatcher(self._size), list[Frame]()
                for earlier in recent:
                    self._step(camera, passed, earlier)
                    passed = earlier.frames[1:]
            step = self._step(camera, recent[-1].frames[1:] if recent else [], look)
            recent.append(look)
            yield look, step

    def _step(self, camera: CameraWatcher, passed: list[Frame], look: Look) -> CameraStep:
        if look.sketch is None:
            return CameraStep(None)
        between = ((make_sketch(f.image(sketch_size(self._size))), f.time_s) for f in passed)
        return camera.leap(between, look.sketch, look.frames[0].time_s, look.people_px)

    def _passed(self, frame: Frame, look: Look, motion: Floats | None) -> Sighting:
        if self._given_motion is not None:
            motion = self._given_motion.get(frame.number)
        seen, puck = Observation(frame.time_s, None, motion), look.puck_candidates.get(frame.number)
        return Sighting(frame.number, False, look.view, seen, puck_candidates=puck)

    def _after_cut(self, frame: Frame, following: Look, cut: int) -> Sighting:
        """A scene's first frames get a look of their own, or they would have no rows."""
        seen, measurer = Observation(frame.time_s, following.detections), self._measurer
        if len(following.detections):
            found, regressor = measurer.people.find([frame], [frame.image(measurer.picture_size)])[
                0
            ]
            seen = Observation(frame.time_s, found, None, regressor)
        return Sighting(frame.number, frame.number == cut, following.view, seen)


def _first_after_cut(before: Look, after: Look) -> int:
    """Return the number of the frame that differs most from the one before it."""
    frames = [*before.frames, after.frames[0]]
    if len(frames) == 2:
        return frames[1].number
    small = [frame.image(_THUMBNAIL_PX) for frame in frames]
    changes = [cv2.norm(*pair) for pair in pairwise(small)]
    return frames[1 + changes.index(max(changes))].number
