"""What every kind of source gives."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from rinktrack.core.arrays import Image
from rinktrack.core.errors import InputError

MAX_SIDE_PX = 16_384


@dataclass(frozen=True)
class Frame:
    number: int  # from 1
    time_s: float  # since the first frame
    # Makes the upright picture at a width and height, so that unused frames cost little.
    image: Callable[[tuple[int, int]], Image]


@dataclass(frozen=True)
class Source:
    path: Path
    size: tuple[int, int]  # of the first frame, upright: the pixel space of all results
    fps: float  # on average
    frame_count: int | None  # as announced, so only good for showing progress
    frames: Callable[[], Iterator[Frame]]  # each call starts again
    pixel_aspect: float = 1.0  # the width of a pixel over its height
    has_pictures: bool = True

    def __post_init__(self) -> None:
        if not 0 < min(self.size) <= max(self.size) <= MAX_SIDE_PX:
            width, height = self.size
            raise InputError(f"{self.path}: is {width}×{height}; sides go from 1 to {MAX_SIDE_PX}")

    @property
    def aspect(self) -> float:
        return self.pixel_aspect * self.size[0] / self.size[1]


def between(source: Source, start_s: float = 0, end_s: float | None = None) -> Iterator[Frame]:
    """Yield the frames from `start_s` up to but not including `end_s`.

    Earlier frames are decoded and dropped, since only counting them gives true frame numbers.
    """
    rounding_s = 1e-6
    for frame in source.frames():
        if end_s is not None and frame.time_s >= end_s - rounding_s:
            return
        if frame.time_s >= start_s - rounding_s:
            yield frame
