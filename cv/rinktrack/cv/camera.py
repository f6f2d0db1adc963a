"""Camera motion and scene cuts, from corners followed between frames."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from rinktrack.core import boxes
from rinktrack.core.arrays import Floats, Image
from rinktrack.core.camera_motion import accumulated

_SKETCH_AREA_PX = 384 * 216
_CELL_PX = 24  # one corner to a cell, so that a score graphic cannot outvote the arena
_MIN_CORNER_STRENGTH = 4e-4
_MIN_CORNERS = 12
# Between frames of broadcast clips, over 0.7 of the corners can be followed; over a cut, under 0.3.
_MIN_FOLLOWED_SHARE = 0.2
_SUDDEN_FALL = 0.4  # to this much of the share one frame earlier
_MIN_INLIERS = 8
_MAX_GAP_TO_COMPARE_PEOPLE_S = 0.09
_TOP_SPEED_HEIGHTS_PER_S = 5


@dataclass(frozen=True, eq=False)
class Sketch:
    """What is kept of a frame. Making it needs no other frame, so any thread can."""

    grey: Image
    corners_px: Floats  # (N, 2)


@dataclass(frozen=True, eq=False)
class CameraStep:
    # (2, 3), from the last frame that had an estimate to this one; None where there is none.
    motion: Floats | None
    is_cut: bool = False


def sketch_size(size: tuple[int, int]) -> tuple[int, int]:
    scale = np.sqrt(_SKETCH_AREA_PX / (size[0] * size[1]))
    return max(round(size[0] * scale), _CELL_PX), max(round(size[1] * scale), _CELL_PX)


def make_sketch(image: Image) -> Sketch:
    """Take a BGR picture of `sketch_size`."""
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    rows, columns = (side // _CELL_PX for side in grey.shape)
    strength = cv2.cornerMinEigenVal(grey, 5)[: rows * _CELL_PX, : columns * _CELL_PX]
    squares = strength.reshape(rows, _CELL_PX, columns, _CELL_PX).swapaxes(1, 2)
    cells = squares.reshape(rows, columns, -1)
    row, column = np.nonzero(cells.max(axis=2) > _MIN_CORNER_STRENGTH)
    down, across = np.divmod(cells.argmax(axis=2)[row, column], _CELL_PX)
    corners_px = np.column_stack([column * _CELL_PX + across, row * _CELL_PX + down])
    # Optical flow assumes steady brightness, which flashes and fades break.
    detail = cv2.addWeighted(grey, 1, cv2.blur(grey, (15, 15)), -1, 128)
    return Sketch(detail, corners_px.astype(np.float32))


class CameraWatcher:
    """Call `step` with every frame in turn. Motion and boxes are in pixels of `size`."""

    def __init__(self, size: tuple[int, int]) -> None:
        self._to_source = np.divide(size, sketch_size(size))
        self._reference: Sketch | None = None
        self._people_px: Floats = np.empty((0, 4))
        self._people_s = -np.inf
        self._followed_share = 0.0
        self._was_blind = False

    def step(self, sketch: Sketch, time_s: float, people_px: Floats | None = None) -> CameraStep:
        """`people_px` are (N, 4) boxes to keep out of the estimate; None keeps the last ones."""
        if len(sketch.corners_px) < _MIN_CORNERS:
            self._was_blind = True
            return CameraStep(None)
        step = CameraStep(None, is_cut=self._was_blind)
        if self._reference is not None:
            step = self._compare(self._reference, sketch)
        self._reference = sketch
        if step.motion is not None:
            corners_px = self._people_px.reshape(-1, 2) @ step.motion[:, :2].T + step.motion[:, 2]
            self._people_px = corners_px.reshape(-1, 4)
        if people_px is not None:
            if step.motion is not None and self._people_jumped(people_px, time_s - self._people_s):
                step = CameraStep(None, is_cut=True)
            self._people_px, self._people_s = people_px, time_s
        if step.is_cut and people_px is None:
            self._people_px = np.empty((0, 4))
        return step

    def leap(
        self,
        between: Iterable[tuple[Sketch, float]],
        sketch: Sketch,
        time_s: float,
        people_px: Floats | None,
    ) -> CameraStep:
        """Step over some frames. A fast pan can pass for a cut, so they get a say in one."""
        before = vars(self).copy()
        step = self.step(sketch, time_s, people_px)
        if not step.is_cut or not (between := list(between)):
            return step
        vars(self).update(before)
        steps = [*(self.step(*frame) for frame in between), self.step(sketch, time_s, people_px)]
        motions = [step.motion for step in steps if step.motion is not None]
        if len(motions) < len(steps):
            return CameraStep(None, any(step.is_cut for step in steps))
        return CameraStep(accumulated(np.array(motions))[-1, :2])

    def _people_jumped(self, people_px: Floats, gap_s: float) -> bool:
        """An edit between two moments from one camera keeps the arena but moves the people."""
        count = min(len(people_px), len(self._people_px))
        if count < 4 or gap_s > _MAX_GAP_TO_COMPARE_PEOPLE_S:
            return False
        old_px, new_px = boxes.centres(self._people_px), boxes.centres(people_px)
        moved_px = np.linalg.norm(old_px[:, None] - new_px, axis=2)
        reach_px = (0.15 + _TOP_SPEED_HEIGHTS_PER_S * gap_s) * boxes.sizes(self._people_px)[:, 1]
        stayed = moved_px.min(axis=1) < reach_px
        return bool(stayed.sum() < 0.35 * count)

    def _compare(self, before: Sketch, after: Sketch) -> CameraStep:
        start_px, end_px = _follow(before, after)
        needed_share = max(_MIN_FOLLOWED_SHARE, _SUDDEN_FALL * self._followed_share)
        self._followed_share = len(start_px) / min(len(before.corners_px), len(after.corners_px))
        if self._followed_share < needed_share:
            return CameraStep(None, is_cut=True)
        start_px, end_px = ((points + 0.5) * self._to_source for points in (start_px, end_px))
        from_people = np.abs(start_px[:, None] - boxes.centres(self._people_px))
        still = ~(from_people < 0.6 * boxes.sizes(self._people_px)).all(axis=2).any(axis=1)
        if still.sum() < _MIN_INLIERS:
            return CameraStep(None)
        motion, inliers = cv2.estimateAffinePartial2D(
            start_px[still], end_px[still], ransacReprojThreshold=0.6 * self._to_source[0]
        )
        agreed = motion is not None and inliers.sum() >= _MIN_INLIERS
        return CameraStep(np.asarray(motion, float) if agreed else None)


def _follow(before: Sketch, after: Sketch) -> tuple[Floats, Floats]:
    """Return the old and new places of the corners that can be followed there and back."""
    there_px, arrived = _flow(before.grey, after.grey, before.corners_px)
    back_px, returned = _flow(after.grey, before.grey, there_px)
    followed = arrived & returned & (np.abs(back_px - before.corners_px).max(axis=1) < 0.5)
    return before.corners_px[followed], there_px[followed]


def _flow(before: Image, after: Image, points_px: Floats) -> tuple[Floats, Image]:
    stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.03)
    moved_px, found, _ = cv2.calcOpticalFlowPyrLK(
        before, after, points_px, np.empty(0), winSize=(16, 16), maxLevel=3, criteria=stop
    )
    return np.asarray(moved_px, np.float32), found.ravel() > 0
