"""Opening whatever the user points at: a video, a folder of pictures or a MOTChallenge sequence."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from rinktrack.core.arrays import Image
from rinktrack.core.errors import InputError
from rinktrack.core.pictures import pictures_among
from rinktrack.core.sequences import INFO_FILE, SequenceInfo, is_sequence, read_sequence_info
from rinktrack.cv.images import read_image, resize
from rinktrack.cv.video.files import open_video
from rinktrack.cv.video.frames import Frame, Source

_VIDEO_SUFFIXES = (".mp4", ".mkv", ".mov", ".avi")


def open_source(path: str | Path, fps: float | None = None) -> Source:
    """Open a source of frames. `fps` overrides the rate that the source states."""
    path = Path(path)
    if fps is not None and not 0 < fps < math.inf:
        raise InputError(f"--fps must be above 0; got {fps}")
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if not path.is_dir():
        return open_video(path, fps)
    info = read_sequence_info(path)
    folder = path / info.picture_folder
    if pictures := pictures_among((folder if folder.is_dir() else path).iterdir()):
        return _open_pictures(path, pictures, fps or info.fps)
    if (path / "video.mp4").exists():
        return replace(open_video(path / "video.mp4", fps or info.fps), path=path)
    return _open_without_pictures(path, info, fps or info.fps)


def source_of_labels(labels: Path) -> Path | None:
    """Return the sequence folder that labels are or lie in, or the video named like them."""
    if labels.is_dir():
        return labels if is_sequence(labels) else None
    if labels.parent.name == "gt":
        return labels.parent.parent
    return next((file for file in map(labels.with_suffix, _VIDEO_SUFFIXES) if file.exists()), None)


def _open_pictures(path: Path, pictures: list[Path], fps: float | None) -> Source:
    if fps is None:
        raise InputError(f"{path}: pictures have no times; give their rate, as in --fps 30")

    def frames() -> Iterator[Frame]:
        for index, picture in enumerate(pictures):
            yield Frame(index + 1, index / fps, partial(_load, picture))

    height, width = read_image(pictures[0]).shape[:2]
    return Source(path, (width, height), fps, len(pictures), frames)


def _open_without_pictures(path: Path, info: SequenceInfo, fps: float | None) -> Source:
    count = info.frame_count
    if not (fps and count and info.width_px and info.height_px):
        raise InputError(
            f"{path}: holds no pictures, nor a {INFO_FILE} with frameRate, seqLength, imWidth and "
            "imHeight; for videos, name the files themselves"
        )

    def refuse(_size: tuple[int, int]) -> Image:
        raise InputError(f"{path}: holds no pictures; track its boxes with --detections public")

    def frames() -> Iterator[Frame]:
        return (Frame(index + 1, index / fps, refuse) for index in range(count))

    return Source(path, (info.width_px, info.height_px), fps, count, frames, has_pictures=False)


def _load(picture: Path, size: tuple[int, int]) -> Image:
    return resize(read_image(picture), size)
