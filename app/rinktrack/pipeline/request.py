"""What a user asked for, in a form that shows later whether anything has changed."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from rinktrack.pipeline.run import INFO_FILE
from rinktrack.pipeline.settings import RunSettings

Request = dict[str, str]  # a digest of each input, argument and setting
_WITHOUT_EFFECT_ON_TABLES = {"device", "video", "report"}
_NAMING_FILES = {"detector", "tracker", "reid", "solver", "roster", "model"}


def describe_request(
    settings: RunSettings, files: Mapping[str, str | Path | None], numbers: Mapping[str, Any]
) -> Request:
    """A file counts by its size and time, so that checking a season's videos takes no time."""
    stated = settings.model_dump(mode="json", exclude=_WITHOUT_EFFECT_ON_TABLES)
    parts = {name: _with_stamps(name, value) for name, value in stated.items()}
    parts |= {name: path and (_stamps(Path(path)) or str(path)) for name, path in files.items()}
    return {name: digest_of(value) for name, value in (parts | dict(numbers)).items()}


def differences(old: Mapping[str, str], new: Request) -> str:
    """Name what has changed. What the old request did not know of has not."""
    return ", ".join(name for name, digest in new.items() if old.get(name, digest) != digest)


def digest_of(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def _with_stamps(name: str, value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_stamps(key, part) for key, part in value.items()}
    if name in _NAMING_FILES and isinstance(value, str) and value != "default":
        script, _, _ = value.rpartition(":")
        if script.endswith(".py"):
            return value, _stamps(Path(script))
        if name != "tracker":
            return _stamps(Path(value)) or value
    return value


def _stamps(path: Path) -> list[tuple[str, int, int]]:
    files = sorted(_files_in(path)) if path.is_dir() else [path] if path.exists() else []
    return [(file.name, (status := file.stat()).st_size, status.st_mtime_ns) for file in files]


def _files_in(folder: Path) -> Iterator[Path]:
    """Yield the files here and one folder down, but not those of runs."""
    inner = [path for path in folder.glob("[!.]*/") if not (path / INFO_FILE).exists()]
    for each in (folder, *inner):
        yield from (path for path in each.glob("[!.]*") if path.is_file())
