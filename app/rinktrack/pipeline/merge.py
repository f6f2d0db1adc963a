"""The second step of a run, which needs no pixels: pieces become tracks with ids and teams."""

from collections.abc import Iterable
from itertools import groupby

import numpy as np
import polars as pl

from rinktrack.core import tables
from rinktrack.core.arrays import Ints
from rinktrack.core.people import ROLES, TEAMS
from rinktrack.pipeline.pieces import Piece
from rinktrack.pipeline.settings import RunSettings
from rinktrack.trackers.linking import link
from rinktrack.trackers.offline import finish_scene
from rinktrack.trackers.teams import decide_roles, decide_teams
from rinktrack.trackers.timeline import Timeline
from rinktrack.trackers.tracklets import Tracklet


def merge_pieces(
    pieces: Iterable[Piece], size: tuple[int, int], settings: RunSettings
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the frames table and the tracks table."""
    frame_tables: list[pl.DataFrame] = []
    tracks: list[Tracklet] = []
    for _, group in groupby(pieces, lambda piece: piece.scene):
        scene = list(group)
        frame_tables += map(_frames_table, scene)
        tracks += _scene_tracks(scene, size, settings)
    frames = pl.concat(frame_tables)
    tracks.sort(key=lambda track: (track.frame[0], track.xyxy_px[0, 0]))
    return frames, _tracks_table(tracks, frames, settings.hockey)


def _scene_tracks(
    scene: list[Piece], size: tuple[int, int], settings: RunSettings
) -> list[Tracklet]:
    tracklets = [tracklet for piece in scene for tracklet in piece.tracklets]
    time_s = np.concatenate([piece.time_s for piece in scene])
    camera_motion = np.concatenate([piece.camera_motion for piece in scene])
    timeline = Timeline(int(scene[0].frame[0]), time_s, camera_motion, size)
    if settings.tracker == "offline":
        return finish_scene(tracklets, timeline, settings.offline)
    # The other trackers only need back what they would have remembered from the piece before.
    piece = np.repeat(np.arange(len(scene)), [len(piece.tracklets) for piece in scene])
    memory_s = max(settings.frame_tracker.drop_after_s, 1.5 * np.diff(time_s).max(initial=0))
    return link(
        tracklets, timeline, settings.offline.link, memory_s, lambda a, b: piece[b] == piece[a] + 1
    )


def _frames_table(piece: Piece) -> pl.DataFrame:
    motion = piece.camera_motion.reshape(-1, 6)
    table = pl.DataFrame({"frame": piece.frame, "time_s": piece.time_s, "camera_motion": motion})
    known = pl.when(pl.Series(np.isfinite(motion[:, 0]))).then(
        pl.col("camera_motion").arr.to_list()
    )
    return tables.conform(table.with_columns(scene=piece.scene, camera_motion=known), tables.FRAMES)


def _tracks_table(tracks: list[Tracklet], frames: pl.DataFrame, hockey: bool) -> pl.DataFrame:
    if not tracks:
        return pl.DataFrame(schema=tables.TRACKS)
    track = np.repeat(np.arange(len(tracks)), [len(track.frame) for track in tracks])
    score = np.concatenate([track.score for track in tracks])
    table = pl.DataFrame(
        np.concatenate([track.xyxy_px for track in tracks]), tables.BOX_COLUMNS, orient="row"
    ).with_columns(
        frame=np.concatenate([track.frame for track in tracks]),
        track_id=track + 1,
        score=pl.Series(score, nan_to_null=True),
        interpolated=np.isnan(score),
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
