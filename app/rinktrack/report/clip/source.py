"""What a run folder holds, as the page and the figures need it."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

import polars as pl

from rinktrack.analytics import schema
from rinktrack.analytics.games import scan_table
from rinktrack.core.errors import InputError
from rinktrack.core.files import read_text
from rinktrack.core.people import TEAMS
from rinktrack.core.rink import Rink
from rinktrack.core.tables import FRAMES, PUCK, TRACKS, conform

# Somebody who has no player_id is known by their one track.
PERSON = pl.coalesce("player_id", -pl.col("track_id")).alias("person")
GROUP = pl.coalesce("team", pl.when(pl.col("role") == "official").then("role"), pl.lit("unknown"))
TAG = pl.coalesce(pl.format("#{}", "jersey"), pl.col("track_id").cast(pl.String)).alias("tag")
_BROWSERS_PLAY = (".mp4", ".m4v", ".mov", ".webm")


@dataclass(frozen=True, eq=False)
class Clip:
    folder: Path
    source: dict[str, Any]  # as in run.json
    fps: float
    size_px: tuple[int, int]
    clubs: dict[str, str]  # by kit
    rink: Rink | None
    frames: pl.DataFrame
    tracks: pl.DataFrame
    puck: pl.DataFrame | None
    skating: pl.DataFrame | None
    events: pl.DataFrame

    @classmethod
    def open(cls, folder: str | Path) -> Self:
        path = (folder := Path(folder)) / "run.json"
        if not path.is_file():
            raise InputError(f"{folder}: not a run; make one with rinktrack track")
        text = read_text(path)
        try:
            info = json.loads(text)
            source, rink = info["source"], Rink(**info["rink"]) if info["rink"] else None
            stated = float(source["fps"]), (int(source["width_px"]), int(source["height_px"]))
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"{path}: not the record of a finished run") from error

        def table(name: str) -> pl.DataFrame:
            return scan_table(folder / f"{name}.parquet").collect()

        held = {path.stem for path in folder.glob("*.parquet")}
        return cls(
            folder,
            source,
            *stated,
            info.get("clubs") or {},
            rink,
            conform(table("frames"), FRAMES),
            conform(table("tracks"), TRACKS).sort("frame", maintain_order=True),
            conform(table("puck"), PUCK) if "puck" in held else None,
            table("skating") if "skating" in held else None,
            table("events") if "events" in held else pl.DataFrame(schema=schema.EVENTS),
        )

    @property
    def name(self) -> str:
        return self.folder.resolve().name

    @property
    def group_names(self) -> dict[str, str]:
        teams = {kit: self.clubs.get(kit, f"{kit.capitalize()} kit") for kit in TEAMS}
        return teams | {"official": "Officials", "unknown": "No team"}

    def video_for(self, page: Path) -> dict[str, Any] | None:
        """Link to the annotated video, or else to the source if a browser can play that."""
        video, starts_at_s = self.folder / "annotated.mp4", self.frames["time_s"][0]
        if not (is_annotated := video.is_file()):
            video, starts_at_s = Path(self.source["path"]), 0.0
            video = video / "video.mp4" if video.is_dir() else video
            has_own_times = not self.source.get("given_fps")
            if not (video.suffix.lower() in _BROWSERS_PLAY and video.is_file() and has_own_times):
                return None
        try:
            relative = os.path.relpath(video.resolve(), page.resolve().parent)
            address = quote(os.fsencode(Path(relative).as_posix()))
        except ValueError:  # on another drive
            address = video.resolve().as_uri()
        return {"address": address, "starts_at_s": starts_at_s, "is_annotated": is_annotated}
