"""Where each frame of a scene lies on the rink."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from rinktrack.core.arrays import Floats


@dataclass(frozen=True, eq=False)
class Mapping:
    """One row for each frame, NaN where it is unknown."""

    image_to_rink: Floats  # (T, 3, 3), from pixels to metres on the ice
    projection: Floats  # (T, 3, 4), from metres to pixels; point pairs give none
    quality: Floats  # (T,), 0 to 1

    @classmethod
    def unknown(cls, frame_count: int) -> Self:
        return cls(*(np.full((frame_count, *shape), np.nan) for shape in ((3, 3), (3, 4), ())))


def transform(homography: Floats, points: Floats) -> Floats:
    """Apply (..., 3, 3) homographies to (..., 2) points."""
    homogeneous = (homography[..., :2] @ points[..., None])[..., 0] + homography[..., 2]
    return homogeneous[..., :2] / homogeneous[..., 2:]
