"""The marks drawn on a frame. Sizes follow the picture's height."""

from collections.abc import Sequence

import cv2
import numpy as np

from rinktrack.core.arrays import Floats, Image

# Fill and ink, blue first. Blue and orange stay apart for colour-blind eyes, and show on ice.
_WHITE, _BLACK = (255, 255, 255), (20, 20, 20)
COLOURS = {
    "dark": ((190, 90, 0), _WHITE),
    "light": ((0, 159, 245), _BLACK),
    "official": ((60, 60, 60), _WHITE),
    None: ((130, 160, 0), _WHITE),
}
PUCK_COLOUR = (150, 0, 220)
_FONT, _SHIFT = cv2.FONT_HERSHEY_SIMPLEX, 3


def draw_person(image: Image, xyxy_px: Floats, label: str, group: str | None) -> None:
    """Draw an open ring around the skates and a tag above the head."""
    x1, y1, x2, y2 = xyxy_px
    radius_px = 0.24 * (y2 - y1) + 0.15 * (x2 - x1)
    centre = _fixed(np.array([(x1 + x2) / 2, y2 - 0.05 * (y2 - y1)]))
    axes = _fixed(radius_px * np.array([1, 0.33]))
    width_px = max(round(len(image) / 360), 1)
    cv2.ellipse(image, centre, axes, 0, -35, 215, COLOURS[group][0], width_px, cv2.LINE_AA, _SHIFT)
    _draw_tag(image, label, (x1 + x2) / 2, max(y1 - len(image) / 60, len(image) / 60), group)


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


def draw_legend(image: Image, groups: Sequence[str]) -> None:
    unit_px = max(len(image), 400) / 720
    for place, group in enumerate(groups):
        text = group if group == "official" else f"{group} kit"
        _draw_tag(image, text, (55 + 90 * place) * unit_px, len(image) - 22 * unit_px, group)


def _draw_tag(image: Image, text: str, x_px: float, y_px: float, group: str | None) -> None:
    fill, ink = COLOURS[group]
    unit_px = max(len(image), 400) / 720
    scale, weight = 0.48 * unit_px, max(round(unit_px), 1)
    (width, height), _ = cv2.getTextSize(text, _FONT, scale, weight)
    left, middle = round(x_px - width / 2), round(y_px)
    ends = (left + round(3 * unit_px), middle), (left + width - round(3 * unit_px), middle)
    cv2.line(image, *ends, fill, round(18 * unit_px), cv2.LINE_AA)
    origin = left, middle + round(min(height / 2, 5 * unit_px))
    cv2.putText(image, text, origin, _FONT, scale, ink, weight, cv2.LINE_AA)


def _fixed(pair: Floats) -> list[int]:
    return np.round(pair * 2**_SHIFT).astype(int).tolist()
