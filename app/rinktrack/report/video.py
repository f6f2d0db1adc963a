"""The annotated video: each person's ring, tag and trail, the puck, and a map of the rink."""

import textwrap
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from rinktrack.core.arrays import Floats, Image
from rinktrack.core.errors import InputWarning
from rinktrack.core.files import atomic_path
from rinktrack.core.rink import Rink
from rinktrack.core.tables import BOX_COLUMNS, PUCK, conform
from rinktrack.core.threads import map_ahead, usable_cores
from rinktrack.cv.video import Frame, Source, VideoWriter
from rinktrack.report.marks import draw_legend, draw_person, draw_puck, draw_trail
from rinktrack.report.rink_marks import RinkMap, draw_fitted_lines

_MAX_AREA_PX = 1920 * 1088
_TRAIL_S = 0.8


@dataclass(frozen=True, eq=False)
class Annotations:
    """A run's tables, and what to draw of them."""

    frames: pl.DataFrame
    tracks: pl.DataFrame
    puck: pl.DataFrame | None
    rink: Rink
    fitted_lines: bool
    clubs: dict[str, str]  # by kit


def write_annotated_video(
    source: Source, pictures: Iterable[Frame], shown: Annotations, path: Path
) -> None:
    """Draw a run's tables on the `pictures` that they were made from."""
    width, height = source.size[0] * source.pixel_aspect, source.size[1]
    shrink = min(1, np.sqrt(_MAX_AREA_PX / (width * height)))
    size = max(round(width * shrink / 2), 1) * 2, max(round(height * shrink / 2), 1) * 2
    painter = _Painter(shown, source, size)
    start_s = shown.frames["time_s"][0]
    with (
        warnings.catch_warnings(action="ignore", category=InputWarning),  # tracking gave them
        atomic_path(path) as draft,
        VideoWriter(draft, size, source.fps) as video,
    ):
        workers = min(usable_cores(), 4)
        for image, time_s in map_ahead(painter.paint, pictures, workers, ahead=2 * workers):
            video.write(image, time_s - start_s)


def _label(row: dict[str, Any]) -> str:
    """Say who it is, as in "#14 Name · 31". The track's id comes last, for corrections."""
    who = [
        "G" if row["role"] == "goalie" else None,
        None if row["jersey"] is None else f"#{row['jersey']}",
        row["name"] and textwrap.shorten(row["name"], 24, placeholder="…"),
    ]
    if not any(who[1:]) and row["player_id"] not in (None, row["track_id"]):
        who.append(f"P{row['player_id']}")
    return " · ".join(filter(None, [" ".join(filter(None, who)), str(row["track_id"])]))


class _Painter:
    def __init__(self, shown: Annotations, source: Source, size: tuple[int, int]) -> None:
        frames, tracks, self._shown = shown.frames, shown.tracks, shown
        self._map = RinkMap(shown.rink, size)
        self._image_to_rink = frames["image_to_rink"].list.to_array(9).to_numpy().reshape(-1, 3, 3)
        self._xy_m = tracks.select("x_m", "y_m").to_numpy()
        puck = conform(frames, PUCK) if shown.puck is None else shown.puck
        self._puck = (
            puck.select("u_px", "v_px", "x_m", "y_m", "interpolated").cast(pl.Float64).to_numpy()
        )
        self._size, self._scale = size, np.divide(size, source.size)
        self._first_frame = frames["frame"][0]
        self._trail_frames = round(_TRAIL_S * source.fps)
        steady = frames["camera_motion"].fill_null([1.0, 0, 0, 0, 1, 0])
        self._motion = steady.list.to_array(6).to_numpy().reshape(-1, 2, 3)
        self._frame, self._track_id = tracks["frame"].to_numpy(), tracks["track_id"].to_numpy()
        self._xyxy_px = tracks.select(BOX_COLUMNS).to_numpy()
        self._group_of = {
            track_id: team or ("official" if role == "official" else None)
            for track_id, role, team in tracks.select("track_id", "role", "team").unique().rows()
        }
        self._groups = sorted(filter(None, set(self._group_of.values())))

    def paint(self, frame: Frame) -> tuple[Image, float]:
        image = frame.image(self._size)
        since = max(frame.number - self._trail_frames, self._first_frame)
        first, now, last = np.searchsorted(self._frame, [since, frame.number, frame.number + 1])
        skates_px = self._skates_px(slice(first, last), since, frame.number)
        rows = now + np.argsort(self._xyxy_px[now:last, 3])
        image_to_rink = self._image_to_rink[frame.number - self._first_frame]
        rink_to_image = None
        if np.isfinite(image_to_rink).all():
            rink_to_image = np.diag([*self._scale, 1]) @ np.linalg.inv(image_to_rink)
            if self._shown.fitted_lines:
                draw_fitted_lines(image, self._shown.rink, rink_to_image)
        for track_id in self._track_id[rows]:
            own = self._track_id[first:last] == track_id
            draw_trail(image, skates_px[own], self._group_of[track_id])
        for row in rows.tolist():
            who = self._shown.tracks.row(row, named=True)
            xyxy_px = self._xyxy_px[row] * np.tile(self._scale, 2)
            draw_person(image, xyxy_px, _label(who), self._group_of[who["track_id"]])
        puck = self._puck[frame.number - self._first_frame]
        if np.isfinite(puck[0]):
            draw_puck(image, puck[:2] * self._scale, was_seen=not puck[4])
        if rink_to_image is not None:
            groups = [self._group_of[track_id] for track_id in self._track_id[rows]]
            self._map.draw(image, rink_to_image, self._xy_m[rows], groups, puck[2:4])
        draw_legend(image, self._groups, self._shown.clubs)
        return image, frame.time_s

    def _skates_px(self, rows: slice, since: int, now: int) -> Floats:
        """Where these rows' skates were, as spots on the ice in the picture of frame `now`."""
        to_now = [np.eye(3)[:2]]
        for motion in self._motion[since + 1 - self._first_frame : now + 1 - self._first_frame][
            ::-1
        ]:
            to_now.append(to_now[-1] @ np.vstack([motion, [0, 0, 1]]))
        x1, y1, x2, y2 = self._xyxy_px[rows].T
        skates = np.column_stack([(x1 + x2) / 2, y2 - 0.05 * (y2 - y1), np.ones(len(x1))])
        return (np.array(to_now)[now - self._frame[rows]] @ skates[..., None])[..., 0] * self._scale
