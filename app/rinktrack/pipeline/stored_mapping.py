"""A run's rink mapping, kept beside its pieces so that `revise` need not fit it again."""

from pathlib import Path

import numpy as np

from rinktrack.core.rink import Rink
from rinktrack.cv.mapping.mapping import Mapping
from rinktrack.pipeline.pieces import Piece
from rinktrack.trackers.timeline import Timeline

MAPPING_FILE = "mapping.npz"


def save_mappings(scenes: list[Mapping], folder: Path) -> None:
    arrays = {name: np.concatenate([vars(s)[name] for s in scenes]) for name in vars(scenes[0])}
    np.savez(folder / MAPPING_FILE, allow_pickle=False, **arrays)


class StoredMapper:
    def __init__(self, folder: Path, rink: Rink | None, first_frame: int) -> None:
        self.rink, self._first_frame = rink, first_frame
        with np.load(folder / MAPPING_FILE, allow_pickle=False) as arrays:
            self._arrays = dict(arrays)

    def map_scene(self, _scene: list[Piece], timeline: Timeline) -> Mapping:
        first = timeline.first_frame - self._first_frame
        rows = slice(first, first + len(timeline.time_s))
        return Mapping(**{name: array[rows] for name, array in self._arrays.items()})
