"""The frames of one scene, and a picture plane in which its camera stands still."""

import numpy as np

from rinktrack.core import boxes
from rinktrack.core.arrays import Bools, Floats, Ints
from rinktrack.core.camera_motion import accumulated, zoom_of


class Timeline:
    """Frames follow each other from `first_frame`. Unknown camera motion (NaN) counts as none."""

    def __init__(
        self, first_frame: int, time_s: Floats, camera_motion: Floats, size: tuple[int, int]
    ) -> None:
        self.first_frame, self.size, self.time_s = first_frame, size, time_s
        self.camera_motion = camera_motion
        self._from_steady = accumulated(camera_motion)
        self._to_steady = np.linalg.inv(self._from_steady)

    def times_s(self, frame: Ints) -> Floats:
        return self.time_s[frame - self.first_frame]

    def steady(self, frame: Ints, xyxy_px: Floats) -> Floats:
        """Return (N, 4) centres and sizes with the camera's motion taken out."""
        return _carry(self._to_steady[frame - self.first_frame], boxes.to_centre_size(xyxy_px))

    def in_picture(self, frame: Ints, steady: Floats) -> Floats:
        """Undo `steady`."""
        return boxes.from_centre_size(_carry(self._from_steady[frame - self.first_frame], steady))

    def touches_edge(self, xyxy_px: Floats) -> Bools:
        margin_px = 0.15 * boxes.sizes(xyxy_px)[:, 1]
        return np.hstack([xyxy_px[:, :2], self.size - xyxy_px[:, 2:]]).min(axis=1) < margin_px


def _carry(transforms: Floats, centre_size: Floats) -> Floats:
    x, y = centre_size[:, :1], centre_size[:, 1:2]
    centre = transforms[:, :2, 0] * x + transforms[:, :2, 1] * y + transforms[:, :2, 2]
    return np.hstack([centre, centre_size[:, 2:] * zoom_of(transforms)[:, None]])
