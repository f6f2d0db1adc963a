"""What goes into a tracker and what comes out."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from rinktrack.core.arrays import Floats, Ints
from rinktrack.core.detections import Detections, Regressor
from rinktrack.core.errors import warn

PREDICTED = -1


@dataclass(frozen=True, eq=False)
class Observation:
    """One frame. Boxes that have no area or hold a NaN are dropped here, with a warning."""

    time_s: float
    detections: Detections | None  # None if no detector looked at this frame
    camera_motion: Floats | None = None  # (2, 3) affine, from the frame before; None if unknown
    regressor: Regressor | None = None  # Faster R-CNN's second stage on this frame, for Tracktor

    def __post_init__(self) -> None:
        if self.detections is not None and not (sound := self.detections.is_sound()).all():
            warn(f"dropped {(~sound).sum()} boxes with no area or with NaN at {self.time_s:.2f} s")
            object.__setattr__(self, "detections", self.detections[sound])
        if self.camera_motion is not None and not np.isfinite(self.camera_motion).all():
            object.__setattr__(self, "camera_motion", None)


@dataclass(frozen=True, eq=False)
class Tracks:
    """The tracks of one frame; N may be 0."""

    track_id: Ints  # (N,), from 1
    xyxy_px: Floats  # (N, 4)
    detection: Ints  # (N,), a row of the observation's detections, or PREDICTED
    measured: Detections | None = None  # if the tracker looked for itself, what `detection` means

    def __len__(self) -> int:
        return len(self.track_id)


class Tracker(Protocol):
    def update(self, observation: Observation) -> Tracks:
        """Return this frame's confirmed tracks. Call it on empty frames too, in order of time."""

    def reset(self) -> None:
        """End all tracks, as at a cut. Their ids are not given out again."""
