"""Pieces on disk: one NumPy archive for each stretch, written whole or not at all."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count, takewhile
from pathlib import Path
from typing import Any
from zipfile import is_zipfile

import numpy as np

from rinktrack.core.files import atomic_path
from rinktrack.pipeline.pieces import Piece
from rinktrack.trackers.tracklets import Tracklet

_PER_ROW = ("frame", "xyxy_px", "score")
_PER_TRACKLET = ("role_votes", "kit", "first_look", "last_look")


def save_stretch(stretch: int, pieces: Sequence[Piece], folder: Path) -> None:
    arrays = {
        f"{index}/{name}": array
        for index, piece in enumerate(pieces)
        for name, array in _arrays_of(piece).items()
    }
    with atomic_path(folder / f"{stretch:06d}.npz") as draft:
        np.savez(draft, allow_pickle=False, **arrays)


def saved_stretches(folder: Path) -> set[int]:
    """A file that a power cut left unfinished does not count."""
    return {int(path.stem) for path in folder.glob("[0-9]*.npz") if is_zipfile(path)}


def load_pieces(folder: Path) -> Iterator[Piece]:
    for path in sorted(folder.glob("[0-9]*.npz"), key=lambda path: int(path.stem)):
        with np.load(path, allow_pickle=False) as archive:
            for prefix in takewhile(lambda p: f"{p}frame" in archive, map("{}/".format, count())):
                names = [name for name in archive if name.startswith(prefix)]
                yield _piece_of({name.removeprefix(prefix): archive[name] for name in names})


def _arrays_of(piece: Piece) -> dict[str, Any]:
    arrays = {name: value for name, value in vars(piece).items() if name != "tracklets"}
    arrays["tracklet_rows"] = np.array([len(t.frame) for t in piece.tracklets], int)
    for name in (*_PER_ROW, *_PER_TRACKLET) if piece.tracklets else ():
        values = [getattr(tracklet, name) for tracklet in piece.tracklets]
        arrays[f"tracklet_{name}"] = (
            np.concatenate(values) if name in _PER_ROW else np.array(values)
        )
    numbered = (np.insert(t.readings, 0, row, axis=1) for row, t in enumerate(piece.tracklets))
    return arrays | {"tracklet_readings": np.vstack([np.empty((0, 4)), *numbered])}


def _piece_of(arrays: Mapping[str, Any]) -> Piece:
    tracklets = []
    if len(ends := np.cumsum(arrays["tracklet_rows"])):
        columns = [np.split(arrays[f"tracklet_{name}"], ends[:-1]) for name in _PER_ROW]
        columns += [list(arrays[f"tracklet_{name}"]) for name in _PER_TRACKLET]
        readings = arrays["tracklet_readings"]
        firsts = np.searchsorted(readings[:, 0], np.arange(1, len(ends)))
        columns.append(np.split(readings[:, 1:], firsts))
        tracklets = [Tracklet(*values) for values in zip(*columns, strict=True)]
    own = {name: array for name, array in arrays.items() if not name.startswith("tracklet_")}
    return Piece(bool(own.pop("starts_scene")), **own, tracklets=tracklets)
