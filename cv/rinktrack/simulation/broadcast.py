"""One simulated stretch of a broadcast, which can be rendered at any moment."""

from dataclasses import dataclass

import cv2
import numpy as np

from rinktrack.core.arrays import Bools, Floats, Image, Ints
from rinktrack.core.people import GOALIE
from rinktrack.core.rink import NHL, Rink
from rinktrack.cv import brush
from rinktrack.simulation.arena import Arena
from rinktrack.simulation.camera import Camera, Operator
from rinktrack.simulation.figures import Figure, Pose, draw_person
from rinktrack.simulation.lineup import PEOPLE, ROLE
from rinktrack.simulation.outfits import BLACK, dress_people
from rinktrack.simulation.play import STEP_S, at_time, simulate_play

_PUCK = PEOPLE + 1  # in the map of owners, where 0 is nobody and a person is their index plus 1
_PUCK_WIDTH_M = 0.076
_LEGIBLE_HEIGHT_PX = 13


@dataclass(frozen=True, eq=False)
class View:
    """A picture and its exact labels. Rows are the people of whom anything shows."""

    image: Image
    camera: Camera
    person: Ints  # (N,), as in `lineup`
    xyxy_px: Floats  # (N, 4), the body as far as it is visible
    visibility: Floats  # (N,), the share of the body's pixels that show
    xy_m: Floats  # (N, 2)
    legible: Bools  # (N,), whether the number, `Broadcast.outfits[person].number`, can be read
    puck_m: Floats
    puck_px: Floats | None  # None where it is hidden or out of view


class Broadcast:
    """The seed fixes the play, the arena, the kits and the camera.

    Skaters are about 95 px tall at 720p; a `zoom` of 1.15 gives the 110 px of an NHL broadcast.
    """

    def __init__(
        self,
        seed: int,
        duration_s: float,
        size: tuple[int, int] = (1280, 720),
        rink: Rink = NHL,
        crowd: Image | None = None,
        zoom: float = 1.0,
    ) -> None:
        play_rng, rng = np.random.default_rng(seed).spawn(2)
        self.duration_s, self.size = duration_s, size
        self.play = simulate_play(rink, duration_s, play_rng)
        self.outfits = dress_people(rng)
        self._arena = Arena(rink, rng, crowd)
        self.operator = Operator(rink, self.play, size, zoom, rng)
        speed_mps = np.nan_to_num(np.linalg.norm(self.play.velocity_mps, axis=2))
        self._stride_rad = rng.uniform(0, 7, PEOPLE) + (2 + 0.6 * speed_mps).cumsum(0) * STEP_S

    def render(self, time_s: float, camera: Camera | None = None) -> View:
        """Show a moment as the operator frames it, or through another camera."""
        camera = camera or self.operator.camera_at(time_s)
        image = self._arena.draw_background(camera)
        owner = np.zeros(image.shape[:2], np.uint8)
        xy_m, puck_m = at_time(self.play.xy_m, time_s), at_time(self.play.puck_m, time_s)
        puck_px, px_per_m = camera.project(np.append(puck_m, 0))
        for canvas, colour in ((image, BLACK), (owner, [_PUCK])):
            brush.stroke(canvas, np.array([puck_px] * 2), colour, float(_PUCK_WIDTH_M * px_per_m))

        figures, body_areas = {}, {}
        for person in np.argsort(-np.linalg.norm(xy_m - camera.position_m[:2], axis=1)).tolist():
            if _may_show(camera, xy_m[person]):
                pose = self._pose(person, time_s)
                figures[person] = draw_person(image, camera, pose, self.outfits[person])
                body_areas[person] = _claim_pixels(owner, figures[person].body, person + 1)
        self._arena.draw_near_boards(image, owner, camera)

        counts = cv2.calcHist([owner], [0], None, [256], [0, 256]).ravel()
        shown = np.array([person for person in sorted(body_areas) if counts[person + 1]], int)
        xyxy_px = [_visible_box(owner, figures[person].body, person + 1) for person in shown]
        return View(
            cv2.GaussianBlur(image, (3, 3), 0.6),
            camera,
            shown,
            np.array(xyxy_px, float).reshape(-1, 4),
            np.array([min(counts[person + 1] / body_areas[person], 1) for person in shown], float),
            xy_m[shown],
            np.array([_is_legible(owner, figures[person], person + 1) for person in shown], bool),
            puck_m,
            puck_px if counts[_PUCK] else None,
        )

    def _pose(self, person: int, time_s: float) -> Pose:
        xy_m = at_time(self.play.xy_m[:, person], time_s)
        velocity_mps = at_time(self.play.velocity_mps[:, person], time_s)
        # Slow skaters watch the puck, and fast ones look where they are going.
        to_puck = at_time(self.play.puck_m, time_s) - xy_m
        gaze = to_puck / np.linalg.norm(to_puck).clip(2) + velocity_mps * (ROLE[person] != GOALIE)
        effort = min(float(np.linalg.norm(velocity_mps)) / 6, 1)
        stride_rad = float(at_time(self._stride_rad[:, person], time_s))
        return Pose(xy_m, float(np.arctan2(gaze[1], gaze[0])), effort, stride_rad)


def _may_show(camera: Camera, xy_m: Floats) -> bool:
    if np.isnan(xy_m[0]):
        return False
    waist_px, px_per_m = camera.project(np.append(xy_m, 1))
    half_px = np.array(camera.size) / 2
    return bool((np.abs(waist_px - half_px) < half_px + 1.5 * px_per_m).all())


def _claim_pixels(owner: Image, body: list[tuple[Floats, float]], label: int) -> int:
    """Mark a body in the map of owners. Return its whole area, in or out of the picture."""
    corner_px, far_corner_px = _bounds_px(body)
    alone = np.zeros((far_corner_px - corner_px)[::-1], np.uint8)
    for ends_px, width_px in body:
        brush.stroke(owner, ends_px, [label], width_px)
        brush.stroke(alone, ends_px - corner_px, [1], width_px)
    return cv2.countNonZero(alone)


def _bounds_px(body: list[tuple[Floats, float]]) -> Ints:
    ends_px = np.vstack([ends_px for ends_px, _ in body])
    margin_px = max(width_px for _, width_px in body) + 1
    return np.floor([ends_px.min(axis=0) - margin_px, ends_px.max(axis=0) + margin_px]).astype(int)


def _visible_box(owner: Image, body: list[tuple[Floats, float]], label: int) -> list[int]:
    (left, top), (right, bottom) = _bounds_px(body).clip(0)
    x, y, width, height = cv2.boundingRect((owner[top:bottom, left:right] == label).view(np.uint8))
    return [left + x, top + y, left + x + width, top + y + height]


def _is_legible(owner: Image, figure: Figure, label: int) -> bool:
    """Whether the number faces the camera, is large enough, and nothing hides any of it."""
    corners_px = figure.number_px
    if corners_px is None or np.ptp(corners_px[:, 1]) < _LEGIBLE_HEIGHT_PX:
        return False
    inner_px = (0.7 * corners_px + 0.3 * corners_px.mean(axis=0)).astype(int)
    is_inside = ((inner_px >= 0) & (inner_px < owner.shape[::-1])).all()
    return bool(is_inside and (owner[inner_px[:, 1], inner_px[:, 0]] == label).all())
