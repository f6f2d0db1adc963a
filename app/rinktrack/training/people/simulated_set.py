"""Training pictures from the simulator: pairs of moments, which show one person in two poses."""

from functools import partial

import numpy as np

from rinktrack.core.rink import IIHF, NHL
from rinktrack.cv.images import resize
from rinktrack.simulation import Broadcast, lineup
from rinktrack.training.pictures import Clip, People, Picture

FIRST_SEED = 1_000_000  # tests, the demo and benchmarks use smaller seeds
_MIN_VISIBILITY = 0.25


def simulated_clips(count: int, size: tuple[int, int]) -> list[Clip]:
    clips: list[Clip] = []
    for seed in range(FIRST_SEED, FIRST_SEED + count):
        start_s, gap_s = np.random.default_rng(seed).uniform([1, 0.1], [7, 1])
        clips.append(tuple(partial(_render, seed, t, size) for t in (start_s, start_s + gap_s)))
    return clips


def _render(seed: int, time_s: float, size: tuple[int, int]) -> Picture:
    broadcast = Broadcast(seed, duration_s=8, rink=IIHF if seed % 3 == 0 else NHL)
    view = broadcast.render(time_s)
    xyxy_px = view.xyxy_px * np.tile(np.divide(size, broadcast.size), 2)
    trusted = (view.visibility >= _MIN_VISIBILITY).astype(float)
    people = People(xyxy_px, lineup.ROLE[view.person], view.person, trusted)
    return Picture(resize(view.image, size), people)
