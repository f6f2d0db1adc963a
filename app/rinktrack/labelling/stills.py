"""Pictures of the labelled frames of a video."""

from pathlib import Path

import cv2

from rinktrack.core.errors import InputError
from rinktrack.cv.video import open_source


def size_of(video: str | Path) -> tuple[int, int]:
    return open_source(video, fps=1).size


def save_stills(video: str | Path, paths: dict[int, Path]) -> None:
    """Write each frame number's picture to its path."""
    source, last = open_source(video, fps=1), max(paths, default=0)
    for frame in source.frames():
        if path := paths.get(frame.number):
            cv2.imencode(path.suffix, frame.image(source.size))[1].tofile(path)
        if frame.number >= last:
            return
    for path in paths.values():
        path.unlink(missing_ok=True)
    raise InputError(f"{video}: ends before frame {last} of the labels; is it the right video?")
