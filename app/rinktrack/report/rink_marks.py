"""The rink in the annotated video: a small map from above, and its lines over the picture."""

from collections.abc import Sequence

import cv2
import numpy as np

from rinktrack.core.arrays import Floats, Image, group_rows
from rinktrack.core.rink import Rink
from rinktrack.cv import brush
from rinktrack.cv.mapping.mapping import transform
from rinktrack.report.marks import COLOURS, PUCK_COLOUR

_PAINT = {"red": (120, 120, 225), "blue": (215, 150, 100), "crease": (240, 215, 175)}
_MAP_SHARE = 0.24  # of the picture's width
_FITTED_LINE = (60, 200, 0)


class RinkMap:
    def __init__(self, rink: Rink, size: tuple[int, int]) -> None:
        half_m = np.array([rink.length_m, rink.width_m]) / 2 + 0.5
        px_per_m = min(_MAP_SHARE * size[0] / half_m[0], 0.4 * size[1] / half_m[1]) / 2
        self._scale, self._centre_px = px_per_m * np.array([1, -1]), px_per_m * half_m
        width, height = np.ceil(2 * self._centre_px).astype(int)
        margin_px = size[1] // 60
        left_px = size[0] - margin_px - width
        self._area = np.s_[margin_px : margin_px + height, left_px : left_px + width]
        self._ice = np.full((height, width, 3), 250, np.uint8)
        for mark in rink.markings():
            if mark.width_m is None:
                brush.fill(self._ice, self._to_px(mark.points_m), _PAINT[mark.colour])
            elif mark.kind != "detail":
                brush.stroke(self._ice, self._to_px(mark.points_m), _PAINT[mark.colour], 1)
        self._boards_px = self._to_px(rink.boards())
        self._inside = np.zeros((height, width), np.uint8)
        brush.fill(self._inside, self._boards_px, [1])
        self._dot_px = 1.7 * px_per_m
        # The middle of each pixel of the map, to find those that the camera sees.
        self._grid_m = (
            np.indices((height, width))[::-1].transpose(1, 2, 0) - self._centre_px
        ) / self._scale

    def draw(
        self,
        image: Image,
        rink_to_image: Floats,
        people_m: Floats,
        groups: Sequence[str | None],
        puck_m: Floats,
    ) -> None:
        """Draw the map over the stands, with the ice that is out of view in shade."""
        chart, area = self._ice.copy(), image[self._area]
        seen_px = cv2.perspectiveTransform(self._grid_m, rink_to_image)
        in_view = cv2.inRange(seen_px, np.zeros(2), np.array(image.shape[1::-1], float))
        cv2.copyTo(cv2.convertScaleAbs(chart, alpha=0.8), cv2.bitwise_not(in_view), chart)
        cv2.copyTo(chart, self._inside, area)
        brush.stroke(area, self._boards_px, (70, 70, 70), 1)
        dots = [
            (xy_m, COLOURS[group][0], 1.0) for xy_m, group in zip(people_m, groups, strict=True)
        ]
        for xy_m, colour, share in [*dots, (puck_m, PUCK_COLOUR, 0.7)]:
            if np.isfinite(xy_m).all():
                brush.stroke(
                    area, self._to_px(np.array([xy_m, xy_m])), colour, share * self._dot_px
                )

    def _to_px(self, xy_m: Floats) -> Floats:
        return xy_m * self._scale + self._centre_px


def draw_fitted_lines(image: Image, rink: Rink, rink_to_image: Floats) -> None:
    for points_m in (rink.boards(), *(mark.points_m for mark in rink.markings())):
        dense_m = np.linspace(points_m[:-1], points_m[1:], 8, axis=1).reshape(-1, 2)
        in_front = dense_m @ rink_to_image[2, :2] + rink_to_image[2, 2] > 0
        points_px = transform(rink_to_image, dense_m)
        shown = np.flatnonzero(in_front & (np.abs(points_px) < 20 * len(image)).all(axis=1))
        for rows in group_rows(shown - np.arange(len(shown))):
            brush.stroke(image, points_px[shown[rows]], _FITTED_LINE, len(image) / 720)
