"""Turning labels into what some detector might have found. Each call makes up another detector."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter

from rinktrack.core import boxes
from rinktrack.core.arrays import Floats
from rinktrack.core.detections import Detections
from rinktrack.trackers.overlaps import Crowding
from rinktrack.training.solver.footage import Footage


def wander(rng: Generator, shape: tuple[int, ...], memory_rows: float) -> Floats:
    """Return noise of unit spread whose rows are alike for about this long."""
    kept = np.exp(-1 / memory_rows)
    return lfilter([np.sqrt(1 - kept**2)], [1, -kept], rng.standard_normal(shape), axis=0)


def with_flaws(labels: Footage, crowd: Crowding, rng: Generator) -> Footage:
    """Shake the boxes, score them, and lose some, above all where somebody is in front."""
    count, true_px, hidden = len(labels.frame), labels.seen.xyxy_px, crowd.hidden
    size_px = np.tile(boxes.sizes(true_px), 2)
    jitter = wander(rng, (count, 5), rng.uniform(0.5, 4))
    spread = rng.uniform(0.012, 0.045) + rng.uniform(0.01, 0.06) * hidden[:, None]
    xyxy_px = true_px + jitter[:, :4] * spread * size_px
    if rng.random() < 0.5:  # labels glide between key frames; real boxes follow arms and legs
        stride = wander(rng, (count, 4), labels.fps * rng.uniform(0.1, 0.3))
        xyxy_px += stride * size_px * [1, 0.25, 1, 0.35] * rng.uniform(0, 0.11)
        in_front_px = true_px[crowd.hidden_by]
        xyxy_px += (in_front_px - true_px) * hidden[:, None] * rng.uniform(0, 0.3)
        xyxy_px[:, 3] -= hidden * size_px[:, 3] * rng.uniform(0, 0.25)
        xyxy_px[:] = boxes.clip(xyxy_px, labels.size)
    fading = rng.uniform(0.3, 0.85) * hidden**2 - rng.uniform(0.04, 0.1) * jitter[:, 4]
    score = (rng.uniform(0.65, 0.95) * (1 - fading)).clip(0.05, 0.99)
    found = hidden + 0.12 * jitter[:, 4] < rng.uniform(0.55, 0.9)
    found &= rng.random(count) > rng.uniform(0, 0.03)
    found &= wander(rng, (count,), labels.fps * 0.5) < rng.uniform(2.2, 4)
    found &= (boxes.sizes(xyxy_px) > 1).all(axis=1) & (score > 0.2)
    flawed = replace(labels, seen=replace(labels.seen, xyxy_px=xyxy_px, score=score))
    return flawed[np.flatnonzero(found)]


def with_false_boxes(footage: Footage, rng: Generator) -> Footage:
    """Add brief boxes that belong to nobody: beside somebody, or anywhere."""
    count = rng.poisson(len(footage.frame) * rng.uniform(0, 0.005))
    start = rng.integers(max(len(footage.frame), 1), size=count)
    ghost = np.repeat(np.arange(count), rng.geometric(0.25, count))
    rows = (start[ghost] + np.arange(len(ghost)) - np.searchsorted(ghost, ghost)).clip(
        max=len(footage.frame)
    )
    alive = np.r_[footage.person, -1][rows] == footage.person[start[ghost]]
    ghost, copied = ghost[alive], footage[rows[alive]]
    offset = rng.normal(size=(count, 2)) * rng.choice([0.2, 2], (count, 1))
    offset_px = np.tile(offset[ghost] * boxes.sizes(copied.seen.xyxy_px)[:, 1:], 2)
    score = rng.uniform(0.2, 0.7, len(ghost))
    seen = replace(copied.seen, xyxy_px=copied.seen.xyxy_px + offset_px, score=score)
    return replace(
        footage,
        person=np.r_[footage.person, footage.person.max(initial=0) + 1 + ghost],
        frame=np.r_[footage.frame, copied.frame],
        seen=Detections.concatenate([footage.seen, seen]),
    )
