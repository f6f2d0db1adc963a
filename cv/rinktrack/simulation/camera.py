"""The main broadcast camera: it pans, tilts and zooms from one spot above the near stands."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import Generator

from rinktrack.core.arrays import Floats
from rinktrack.core.rink import Rink
from rinktrack.cv.mapping.pose import aimed, projection, view_to_pixels
from rinktrack.simulation.play import STEP_S, Play, at_time


@dataclass(frozen=True, eq=False)
class Camera:
    position_m: Floats  # x, y and the height above the ice
    aim_m: Floats  # the point on the ice in the middle of the picture
    view_width_m: float  # how much of the ice the picture spans there
    size: tuple[int, int]

    @cached_property
    def projection(self) -> Floats:
        """The 3×4 matrix from metres to pixels; its third row gives the depth in metres."""
        return view_to_pixels(self.size) @ projection(self.pose)

    @property
    def pose(self) -> Floats:
        return aimed(self.position_m, self.aim_m, self.view_width_m)

    @property
    def rink_to_image(self) -> Floats:
        return self.projection[:, [0, 1, 3]]

    def project(self, xyz_m: Floats) -> tuple[Floats, Floats]:
        """Return the pixels of (..., 3) points, and how many pixels a metre spans at each."""
        homogeneous = xyz_m @ self.projection[:, :3].T + self.projection[:, 3]
        depth_m = homogeneous[..., 2].clip(1)
        distance_m = np.linalg.norm(np.append(self.aim_m, 0) - self.position_m)
        px_per_m = self.size[0] / self.view_width_m * distance_m / depth_m
        return homogeneous[..., :2] / depth_m[..., None], px_per_m


class Operator:
    """Follows the puck a little late, and zooms out while the play moves fast."""

    def __init__(
        self, rink: Rink, play: Play, size: tuple[int, int], zoom: float, rng: Generator
    ) -> None:
        self._size = size
        setback_m, height_m = rng.uniform([14, 10], [24, 15])
        self._position_m = np.array([rng.normal(0, 1), -rink.width_m / 2 - setback_m, height_m])
        farthest_x_m = rink.goal_line_x_m - 6
        wanted_x_m = play.puck_m[:, 0].clip(-farthest_x_m, farthest_x_m)
        self._aim_m = _lag(np.column_stack([wanted_x_m, 1 + 0.35 * play.puck_m[:, 1]]), 0.35)
        pan_mps = np.abs(np.gradient(self._aim_m[:, 0], STEP_S))
        self._view_width_m = _lag(rng.uniform(18, 23) + 0.6 * pan_mps.clip(max=10), 0.8) / zoom

    def camera_at(self, time_s: float) -> Camera:
        view_width_m = float(at_time(self._view_width_m, time_s))
        return Camera(self._position_m, at_time(self._aim_m, time_s), view_width_m, self._size)


def _lag(series: Floats, lag_s: float) -> Floats:
    """Filter twice, so that the result has no jerks."""
    lagged = series.copy()
    for _ in range(2):
        for step in range(1, len(lagged)):
            lagged[step] = lagged[step - 1] + (lagged[step] - lagged[step - 1]) * STEP_S / lag_s
    return lagged
