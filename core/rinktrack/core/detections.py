"""The boxes of one frame, from any detector to any tracker."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rinktrack.core.arrays import Bools, Floats, Ints
from rinktrack.core.errors import InputError


@dataclass(frozen=True, eq=False)
class Detections:
    """Row i of every array is the same box; N may be 0. None means that nobody measured it."""

    xyxy_px: Floats  # (N, 4), origin at the top left
    score: Floats  # (N,), 0 to 1
    class_id: Ints | None = None  # (N,); boxes of different classes never share a track
    role_odds: Floats | None = None  # (N, 3), the chance of each of ROLES; people are one class
    embedding: Floats | None = None  # (N, D), of unit length
    kit: Floats | None = None  # (N, K), shares of the jersey's colours
    reading: Floats | None = None  # (N, 2), a jersey number and its chance, which is 0 if unread

    def __post_init__(self) -> None:
        count = self.score.size
        if (self.xyxy_px.shape, self.score.shape) != ((count, 4), (count,)):
            shapes = f"{self.xyxy_px.shape} and {self.score.shape}"
            raise ValueError(f"xyxy_px and score need shapes (N, 4) and (N,); got {shapes}")
        for name, array in vars(self).items():
            if array is not None and len(array) != count:
                raise ValueError(f"{name} needs {count} rows; got shape {array.shape}")

    @classmethod
    def empty(cls) -> Self:
        return cls(np.empty((0, 4)), np.empty(0))

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        columns = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(*(None if arrays[0] is None else np.concatenate(arrays) for arrays in columns))  # type: ignore[arg-type]

    def __len__(self) -> int:
        return len(self.score)

    def __getitem__(self, rows: Ints | Bools | slice) -> Self:
        arrays = vars(self).values()
        return type(self)(*(None if array is None else array[rows] for array in arrays))  # type: ignore[arg-type]

    def scaled(self, x_factor: float, y_factor: float) -> Self:
        return replace(self, xyxy_px=self.xyxy_px * ([x_factor, y_factor] * 2))

    def embeddings(self) -> Floats:
        """Return `embedding`, for code that cannot do without it."""
        if self.embedding is None and len(self):
            raise InputError("this tracker needs each box's `embedding`; try --reid default")
        return np.empty((0, 0)) if self.embedding is None else self.embedding

    def strongest(self, max_iou: float) -> Ints:
        """Return the rows that overlap no better one by more than this, the best first."""
        import cv2

        xywh = np.hstack([self.xyxy_px[:, :2], self.xyxy_px[:, 2:] - self.xyxy_px[:, :2]])
        return np.array(cv2.dnn.NMSBoxes(xywh.tolist(), self.score.tolist(), 0, max_iou), int)

    def is_sound(self) -> Bools:
        """Mark the rows that are finite and have a box of positive size."""
        boxes = self.xyxy_px
        sound = (boxes[:, 2:] > boxes[:, :2]).all(axis=1) & np.isfinite(self.score)
        for array in (boxes, self.role_odds, self.embedding, self.kit):
            if array is not None:
                sound &= np.isfinite(array).all(axis=1)
        return sound


# Moves (N, 4) boxes onto the people of one frame, row for row, and says how sure it is of each.
Regressor = Callable[[Floats], Detections]
