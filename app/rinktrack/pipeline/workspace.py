"""Where a run is made: a hidden folder beside its own, which one process holds at a time."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from rinktrack.core.errors import InputError, warn
from rinktrack.core.files import atomic_path, read_text, remove_drafts
from rinktrack.pipeline import run
from rinktrack.pipeline.request import Request, differences, digest_of

_REQUEST_FILE = "request.json"


class Workspace:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._root = folder.resolve().with_name(f".{folder.resolve().name}.unfinished")

    @contextmanager
    def held(self) -> Iterator[Self]:
        """The system frees the lock when its process dies. Only stored stretches outlive it."""
        try:
            lock = FileLock(self._root / "lock").acquire(timeout=0)
        except Timeout as error:
            raise InputError(f"{self._folder}: another run is writing it; wait for that") from error
        with lock:
            for folder in (self._folder, *self._root.glob("*/"), *self._root.glob("*/*/")):
                remove_drafts(folder)
            try:
                yield self
            finally:
                if not any(self._root.glob(f"*/{run.PIECES_FOLDER}/[0-9]*")):
                    shutil.rmtree(self._root, ignore_errors=True)

    def finished(self, request: Request, overwrite: bool) -> run.Run | None:
        """Return the run if this request has made it already. Refuse a folder that is taken."""
        if not (self._folder / run.INFO_FILE).exists():
            if self._folder.exists() and (self._folder.is_file() or any(self._folder.iterdir())):
                raise InputError(f"{self._folder}: exists and is not a run; choose another -o")
            return None
        if overwrite or run.read_info(self._folder).get(run.BEING_REPLACED):
            return None
        earlier = run.Run(self._folder, was_finished=True)
        if changed := differences(earlier.info["request"], request):
            raise InputError(
                f"{self._folder}: holds a run with another {changed}; "
                "pass --overwrite or choose another -o"
            )
        return earlier

    def draft_for(self, request: Request) -> Path:
        """Return the folder to fill, with the pieces that the same request has left there."""
        draft = self._root / digest_of(request)
        if not (draft / _REQUEST_FILE).exists():
            for other in self._root.glob(f"*/{_REQUEST_FILE}"):
                changed = differences(json.loads(read_text(other)), request)
                warn(
                    f"{self._folder}: starting afresh, as the unfinished run had another {changed}"
                )
            with atomic_path(draft / _REQUEST_FILE) as path:
                path.write_text(json.dumps(request), encoding="utf-8")
        return draft

    def publish(self, draft: Path) -> None:
        """Move a whole run into its folder. Files that the user put beside an earlier run stay."""
        (draft / _REQUEST_FILE).unlink()
        if self._folder.exists():
            run.write_info(self._folder, {run.BEING_REPLACED: True})
            shutil.rmtree(self._folder / run.PIECES_FOLDER, ignore_errors=True)
            for name in run.OPTIONAL_FILES:
                (self._folder / name).unlink(missing_ok=True)
            for path in sorted(draft.iterdir(), key=lambda path: path.name == run.INFO_FILE):
                shutil.move(path, self._folder / path.name)
        else:
            draft.rename(self._folder)
        for other in self._root.glob("*/"):
            shutil.rmtree(other)
