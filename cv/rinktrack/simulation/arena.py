"""Everything in the picture that stands still: ice, stands, boards, glass and goals."""

import cv2
import numpy as np
from numpy.random import Generator

from rinktrack.core.arrays import Bools, Floats, Image
from rinktrack.core.rink import BOARDS_HEIGHT_M, GOAL_DEPTH_M, GOAL_HEIGHT_M, GOAL_WIDTH_M, Rink
from rinktrack.cv import brush
from rinktrack.simulation import textures
from rinktrack.simulation.camera import Camera

_PANELS = 80
_YELLOW, _SKY_BLUE = (60, 190, 215), (210, 160, 90)
_BOARD, _POST, _GOAL_FRAME = (220,) * 3, (150,) * 3, (40, 40, 200)


class Arena:
    def __init__(self, rink: Rink, rng: Generator, crowd: Image | None = None) -> None:
        """`crowd` is a picture to fill the stands with, in place of drawn spectators."""
        self._rink = rink
        self._ice = textures.paint_ice(rink, rng)
        self._crowd = textures.paint_crowd(rng) if crowd is None else crowd
        is_yellow = rng.random() < 0.85
        self._kick_plate = (rng.normal(0, 18, 3) + (_YELLOW if is_yellow else _SKY_BLUE)).tolist()
        self._glass_top_m, self._glass_clarity = rng.uniform(2.4, 3.6), rng.uniform(0.72, 0.98)
        self._adverts = [textures.paint_advert(rng) for _ in range(13)]
        self._rail = brush.random_colour(rng, 60, 200)
        outline = rink.boards()
        along_m = np.r_[0, np.linalg.norm(np.diff(outline, axis=0), axis=1).cumsum()]
        joints_m = np.linspace(0, along_m[-1], _PANELS + 1)
        self._joints_m = np.column_stack([np.interp(joints_m, along_m, xs) for xs in outline.T])

    def draw_background(self, camera: Camera) -> Image:
        """Return the picture of all that people stand in front of."""
        image, ice = np.zeros((2, *camera.size[::-1], 3), np.uint8)
        # The stands are one plane that rises behind the far boards.
        stands = np.array([[1, 0, 0], [0, -0.7, 25 * self._rink.width_m], [0, -0.7, 0], [0, 0, 50]])
        brush.warp(self._crowd, camera.projection @ stands, image, cv2.BORDER_WRAP)
        texture_to_rink = np.linalg.inv(textures.rink_to_ice_texture(self._rink))
        brush.warp(self._ice, camera.rink_to_image @ texture_to_rink, ice, cv2.BORDER_REPLICATE)
        on_ice = np.zeros(image.shape[:2], np.uint8)
        brush.fill(on_ice, self._joints_px(camera, 0), [1])
        cv2.copyTo(ice, on_ice, image)
        foot, plate, top = (self._joints_px(camera, z_m) for z_m in (0, 0.2, BOARDS_HEIGHT_M))
        facing = self._faces_camera(camera)
        for panel in np.flatnonzero(facing).tolist():
            brush.fill(image, _quad(top, foot, panel), self._kick_plate)
            brush.fill(image, _quad(top, plate, panel), _BOARD)
            if panel % 5:
                advert = self._adverts[panel % len(self._adverts)]
                brush.stick_on(image, advert, _quad(top, plate, panel))
        self._draw_rail_and_glass(image, camera, facing)
        for sign in (-1, 1):
            self._draw_goal(image, camera, sign)
        return image

    def draw_near_boards(self, image: Image, owner: Image, camera: Camera) -> None:
        """Draw the boards that hide skates, and clear them in the map of who owns each pixel."""
        foot, top = self._joints_px(camera, 0), self._joints_px(camera, BOARDS_HEIGHT_M)
        near = ~self._faces_camera(camera)
        for panel in np.flatnonzero(near).tolist():
            brush.fill(image, _quad(top, foot, panel), (45, 40, 40))
            brush.fill(owner, _quad(top, foot, panel), [0])
        self._draw_rail_and_glass(image, camera, near)

    def _draw_rail_and_glass(self, image: Image, camera: Camera, panels: Bools) -> None:
        top, glass = (self._joints_px(camera, z_m) for z_m in (BOARDS_HEIGHT_M, self._glass_top_m))
        panes = np.zeros(image.shape[:2], np.uint8)
        for panel in np.flatnonzero(panels).tolist():
            brush.fill(panes, _quad(glass, top, panel), [1])
        haze = cv2.convertScaleAbs(
            image, alpha=self._glass_clarity, beta=160 * (1 - self._glass_clarity)
        )
        cv2.copyTo(haze, panes, image)
        for panel in np.flatnonzero(panels).tolist():
            px_per_m = abs(top[panel, 1] - glass[panel, 1]) / (self._glass_top_m - BOARDS_HEIGHT_M)
            brush.stroke(image, top[panel : panel + 2], self._rail, 0.08 * px_per_m)
            brush.stroke(image, np.array([top[panel], glass[panel]]), _POST, 0.02 * px_per_m)

    def _draw_goal(self, image: Image, camera: Camera, sign: int) -> None:
        mouth = np.array([[0, -0.5, 0], [0, -0.5, 1], [0, 0.5, 1], [0, 0.5, 0]])
        back = np.array([[1, -0.4, 0], [0.5, -0.4, 1], [0.5, 0.4, 1], [1, 0.4, 0]])
        scale = [sign * GOAL_DEPTH_M, GOAL_WIDTH_M, GOAL_HEIGHT_M]
        corners_m = np.array([mouth, back]) * scale + [sign * self._rink.goal_line_x_m, 0, 0]
        (mouth_px, back_px), px_per_m = camera.project(corners_m)
        for share in np.linspace(0.2, 1, 5):
            brush.stroke(image, mouth_px + share * (back_px - mouth_px), (185,) * 3, 1)
        base_px = np.array([mouth_px[0], back_px[0], back_px[3], mouth_px[3]])
        for frame_px in (base_px, mouth_px):
            brush.stroke(image, frame_px, _GOAL_FRAME, 0.05 * float(px_per_m.mean()))

    def _joints_px(self, camera: Camera, height_m: float) -> Floats:
        return camera.project(np.insert(self._joints_m, 2, height_m, axis=1))[0]

    def _faces_camera(self, camera: Camera) -> Bools:
        along = np.diff(self._joints_m, axis=0)
        to_camera = camera.position_m[:2] - self._joints_m[:-1]
        return along[:, 0] * to_camera[:, 1] > along[:, 1] * to_camera[:, 0]


def _quad(upper_px: Floats, lower_px: Floats, panel: int) -> Floats:
    """Corners clockwise from the top left, as seen from the ice."""
    return np.array([upper_px[panel + 1], upper_px[panel], lower_px[panel], lower_px[panel + 1]])
