"""The seqinfo.ini of a MOTChallenge sequence folder."""

import configparser
from pathlib import Path
from typing import Annotated

from pydantic import Field, PositiveFloat, PositiveInt

from rinktrack.core.errors import InputError
from rinktrack.core.settings import Settings, override

MAX_FRAME = 10_000_000  # 46 hours at 60 frames/s
INFO_FILE = "seqinfo.ini"
_FIELDS = {
    "framerate": "fps",
    "seqlength": "frame_count",
    "imwidth": "width_px",
    "imheight": "height_px",
    "imdir": "picture_folder",
}


class SequenceInfo(Settings):
    fps: PositiveFloat | None = None
    frame_count: Annotated[int, Field(gt=0, le=MAX_FRAME)] | None = None
    width_px: PositiveInt | None = None
    height_px: PositiveInt | None = None
    picture_folder: str = "img1"


def is_sequence(folder: Path) -> bool:
    parts = (INFO_FILE, "img1", "gt/gt.txt", "det/det.txt")
    return any((folder / part).exists() for part in parts)


def find_sequences(folder: Path) -> list[Path]:
    """Return the sequence folders directly inside a folder that is not one itself."""
    if not folder.is_dir() or is_sequence(folder):
        return []
    return sorted(filter(is_sequence, folder.iterdir()))


def read_sequence_info(folder: Path) -> SequenceInfo:
    """Read what the folder states; with no file, nothing is known."""
    parser, path = configparser.ConfigParser(interpolation=None), folder / INFO_FILE
    try:
        parser.read(path, encoding="utf-8-sig")
    except (configparser.Error, UnicodeError) as error:
        raise InputError(f"{path}: expected [Sequence] and then name=value lines") from error
    entries = {key: value for section in parser.values() for key, value in section.items()}
    stated = {field: entries[key] for key, field in _FIELDS.items() if key in entries}
    return override(SequenceInfo(), stated, path)
