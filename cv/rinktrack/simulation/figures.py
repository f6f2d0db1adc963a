"""People drawn as rounded limbs around a skeleton in three dimensions."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from rinktrack.core.arrays import Floats, Image
from rinktrack.core.people import GOALIE, OFFICIAL, SKATER
from rinktrack.cv import brush
from rinktrack.cv.images import resize
from rinktrack.simulation.camera import Camera
from rinktrack.simulation.outfits import BLACK, WHITE, Outfit

_SKIN = (140, 160, 210)
_SHOWN_FACING, _LEGIBLE_FACING = 0.35, 0.55  # cosines of the angle between gaze and line of sight


@dataclass(frozen=True, eq=False)
class Pose:
    xy_m: Floats
    heading_rad: float
    effort: float  # 0 when gliding upright, 1 at full stride
    stride_rad: float


@dataclass(frozen=True, eq=False)
class _Limb:
    ends_m: list[Floats]  # forward, left and up from the point between the skates
    width_m: float
    colour: brush.Colour
    is_body: bool = True


@dataclass(frozen=True, eq=False)
class Figure:
    body: list[tuple[Floats, float]]  # without the stick, as line ends and widths in pixels
    number_px: Floats | None  # the number's corners, if it faces the camera well enough to read


def draw_person(image: Image, camera: Camera, pose: Pose, outfit: Outfit) -> Figure:
    cos, sin = np.cos(pose.heading_rad), np.sin(pose.heading_rad)
    to_rink = outfit.stature * np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
    origin_m = np.append(pose.xy_m, 0)
    limbs, back_m = _skeleton(pose, outfit)
    ends_m = np.array([limb.ends_m for limb in limbs]) @ to_rink + origin_m
    ends_px, px_per_m = camera.project(ends_m)
    widths_px = np.array([limb.width_m for limb in limbs]) * px_per_m.mean() * outfit.stature
    distance_m = np.linalg.norm(ends_m.mean(axis=1) - camera.position_m, axis=1)
    for index in np.argsort(-distance_m):
        colour = np.array(limbs[index].colour)
        brush.stroke(image, ends_px[index], (0.72 * colour).tolist(), widths_px[index])
        lit_px = ends_px[index] - 0.12 * widths_px[index]
        brush.stroke(image, lit_px, colour.tolist(), 0.6 * widths_px[index])
    from_camera = pose.xy_m - camera.position_m[:2]
    facing = 0 if outfit.number is None else from_camera @ [cos, sin] / np.linalg.norm(from_camera)
    number_px = camera.project(back_m @ to_rink + origin_m)[0]
    if facing > _SHOWN_FACING:
        ink = WHITE if max(outfit.jersey) < 200 else tuple(0.7 * c for c in outfit.trim)
        brush.stick_on(image, _patch(str(outfit.number), ink, tuple(outfit.jersey)), number_px)
    body = [(ends_px[i], widths_px[i]) for i, limb in enumerate(limbs) if limb.is_body]
    return Figure(body, number_px if facing > _LEGIBLE_FACING else None)


@lru_cache(maxsize=128)
def _patch(digits: str, ink: tuple[float, ...], cloth: tuple[float, ...]) -> Image:
    sign = brush.lettering(digits, (96, 96), ink, cloth)
    rows, columns = np.nonzero((sign != sign[0, 0]).any(axis=2))
    inked = sign[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
    patch = np.full((24, 24, 3), cloth, np.uint8)
    margin = 1 if len(digits) > 1 else 6
    patch[2:-2, margin:-margin] = resize(inked, (24 - 2 * margin, 20))
    return patch


def _skeleton(pose: Pose, outfit: Outfit) -> tuple[list[_Limb], Floats]:
    """Return the limbs, and the corners of the number on the back."""
    crouch = {SKATER: 0.4 + 0.6 * pose.effort, GOALIE: 1.1, OFFICIAL: 0.4 * pose.effort}[
        outfit.role
    ]
    bulk = {SKATER: 1.0, GOALIE: 1.3, OFFICIAL: 0.85}[outfit.role]
    left = np.array([0, 1.0, 0])
    hip = np.array([-0.15 * crouch, 0, 1.02 - 0.2 * crouch])
    spine = 0.52 * np.array([np.sin(0.85 * crouch), 0, np.cos(0.85 * crouch)])
    neck = hip + spine
    head = neck + np.array([0.07, 0, 0.22])
    limbs = [
        _Limb([hip + 0.25 * spine, neck - 0.15 * spine], 0.42 * bulk, outfit.jersey),
        _Limb([head, head + np.array([0.02, 0, 0])], 0.24, outfit.helmet),
        _Limb([head + np.array([0.07, 0, -0.08])] * 2, 0.14, _SKIN),
    ]
    for side in (-1, 1):
        push = pose.effort * max(side * np.sin(pose.stride_rad), 0)
        stance_m = 0.42 if outfit.role == GOALIE else 0.18
        ankle = np.array([-0.55 * push, side * (stance_m + 0.35 * push), 0.12])
        knee = (hip + ankle) / 2 + np.array([0.25 * crouch * (1 - push), 0.06 * side, 0])
        shoulder = neck + 0.22 * side * bulk * left - 0.1 * spine
        swing_m = 0.15 * side * pose.effort * np.sin(pose.stride_rad)
        hand = shoulder + np.array([0.25 * crouch + swing_m, 0.1 * side * (bulk - 0.7), -0.5])
        elbow = (shoulder + hand) / 2 + np.array([-0.1, 0.1 * side, 0])
        shin = (0.32, WHITE) if outfit.role == GOALIE else (0.16, outfit.socks)
        limbs += [
            _Limb([hip + 0.1 * side * left, knee], 0.25 * bulk, outfit.pants),
            _Limb([knee, ankle], *shin),
            _Limb([ankle - [0.08, 0, 0.05], ankle - [-0.14, 0, 0.06]], 0.11, BLACK),
            _Limb([shoulder, elbow], 0.18 * bulk, outfit.jersey),
            _Limb([elbow, hand], 0.14 * bulk, outfit.trim),
            _Limb([hand, hand], 0.17 * bulk**2, outfit.gloves),
        ]
    if outfit.role == OFFICIAL:
        for angle in np.linspace(0, 2 * np.pi, 9, endpoint=False):
            out = 0.18 * np.array([np.cos(angle), np.sin(angle), 0])
            limbs.append(_Limb([hip + out + 0.1 * spine, neck + out], 0.025, BLACK))
    else:
        heel = np.array([1.0, 0.3 * np.sin(pose.stride_rad / 2), 0.02])
        limbs += [
            _Limb([hand, heel], 0.025, BLACK, is_body=False),
            _Limb([heel, heel + np.array([0.2, -0.2, 0])], 0.05, BLACK, is_body=False),
        ]
    behind = 0.2 * bulk * np.cross(spine / 0.52, left)
    corners = [(0.92, 1), (0.92, -1), (0.24, -1), (0.24, 1)]
    return limbs, np.array([hip + behind + up * spine + 0.17 * s * left for up, s in corners])
