"""Cameras for the key frames of a stretch of one scene, and the choice of rink."""

from collections.abc import Iterable

import numpy as np

from rinktrack.core.arrays import Floats
from rinktrack.core.rink import Rink, rink_named
from rinktrack.cv.mapping.fitting import refine
from rinktrack.cv.mapping.landmarks import Landmarks, landmarks_of
from rinktrack.cv.mapping.pose import POSE_SIZE, POSITION
from rinktrack.cv.mapping.quality import MIN_FREE_QUALITY, MIN_POINTS, MIN_QUALITY, quality
from rinktrack.cv.mapping.search import NARROWING, search

USUAL_RINKS = ("60x28", "nhl", "iihf")  # the first lies between the others, so it starts the search
_HANDICAPS = (0.02, 0, 0)  # a farther camera can mimic the rare size, which must win clearly
_SEEDS = 5
_SURE_QUALITY = 0.85  # of a pose carried on from the last key frame, which then needs no search


def fit_usual_rinks(points: Floats, aspect: float) -> list[tuple[Floats, float]]:
    """Return one frame's pose and quality on each of USUAL_RINKS."""
    rinks = [landmarks_of(rink_named(name)) for name in USUAL_RINKS]
    start = search(points, rinks[0])
    poses = [refine(start[None], points, landmarks, NARROWING, "free")[0] for landmarks in rinks]
    return [(pose, quality(pose, points, r, aspect)) for pose, r in zip(poses, rinks, strict=True)]


def choose_rink(fits: Iterable[list[tuple[Floats, float]]]) -> Rink | None:
    """Take `fit_usual_rinks` of some frames. Return the best rink, or None if none fits."""
    qualities = np.array([[quality for _, quality in frame] for frame in fits])
    if not qualities.size or qualities.max() < MIN_FREE_QUALITY:
        return None
    believed = qualities[qualities.max(axis=1) >= MIN_FREE_QUALITY]
    return rink_named(USUAL_RINKS[(believed.mean(axis=0) - _HANDICAPS).argmax()])


def promising(points: Floats, count: int) -> list[int]:
    """Split (K, N, 3) frames into parts, and pick from each the one with the most kinds of line."""
    rich = np.flatnonzero(np.isfinite(points[..., 2]).sum(axis=1) >= MIN_POINTS)
    parts = [part.tolist() for part in np.array_split(rich, count) if len(part)]
    return [max(part, key=lambda key: len(np.unique(points[key, :, 2]))) for part in parts]


def fit_key_frames(points: Floats, rink: Rink, aspect: float) -> tuple[Floats, Floats]:
    """Return (K, 7) poses from one spot, and their qualities, for (K, N, 3) points in time order.

    Frames with many lines find the spot. From there, three numbers fix every other frame.
    """
    landmarks = landmarks_of(rink)
    poses, qualities = np.full((len(points), POSE_SIZE), np.nan), np.zeros(len(points))
    position_m = _find_position(points[promising(points, _SEEDS)], landmarks, aspect)
    if position_m is None:
        return poses, qualities
    for key in np.flatnonzero(np.isfinite(points[..., 2]).sum(axis=1) >= MIN_POINTS):
        if key and qualities[key - 1] >= MIN_QUALITY:
            poses[key] = refine(poses[[key - 1]], points[key], landmarks, NARROWING, "fixed")[0]
            qualities[key] = quality(poses[key], points[key], landmarks, aspect)
        if qualities[key] < _SURE_QUALITY:
            found = search(points[key], landmarks, position_m)
            if (found_quality := quality(found, points[key], landmarks, aspect)) > qualities[key]:
                poses[key], qualities[key] = found, found_quality
    if len(good := np.flatnonzero(qualities >= MIN_QUALITY)):
        poses[good] = refine(
            poses[good], points[good], landmarks, NARROWING[[-4, -3, -2, -1, -1, -1]], "shared"
        )
        qualities[good] = [quality(poses[key], points[key], landmarks, aspect) for key in good]
    return poses, qualities


def _find_position(seeds: Floats, landmarks: Landmarks, aspect: float) -> Floats | None:
    poses = [search(points, landmarks) for points in seeds]
    qualities = np.array(
        [quality(*pair, landmarks, aspect) for pair in zip(poses, seeds, strict=True)]
    )
    if not (qualities >= MIN_FREE_QUALITY).any():
        return None
    good = seeds[qualities >= MIN_FREE_QUALITY]
    position_m = poses[qualities.argmax()][POSITION]
    from_there = np.array([search(points, landmarks, position_m) for points in good])
    return refine(from_there, good, landmarks, NARROWING[2:], "shared")[0, POSITION]
