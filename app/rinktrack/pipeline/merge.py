"""The second step of a run, which needs no pixels: pieces become the run's tables."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import polars as pl

from rinktrack.core import tables
from rinktrack.core.arrays import Floats, Ints
from rinktrack.core.people import ROLES, TEAMS
from rinktrack.core.rink import LARGEST
from rinktrack.cv.mapping.mapping import Mapping
from rinktrack.pipeline.on_rink import Mapper, puck_table
from rinktrack.pipeline.pieces import Piece
from rinktrack.pipeline.scenes import scene_tracks
from rinktrack.pipeline.settings import RunSettings
from rinktrack.trackers.positions import place_on_rink
from rinktrack.trackers.teams import decide_roles, decide_teams
from rinktrack.trackers.timeline import Timeline
from rinktrack.trackers.tracklets import Tracklet


@dataclass(frozen=True, eq=False)
class Merged:
    frames: pl.DataFrame
    tracks: pl.DataFrame
    puck: pl.DataFrame | None


def merge_pieces(
    pieces: Iterable[Piece], size: tuple[int, int], settings: RunSettings, mapper: Mapper | None
) -> Merged:
    """Without a mapper, the rink and the puck are left out."""
    frame_tables, puck_tables = [], []
    placed: list[tuple[Tracklet, Floats]] = []
    rink = (mapper and mapper.rink) or LARGEST
    for _, group in groupby(pieces, lambda piece: piece.scene):
        scene = list(group)
        time_s = np.concatenate([piece.time_s for piece in scene])
        camera_motion = np.concatenate([piece.camera_motion for piece in scene])
        timeline = Timeline(int(scene[0].frame[0]), time_s, camera_motion, size)
        mapping = mapper.map_scene(scene, timeline) if mapper else Mapping.unknown(len(time_s))
        tracks = scene_tracks(scene, timeline, settings)
        results = (place_on_rink(track, timeline, mapping, rink) for track in tracks)
        placed += [(track, motion) for track, motion in results if len(motion)]
        frame_tables.append(_frames_table(scene[0].scene, timeline, camera_motion, mapping))
        if mapper:
            puck_tables.append(puck_table(scene, timeline, mapping, rink, tracks))
    frames = pl.concat(frame_tables)
    placed.sort(key=lambda pair: (pair[0].frame[0], pair[0].xyxy_px[0, 0]))
    puck = pl.concat(puck_tables) if puck_tables else None
    return Merged(frames, _tracks_table(placed, frames, settings.hockey), puck)


def _frames_table(scene: int, timeline: Timeline, motion: Floats, mapping: Mapping) -> pl.DataFrame:
    table = pl.DataFrame({"time_s": timeline.time_s}).with_columns(
        frame=pl.int_range(pl.len()) + timeline.first_frame,
        scene=scene,
        camera_motion=_as_lists(motion),
        image_to_rink=_as_lists(mapping.image_to_rink),
        mapping_quality=pl.Series(mapping.quality, nan_to_null=True),
    )
    return tables.conform(table, tables.FRAMES)


def _as_lists(matrices: Floats) -> pl.Expr:
    rows = matrices.reshape(len(matrices), -1)
    return pl.when(pl.Series(np.isfinite(rows[:, 0]))).then(pl.Series(rows).arr.to_list())


def _tracks_table(
    placed: list[tuple[Tracklet, Floats]], frames: pl.DataFrame, hockey: bool
) -> pl.DataFrame:
    if not placed:
        return pl.DataFrame(schema=tables.TRACKS)
    tracks = [track for track, _ in placed]
    track = np.repeat(np.arange(len(tracks)), [len(track.frame) for track in tracks])
    numbers = np.vstack([np.column_stack([t.xyxy_px, t.score, motion]) for t, motion in placed])
    names = (*tables.BOX_COLUMNS, "score", "x_m", "y_m", "vx_mps", "vy_mps")
    table = pl.DataFrame(numbers, names, orient="row", nan_to_null=True).with_columns(
        frame=np.concatenate([track.frame for track in tracks]),
        track_id=track + 1,
        interpolated=pl.col("score").is_null(),
    )
    if hockey:
        roles = decide_roles(np.array([track.role_votes for track in tracks]))
        teams = decide_teams(np.array([track.kit for track in tracks]), roles)
        table = table.with_columns(
            role=_named(roles, ROLES)[track], team=_named(teams, TEAMS)[track]
        )
    table = table.join(frames.select("frame", "time_s"), "frame").sort("frame", "track_id")
    return tables.conform(table, tables.TRACKS)


def _named(indices: Ints, names: tuple[str, ...]) -> pl.Series:
    """Turn indices into names, and UNKNOWN into null."""
    return pl.Series([*names, None]).gather(indices)
