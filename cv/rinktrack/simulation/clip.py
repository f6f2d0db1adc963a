"""A simulated broadcast as files: a MOTChallenge sequence, with all its labels as tables."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import numpy as np
import polars as pl

from rinktrack.core import tables
from rinktrack.core.people import ROLES, TEAMS, UNKNOWN
from rinktrack.core.sequences import INFO_FILE
from rinktrack.core.threads import map_ahead, usable_cores
from rinktrack.cv.video import VideoWriter
from rinktrack.simulation import lineup
from rinktrack.simulation.broadcast import Broadcast, View
from rinktrack.simulation.play import at_time

_NEW_STAY_AFTER_S = 40 / 30  # Vats et al. (2022): longer out of sight means out of view
_MIN_VISIBILITY = 0.15  # gt.txt leaves out people of whom less shows
_EVENTS = {"frame": pl.Int64, "time_s": pl.Float64, "type": pl.String} | {
    "player_id": pl.Int64,
    "receiver_id": pl.Int64,
    "x_m": pl.Float64,
    "y_m": pl.Float64,
}


def write_clip(broadcast: Broadcast, folder: str | Path, fps: float = 30) -> Path:
    """Write video.mp4, seqinfo.ini, roster.csv and the labels in gt/. Return the video's path."""
    folder = Path(folder)
    (folder / "gt").mkdir(parents=True, exist_ok=True)
    times_s = (np.arange(round(broadcast.duration_s * fps)) / fps).tolist()
    views = map_ahead(broadcast.render, times_s, usable_cores(), ahead=2 * usable_cores())
    frames, people = [], []
    with VideoWriter(folder / "video.mp4", broadcast.size, fps) as video:
        for frame, (time_s, view) in enumerate(zip(times_s, views, strict=True), 1):
            video.write(view.image, time_s)
            when = {"frame": frame, "time_s": time_s}
            frames.append(when | _describe_frame(view))
            people += [when | person for person in _describe_people(view, broadcast, time_s)]

    frames_table = pl.DataFrame(frames, infer_schema_length=None)
    tracks = _number_stays(pl.DataFrame(people, infer_schema_length=None))
    tracks = tables.conform(
        tracks, {**tables.TRACKS, "visibility": pl.Float64(), "legible": pl.Boolean()}
    )
    tracks.write_parquet(folder / "gt/tracks.parquet")
    tables.conform(frames_table, tables.FRAMES).write_parquet(folder / "gt/frames.parquet")
    tables.conform(frames_table, tables.PUCK).write_parquet(folder / "gt/puck.parquet")
    _events(broadcast, fps, len(times_s)).write_parquet(folder / "gt/events.parquet")
    _roster(broadcast).write_csv(folder / "roster.csv")
    for name, ids in (("gt.txt", "track_id"), ("gt_personnel.txt", "player_id")):
        tracks.filter(pl.col("visibility") >= _MIN_VISIBILITY).select(
            "frame", ids, *tables.CORNER_AND_SIZE, flag=1, kind=1, visibility="visibility"
        ).write_csv(folder / "gt" / name, include_header=False, float_precision=2)
    width, height = broadcast.size
    (folder / INFO_FILE).write_text(
        f"[Sequence]\nframeRate={fps}\nseqLength={len(times_s)}\nimWidth={width}\nimHeight={height}\n"
    )
    return folder / "video.mp4"


def _describe_frame(view: View) -> dict[str, object]:
    u_px, v_px = (None, None) if view.puck_px is None else view.puck_px.tolist()
    x_m, y_m = view.puck_m.tolist()
    image_to_rink = np.linalg.inv(view.camera.rink_to_image).ravel().tolist()
    puck = {"u_px": u_px, "v_px": v_px, "x_m": x_m, "y_m": y_m, "interpolated": False}
    return {"scene": 1, "image_to_rink": image_to_rink} | puck


def _describe_people(
    view: View, broadcast: Broadcast, time_s: float
) -> Iterator[dict[str, object]]:
    velocity_mps = at_time(broadcast.play.velocity_mps, time_s)[view.person]
    names = (*tables.BOX_COLUMNS, "x_m", "y_m", "vx_mps", "vy_mps", "visibility")
    numbers = np.column_stack([view.xyxy_px, view.xy_m, velocity_mps, view.visibility])
    people = zip(view.person.tolist(), view.legible.tolist(), numbers.tolist(), strict=True)
    for person, legible, row in people:
        team = lineup.TEAM[person]
        yield dict(zip(names, row, strict=True)) | {
            "player_id": person + 1,
            "role": ROLES[lineup.ROLE[person]],
            "team": None if team == UNKNOWN else TEAMS[team],
            "jersey": broadcast.outfits[person].number,
            "legible": legible,
            "interpolated": False,
        }


def _number_stays(people: pl.DataFrame) -> pl.DataFrame:
    gap_s = pl.col("time_s").diff().over("player_id")
    starts = (gap_s > _NEW_STAY_AFTER_S).fill_null(True)
    stays = people.sort("player_id", "frame").with_columns(track_id=starts.cum_sum())
    return stays.sort("frame", "track_id")


def _roster(broadcast: Broadcast) -> pl.DataFrame:
    """Names hold the `player_id`, so that a named track can be checked at a glance."""
    clubs = ("Home", "Away")
    rows = [
        (clubs[team], outfit.number, f"Player {person}", ROLES[outfit.role], TEAMS[team])
        for person, (team, outfit) in enumerate(zip(lineup.TEAM, broadcast.outfits, strict=True), 1)
        if team != UNKNOWN
    ]
    return pl.DataFrame(rows, ("team", "number", "name", "position", "kit"), orient="row")


def _events(broadcast: Broadcast, fps: float, frame_count: int) -> pl.DataFrame:
    rows = [
        asdict(event)
        | {
            "frame": round(event.time_s * fps) + 1,
            "player_id": event.person + 1,
            "receiver_id": None if event.receiver == lineup.NOBODY else event.receiver + 1,
        }
        for event in broadcast.play.events
    ]
    return pl.DataFrame(rows, _EVENTS).filter(pl.col("frame") <= frame_count)
