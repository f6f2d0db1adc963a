"""The part of the merge that needs the rink: each scene's mapping, and its puck."""

from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from rinktrack.core import tables
from rinktrack.core.arrays import Floats
from rinktrack.core.rink import Rink
from rinktrack.cv.mapping.camera_path import follow_camera
from rinktrack.cv.mapping.key_frames import choose_rink, fit_key_frames, fit_usual_rinks, promising
from rinktrack.cv.mapping.mapping import Mapping, transform
from rinktrack.cv.mapping.point_pairs import PickedView, map_by_points
from rinktrack.cv.mapping.pose import projection, view_to_pixels
from rinktrack.cv.mapping.quality import suits_people
from rinktrack.cv.video import Source
from rinktrack.pipeline.piece_files import load_pieces
from rinktrack.pipeline.pieces import Piece
from rinktrack.pipeline.settings import RinkSettings
from rinktrack.pipeline.workers import Workers
from rinktrack.trackers.puck import follow_puck
from rinktrack.trackers.timeline import Timeline
from rinktrack.trackers.tracklets import Tracklet

_FRAMES_TO_CHOOSE_BY = 40
_PUCK_BEYOND_BOARDS_M = 0.8  # a puck in the air seems farther away than it is


class Mapper:
    """Maps the scenes of one run. `rink` is None if it was to be found and no frame fits one."""

    def __init__(
        self,
        source: Source,
        settings: RinkSettings,
        views: list[PickedView],
        pieces: Path,
        workers: Workers | None,
    ) -> None:
        self._source, self._views = source, views
        self.rink = settings.stated_rink()
        spread, aspect = workers.spread if workers else map, source.aspect
        keyed = {p.frame[0]: p.line_points for p in load_pieces(pieces) if len(p.key_frame)}
        if self.rink is None and keyed:
            points = np.concatenate([each[promising(each, 3)] for each in keyed.values()])
            points = points[promising(points, _FRAMES_TO_CHOOSE_BY)]
            self.rink = choose_rink(spread(partial(fit_usual_rinks, aspect=aspect), points))
        self._fits = {}  # by the first frame of each piece
        if self.rink:
            fit = partial(fit_key_frames, rink=self.rink, aspect=aspect)
            self._fits = dict(zip(keyed, spread(fit, keyed.values()), strict=True))

    def map_scene(self, scene: list[Piece], timeline: Timeline) -> Mapping:
        frame = np.concatenate([piece.frame for piece in scene])
        motion = np.concatenate([piece.camera_motion for piece in scene])
        if self._views:
            return map_by_points(self._views, frame, motion)
        keyed = [piece for piece in scene if len(piece.key_frame)]
        if self.rink is None or not keyed:
            return Mapping.unknown(len(frame))
        fits = [self._fits[piece.frame[0]] for piece in keyed]
        poses, qualities = map(np.concatenate, zip(*fits, strict=True))
        key = np.concatenate([piece.key_frame for piece in keyed]) - frame[0]
        to_pixels = view_to_pixels(self._source.size, self._source.aspect)
        people_px = [xyxy_px for piece in keyed for xyxy_px in _people_on_key_frames(piece)]
        for row in np.flatnonzero(qualities):
            qualities[row] *= suits_people(to_pixels @ projection(poses[row]), people_px[row])
        return follow_camera(timeline.time_s, motion, key, poses, qualities, to_pixels)


def _people_on_key_frames(piece: Piece) -> list[Floats]:
    frame = np.concatenate([[], *(tracklet.frame for tracklet in piece.tracklets)])
    xyxy_px = np.vstack([np.empty((0, 4)), *(tracklet.xyxy_px for tracklet in piece.tracklets)])
    return [xyxy_px[frame == key] for key in piece.key_frame]


def puck_table(
    scene: list[Piece], timeline: Timeline, mapping: Mapping, rink: Rink, people: list[Tracklet]
) -> pl.DataFrame:
    """Return one row for each frame. With nobody in the scene, there is no puck either."""
    frames = np.concatenate([piece.frame for piece in scene])
    table = pl.DataFrame({"frame": frames, "time_s": timeline.time_s})
    if people:
        frame = np.concatenate([piece.puck_frame for piece in scene])
        uv_px, score = np.hsplit(np.concatenate([piece.puck_candidates for piece in scene]), [2])
        xy_m = transform(mapping.image_to_rink[frame - frames[0]], uv_px)
        possible = ~(rink.beyond_boards_m(xy_m) > _PUCK_BEYOND_BOARDS_M)
        is_mapped = bool(np.isfinite(mapping.quality).any())
        path_px, seen = follow_puck(
            frame[possible], uv_px[possible], score[possible, 0], timeline, people, is_mapped
        )
        path_m = rink.keep_inside(transform(mapping.image_to_rink, path_px), 0)
        columns = dict(
            zip(("u_px", "v_px", "x_m", "y_m"), np.hstack([path_px, path_m]).T, strict=True)
        )
        table = table.hstack(pl.DataFrame(columns, nan_to_null=True))
        table = table.with_columns(
            interpolated=pl.when(pl.col("u_px").is_not_null()).then(pl.Series(~seen))
        )
    return tables.conform(table, tables.PUCK)
