"""The unit of training data: a picture and the people in it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from rinktrack.core.arrays import Bools, Floats, Image, Ints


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


@dataclass(frozen=True, eq=False)
class Picture:
    image: Image
    people: People


Still = Callable[[], Picture]  # loads or renders on demand, since a data set may not fit in memory
Clip = tuple[Still, ...]  # pictures that share identities; a lone picture is a clip of one
