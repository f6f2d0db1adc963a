"""The marks drawn on a frame. Sizes follow the picture's height."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from rinktrack.core.arrays import Floats, Image
from rinktrack.report.tags import draw_tag, tag_width_px

# Fill and ink, blue first. Blue and orange stay apart for colour-blind eyes, and show on ice.
_WHITE, _BLACK = (255, 255, 255), (20, 20, 20)
COLOURS = {
    "dark": ((190, 90, 0), _WHITE),
    "light": ((0, 159, 245), _BLACK),
    "official": ((60, 60, 60), _WHITE),
    None: ((130, 160, 0), _WHITE),
}
PUCK_COLOUR = (150, 0, 220)
_SHIFT = 3


def draw_person(image: Image, xyxy_px: Floats, label: str, group: str | None) -> None:
    """Draw an open ring around the skates and a tag above the head."""
    x1, y1, x2, y2 = xyxy_px
    radius_px = 0.24 * (y2 - y1) + 0.15 * (x2 - x1)
    centre = _fixed(np.array([(x1 + x2) / 2, y2 - 0.05 * (y2 - y1)]))
    axes = _fixed(radius_px * np.array([1, 0.33]))
    width_px = max(round(len(image) / 360), 1)
    cv2.ellipse(image, centre, axes, 0, -35, 215, COLOURS[group][0], width_px, cv2.LINE_AA, _SHIFT)
    above_px = (x1 + x2) / 2, y1 - len(image) / 60
    draw_tag(image, label, above_px, _tag_height_px(image), *COLOURS[group])


def draw_trail(image: Image, points_px: Floats, group: str | None) -> None:
    if len(points_px) < 7:
        return
    # Averaging takes out the swing of each stride.
    padded = np.pad(points_px, ((3, 3), (0, 0)), "reflect", reflect_type="odd")
    path = np.lib.stride_tricks.sliding_window_view(padded, 7, axis=0).mean(axis=2)
    path = np.round(path * 2**_SHIFT).astype(np.int32)
    for share, width_px in ((0, len(image) / 720), (0.5, len(image) / 360)):
        part = [path[int(share * len(path)) :]]
        width = max(round(width_px), 1)
        cv2.polylines(image, part, False, COLOURS[group][0], width, cv2.LINE_AA, _SHIFT)


def draw_puck(image: Image, uv_px: Floats, was_seen: bool) -> None:
    radius, width_px = (
        round(len(image) / 65 * 2**_SHIFT),
        round(len(image) / 360) if was_seen else 1,
    )
    cv2.circle(image, _fixed(uv_px), radius, PUCK_COLOUR, max(width_px, 1), cv2.LINE_AA, _SHIFT)


def draw_legend(image: Image, groups: Sequence[str], clubs: Mapping[str, str]) -> None:
    left_px = height_px = _tag_height_px(image)
    for group in groups:
        text = group if group == "official" else clubs.get(group, f"{group} kit")
        width_px = tag_width_px(text, height_px)
        centre_px = left_px + width_px / 2, len(image) - 1.2 * height_px
        draw_tag(image, text, centre_px, height_px, *COLOURS[group])
        left_px += width_px + height_px // 2


def _tag_height_px(image: Image) -> int:
    return max(len(image), 400) // 40


def _fixed(pair: Floats) -> list[int]:
    return np.round(pair * 2**_SHIFT).astype(int).tolist()
