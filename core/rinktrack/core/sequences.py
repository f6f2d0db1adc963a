"""The seqinfo.ini of a MOTChallenge sequence folder."""

import configparser
from dataclasses import dataclass
from pathlib import Path

from rinktrack.core.errors import InputError
from rinktrack.core.files import read_text

MAX_FRAME = 10_000_000  # 46 hours at 60 frames/s
INFO_FILE = "seqinfo.ini"


@dataclass(frozen=True)
class SequenceInfo:
    fps: float | None = None
    frame_count: int | None = None
    width_px: int | None = None
    height_px: int | None = None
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
        parser.read_string(read_text(path) if path.exists() else "")
    except configparser.Error as error:
        raise InputError(f"{path}: expected [Sequence] and then name=value lines") from error
    entries = {key: value for section in parser.values() for key, value in section.items()}

    def number(name: str) -> float | None:
        if name.lower() not in entries:
            return None
        text = entries[name.lower()].replace(",", ".")
        if not (text.replace(".", "", 1).isdecimal() and 0 < float(text) <= MAX_FRAME):
            raise InputError(f"{path}: {name} must be a number above 0, up to {MAX_FRAME:,}")
        return float(text)

    length, width, height = (
        int(n) if (n := number(name)) else None for name in ("seqLength", "imWidth", "imHeight")
    )
    return SequenceInfo(number("frameRate"), length, width, height, entries.get("imdir", "img1"))
