"""The stays that a faultless tracker would find in a simulated broadcast, without any pictures.

Positions are noisy, numbers are read seldom and sometimes wrongly, and looks say nothing.
"""

import numpy as np

from rinktrack.core.people import OFFICIAL
from rinktrack.simulation import Broadcast, lineup
from rinktrack.simulation.play import STEP_S
from rinktrack.trackers.people.stays import Stay
from rinktrack.trackers.timeline import Timeline
from rinktrack.trackers.tracklets import Tracklet

_EVERY = 3  # steps of play in a frame
_NEW_STAY_FRAMES = 13
_READS_PER_FRAME = 0.12  # of somebody whose back is turned


def ideal_stays(broadcast: Broadcast, rng: np.random.Generator) -> tuple[list[Stay], list[int]]:
    """Return the stays, and the person of each."""
    xy_m, velocity_mps = broadcast.play.xy_m[:-2:_EVERY], broadcast.play.velocity_mps[:-2:_EVERY]
    time_s = np.arange(len(xy_m)) * _EVERY * STEP_S
    timeline = Timeline(0, time_s, np.full((len(time_s), 2, 3), np.nan), broadcast.size)
    cameras = map(broadcast.operator.camera_at, time_s)
    seen = [c.project(np.insert(xy, 2, 0.8, axis=1)) for c, xy in zip(cameras, xy_m, strict=True)]
    centre_px, px_per_m = map(np.array, zip(*seen, strict=True))
    xyxy_px = np.tile(centre_px, 2) + px_per_m[..., None] * [-0.4, -0.8, 0.4, 0.8]
    in_view = ((centre_px > 0) & (centre_px < broadcast.size)).all(axis=2)
    back_turned = velocity_mps[..., 1] > 0.8 * np.linalg.norm(velocity_mps, axis=2)

    stays, people = [], []
    for person, outfit in enumerate(broadcast.outfits):
        frames = np.flatnonzero(in_view[:, person])
        for frame in np.split(frames, np.flatnonzero(np.diff(frames) > _NEW_STAY_FRAMES) + 1):
            if len(frame) < 3:
                continue
            read = frame[back_turned[frame, person] & (rng.random(len(frame)) < _READS_PER_FRAME)]
            readings = [(f, *_read(outfit.number, rng)) for f in read if outfit.role != OFFICIAL]
            nothing, readings = np.empty(0), np.reshape(readings, (-1, 3))
            track = Tracklet(
                frame, xyxy_px[frame, person], np.ones(len(frame)), *[nothing] * 4, readings
            )
            noisy_m = xy_m[frame, person] + rng.normal(0, 0.25, (len(frame), 2))
            motion = np.hstack([noisy_m, velocity_mps[frame, person]])
            stays.append(Stay(track, motion, 1, timeline, outfit.role, int(lineup.TEAM[person])))
            people.append(person)
    return stays, people


def _read(number: int, rng: np.random.Generator) -> tuple[int, float]:
    luck = rng.random()
    if luck < 0.1:
        return int(rng.choice(list(str(number)))), rng.uniform(0.5, 0.95)
    if luck < 0.17:
        return number // 10 * 10 + rng.integers(10), rng.uniform(0.5, 0.9)
    return number, rng.uniform(0.6, 1)
