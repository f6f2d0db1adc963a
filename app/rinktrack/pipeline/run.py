"""A run folder: its files, and opening it."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from rinktrack.core.errors import InputError
from rinktrack.core.files import atomic_path, read_text
from rinktrack.core.rink import Rink
from rinktrack.pipeline.events import EVENTS_FILE
from rinktrack.report.writing import REPORT_FILE

FORMAT_VERSION = 1
INFO_FILE, FRAMES_FILE, TRACKS_FILE = "run.json", "frames.parquet", "tracks.parquet"
PUCK_FILE, SKATING_FILE = "puck.parquet", "skating.parquet"
MOT_FILE, VIDEO_FILE, PIECES_FOLDER = "mot.txt", "annotated.mp4", "pieces"
OPTIONAL_FILES = (PUCK_FILE, SKATING_FILE, EVENTS_FILE, VIDEO_FILE, REPORT_FILE)
BEING_REPLACED = "being_replaced"  # all that run.json says while its files are swapped


class Run:
    """The results for one input. Tables are read when first used."""

    def __init__(self, folder: str | Path, was_finished: bool = False) -> None:
        self.folder, self.info = Path(folder), read_info(Path(folder))
        self.was_finished = was_finished  # before the call to `track` that returned it
        if self.info.get(BEING_REPLACED):
            raise InputError(f"{folder}: was being replaced; repeat the command that tracked it")

    @cached_property
    def frames(self) -> pl.DataFrame:
        return pl.read_parquet(self.folder / FRAMES_FILE, glob=False)

    @cached_property
    def tracks(self) -> pl.DataFrame:
        return pl.read_parquet(self.folder / TRACKS_FILE, glob=False)

    @cached_property
    def puck(self) -> pl.DataFrame | None:
        """None if the run did not look for it."""
        return self._optional(PUCK_FILE)

    @cached_property
    def skating(self) -> pl.DataFrame | None:
        return self._optional(SKATING_FILE)

    @cached_property
    def events(self) -> pl.DataFrame | None:
        return self._optional(EVENTS_FILE)

    @property
    def rink(self) -> Rink | None:
        return Rink(**self.info["rink"]) if self.info["rink"] else None

    def _optional(self, name: str) -> pl.DataFrame | None:
        path = self.folder / name
        return pl.read_parquet(path, glob=False) if path.exists() else None

    def __fspath__(self) -> str:
        """A run goes wherever its folder does, as in `analyze("passes", run)`."""
        return str(self.folder)

    def __repr__(self) -> str:
        return f"Run({str(self.folder)!r})"


def read_info(folder: Path) -> dict[str, Any]:
    path = folder / INFO_FILE
    try:
        info = json.loads(read_text(path))
        is_newer = info["format_version"] > FORMAT_VERSION
    except (json.JSONDecodeError, KeyError, TypeError) as error:
        raise InputError(f"{path}: not the record of a run") from error
    if is_newer:
        raise InputError(f"{path}: written by a newer rinktrack; upgrade to open it")
    return info


def write_info(folder: Path, info: dict[str, Any]) -> None:
    with atomic_path(folder / INFO_FILE) as draft:
        text = json.dumps({"format_version": FORMAT_VERSION} | info, indent=2)
        draft.write_text(text + "\n", encoding="utf-8")
