"""The second step of a run, which needs no pixels: pieces become the run's tables."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from rinktrack.core import tables
from rinktrack.core.arrays import Floats
from rinktrack.core.rink import LARGEST, Rink
from rinktrack.cv.mapping.mapping import Mapping
from rinktrack.cv.views import VIEW_NAMES
from rinktrack.pipeline.editing import Edited
from rinktrack.pipeline.naming import Told, name_people
from rinktrack.pipeline.on_rink import Mapper, puck_table
from rinktrack.pipeline.pieces import Piece, in_scenes
from rinktrack.pipeline.replays import with_replays
from rinktrack.pipeline.scenes import scene_tracks
from rinktrack.pipeline.settings import RunSettings
from rinktrack.pipeline.stored_mapping import StoredMapper
from rinktrack.pipeline.warm_ups import with_warm_ups
from rinktrack.trackers.people.doubts import with_doubts
from rinktrack.trackers.people.stays import Stay
from rinktrack.trackers.positions import place_on_rink
from rinktrack.trackers.teams import decide_roles, decide_teams
from rinktrack.trackers.timeline import Timeline


@dataclass(frozen=True, eq=False)
class Merged:
    frames: pl.DataFrame
    tracks: pl.DataFrame
    puck: pl.DataFrame | None
    rink: Rink | None
    mappings: list[Mapping]  # one for each scene
    clubs: dict[str, str]  # by kit
    digest: str  # of the tracks before any correction, which go by their ids


def merge_pieces(
    pieces: Iterable[Piece],
    size: tuple[int, int],
    settings: RunSettings,
    mapper: Mapper | StoredMapper | None,
    told: Told,
) -> Merged:
    """Without a mapper, the rink and the puck are left out."""
    frame_tables, puck_tables, mappings = [], [], []
    stays: list[Stay] = []
    rink = (mapper and mapper.rink) or LARGEST
    for number, scene in enumerate(in_scenes(pieces), 1):
        time_s = np.concatenate([piece.time_s for piece in scene])
        camera_motion = np.concatenate([piece.camera_motion for piece in scene])
        timeline = Timeline(int(scene[0].frame[0]), time_s, camera_motion, size)
        mapping = mapper.map_scene(scene, timeline) if mapper else Mapping.unknown(len(time_s))
        tracks = scene_tracks(scene, timeline, settings)
        for whole in tracks:
            track, motion = place_on_rink(whole, timeline, mapping, rink)
            if settings.players_only:
                track = replace(track, readings=track.readings[:0])
            if len(motion):
                stays.append(Stay(track, motion, number, timeline))
        frame_tables.append(_frames_table(number, scene, timeline, mapping))
        if mapper:
            mappings.append(mapping)
            puck_tables.append(puck_table(scene, timeline, mapping, rink, tracks))
    is_hockey = settings.hockey and bool(stays)
    stays = with_doubts(_with_roles_and_teams(stays)) if is_hockey else stays
    stays.sort(key=lambda stay: (stay.track.frame[0], stay.track.xyxy_px[0, 0]))
    spans = np.array([stay.track.frame[[0, -1]] for stay in stays], "<i8")
    edited = Edited(dict(enumerate(stays, 1)))
    edited.apply(told.corrections)
    table, clubs = _tracks_table(edited.stays), dict[str, str]()
    if is_hockey or told.corrections:
        table, clubs = name_people(table, edited, told.roster)
    frames = pl.concat(frame_tables, rechunk=True)
    table = tables.conform(table.sort("frame", "track_id"), tables.TRACKS)
    if mapper and is_hockey:
        frames = with_replays(with_warm_ups(frames, table), table)
    return Merged(
        frames,
        table,
        pl.concat(puck_tables) if puck_tables else None,
        mapper.rink if mapper else None,
        mappings,
        clubs,
        hashlib.sha256(spans.tobytes()).hexdigest()[:16],
    )


def _frames_table(
    number: int, scene: list[Piece], timeline: Timeline, mapping: Mapping
) -> pl.DataFrame:
    view = pl.Series(np.concatenate([piece.view for piece in scene]))
    table = pl.DataFrame({"time_s": timeline.time_s}).with_columns(
        frame=pl.int_range(pl.len()) + timeline.first_frame,
        scene=number,
        view=view.replace_strict(VIEW_NAMES, default=None),
        camera_motion=_as_lists(timeline.camera_motion),
        image_to_rink=_as_lists(mapping.image_to_rink),
        mapping_quality=pl.Series(mapping.quality, nan_to_null=True),
    )
    return tables.conform(table, tables.FRAMES)


def _as_lists(matrices: Floats) -> pl.Expr:
    rows = matrices.reshape(len(matrices), -1)
    return pl.when(pl.Series(np.isfinite(rows[:, 0]))).then(pl.Series(rows).arr.to_list())


def _with_roles_and_teams(stays: list[Stay]) -> list[Stay]:
    roles = decide_roles(np.array([stay.track.role_votes for stay in stays]))
    teams = decide_teams(np.array([stay.track.kit for stay in stays]), roles)
    return [
        replace(stay, role=role, team=team)
        for stay, role, team in zip(stays, roles.tolist(), teams.tolist(), strict=True)
    ]


def _tracks_table(stays: dict[int, Stay]) -> pl.DataFrame:
    if not stays:
        return pl.DataFrame(schema=tables.TRACKS)
    each = stays.values()
    numbers = [np.column_stack([s.time_s, s.track.xyxy_px, s.track.score, s.motion]) for s in each]
    names = ("time_s", *tables.BOX_COLUMNS, "score", "x_m", "y_m", "vx_mps", "vy_mps")
    return pl.DataFrame(np.vstack(numbers), names, orient="row", nan_to_null=True).with_columns(
        frame=np.concatenate([stay.track.frame for stay in each]),
        track_id=np.repeat(list(stays), list(map(len, numbers))),
        interpolated=pl.col("score").is_null(),
    )
