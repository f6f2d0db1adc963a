"""The unit of training data: a picture and the people in it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from rinktrack.core import boxes
from rinktrack.core.arrays import Bools, Floats, Image, Ints
from rinktrack.core.tables import BOX_COLUMNS


@dataclass(frozen=True, eq=False)
class People:
    xyxy_px: Floats  # (N, 4)
    role: Ints  # (N,), an index into ROLES, or UNKNOWN
    identity: Ints  # (N,), equal for one person throughout a clip
    box_weight: Floats  # (N,), how far the edges are trusted; 0 marks an area to ignore

    def __len__(self) -> int:
        return len(self.role)

    def __getitem__(self, rows: Ints | Bools | list[int]) -> Self:
        return type(self)(*(array[rows] for array in vars(self).values()))

    def __add__(self, other: Self) -> Self:
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return type(self)(*map(np.concatenate, pairs))


def people_from_rows(
    rows: pl.DataFrame, labelled_size: tuple[int, int], size: tuple[int, int]
) -> People:
    """Take one picture's boxes to another size. Without track ids, each is somebody else."""
    xyxy_px = rows.select(BOX_COLUMNS).to_numpy() * np.tile(np.divide(size, labelled_size), 2)
    identity = np.arange(len(rows)) if rows["track_id"].has_nulls() else rows["track_id"].to_numpy()
    weight = rows["weight"].to_numpy() if "weight" in rows.columns else np.ones(len(rows))
    if "ignored" in rows.columns:
        weight = weight * ~rows["ignored"].fill_null(False).to_numpy()
    people = People(boxes.clip(xyxy_px, size), rows["role"].to_numpy(), identity, weight)
    return people[boxes.sizes(people.xyxy_px).min(axis=1) >= 1]


@dataclass(frozen=True, eq=False)
class Picture:
    image: Image
    people: People


Still = Callable[[], Picture]  # loads or renders on demand, since a data set may not fit in memory
Clip = tuple[Still, ...]  # pictures that share identities; a lone picture is a clip of one
