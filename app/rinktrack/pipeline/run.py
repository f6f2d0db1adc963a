"""A run folder: writing it whole, and opening it again."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from rinktrack.core.errors import InputError
from rinktrack.core.files import atomic_path, read_text
from rinktrack.core.rink import Rink
from rinktrack.pipeline.events import EVENTS_FILE

FORMAT_VERSION = 1
INFO_FILE, FRAMES_FILE, TRACKS_FILE = "run.json", "frames.parquet", "tracks.parquet"
PUCK_FILE, SKATING_FILE = "puck.parquet", "skating.parquet"
MOT_FILE, VIDEO_FILE, PIECES_FOLDER = "mot.txt", "annotated.mp4", "pieces"


class Run:
    """The results for one input. Tables are read when first used."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        path = self.folder / INFO_FILE
        try:
            self.info: dict[str, Any] = json.loads(read_text(path))
            is_newer = self.info["format_version"] > FORMAT_VERSION
        except (json.JSONDecodeError, KeyError, TypeError) as error:
            raise InputError(f"{path}: not the record of a run") from error
        if is_newer:
            raise InputError(f"{path}: written by a newer rinktrack; upgrade to open it")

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

    def __repr__(self) -> str:
        return f"Run({str(self.folder)!r})"


def write_info(folder: Path, info: dict[str, Any]) -> None:
    with atomic_path(folder / INFO_FILE) as draft:
        text = json.dumps({"format_version": FORMAT_VERSION} | info, indent=2)
        draft.write_text(text + "\n", encoding="utf-8")


def check_free(folder: Path, overwrite: bool) -> None:
    if (folder / INFO_FILE).exists():
        if not overwrite:
            raise InputError(f"{folder}: holds a run; pass --overwrite or choose another -o")
    elif folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder}: exists and is not a run; choose another -o")


@contextmanager
def new_run_folder(folder: Path, overwrite: bool) -> Iterator[Path]:
    """Yield a folder to fill. An earlier run is replaced only once the block has succeeded."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".rinktrack-", dir=folder.parent) as scratch:
        draft = Path(scratch, "run")
        draft.mkdir()
        yield draft
        check_free(folder, overwrite)  # somebody may have taken the name meanwhile
        if not folder.exists():
            draft.rename(folder)
            return
        # Files that the user put beside the earlier run stay.
        shutil.rmtree(folder / PIECES_FOLDER, ignore_errors=True)
        for name in (VIDEO_FILE, PUCK_FILE, SKATING_FILE, EVENTS_FILE):
            (folder / name).unlink(missing_ok=True)
        for path in draft.iterdir():
            path.replace(folder / path.name)
