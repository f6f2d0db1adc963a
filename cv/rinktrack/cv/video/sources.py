"""Opening whatever the user points at: a video, a folder of pictures or a MOTChallenge sequence."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from rinktrack.core.arrays import Image
from rinktrack.core.errors import InputError
from rinktrack.core.pictures import pictures_among
from rinktrack.core.sequences import INFO_FILE, SequenceInfo, is_sequence, read_sequence_info
from rinktrack.cv.images import read_image, resize
from rinktrack.cv.video.files import open_video
from rinktrack.cv.video.frames import Frame, Source, evenly_spaced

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
    if pictures := pictures_among((folder if folder.is_dir() else path).absolute().iterdir()):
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

    def load(number: int, size: tuple[int, int]) -> Image:
        return resize(read_image(pictures[number - 1]), size)

    height, width = read_image(pictures[0]).shape[:2]
    return _numbered_source(path, (width, height), fps, len(pictures), load)


def _open_without_pictures(path: Path, info: SequenceInfo, fps: float | None) -> Source:
    count = info.frame_count
    if not (fps and count and info.width_px and info.height_px):
        raise InputError(
            f"{path}: holds no pictures, nor a {INFO_FILE} with frameRate, seqLength, imWidth and "
            "imHeight; for videos, name the files themselves"
        )

    def refuse(_number: int, _size: tuple[int, int]) -> Image:
        raise InputError(f"{path}: holds no pictures; track its boxes with --detections public")

    source = _numbered_source(path, (info.width_px, info.height_px), fps, count, refuse)
    return replace(source, has_pictures=False)


def _numbered_source(
    path: Path,
    size: tuple[int, int],
    fps: float,
    count: int,
    load: Callable[[int, tuple[int, int]], Image],
) -> Source:
    time_of = evenly_spaced(fps)

    def frames(first: int = 1, device: str = "cpu") -> Iterator[Frame]:
        return (Frame(n, time_of(n), partial(load, n)) for n in range(first, count + 1))

    return Source(path, size, fps, count, frames, time_of)
