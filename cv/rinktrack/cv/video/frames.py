"""What every kind of source gives."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from rinktrack.core.arrays import Image
from rinktrack.core.errors import InputError
from rinktrack.core.picture_size import MAX_SIDE_PX

_ROUNDING_S = 1e-6


@dataclass(frozen=True)
class Frame:
    number: int  # from 1
    time_s: float  # since the first frame
    # Makes the upright picture at a width and height, so that unused frames cost little.
    image: Callable[[tuple[int, int]], Image]


class FrameReader(Protocol):
    def __call__(self, first: int = 1, device: str = "cpu") -> Iterator[Frame]:
        """Yield the frames from number `first` on. A CUDA device decodes them if it can."""


@dataclass(frozen=True)
class Source:
    path: Path
    size: tuple[int, int]  # of the first frame, upright: the pixel space of all results
    fps: float  # on average
    frame_count: int | None  # without `time_of`, only as announced
    frames: FrameReader
    # The time of a frame by its number. None if only decoding all the earlier frames can tell.
    time_of: Callable[[int], float] | None
    pixel_aspect: float = 1.0  # the width of a pixel over its height
    has_pictures: bool = True

    def __post_init__(self) -> None:
        if not 0 < min(self.size) <= max(self.size) <= MAX_SIDE_PX:
            width, height = self.size
            raise InputError(f"{self.path}: is {width}×{height}; sides go from 1 to {MAX_SIDE_PX}")

    @property
    def aspect(self) -> float:
        return self.pixel_aspect * self.size[0] / self.size[1]


def numbers_between(source: Source, start_s: float, end_s: float | None) -> range | None:
    """Return the numbers of the frames that `between` yields, if they can be told in advance."""
    if source.time_of is None:
        return None
    every = range(1, (source.frame_count or 0) + 1)
    first, end = (
        None if time_s is None else bisect_left(every, time_s - _ROUNDING_S, key=source.time_of)
        for time_s in (start_s, end_s)
    )
    return every[first:end]


def between(
    source: Source,
    start_s: float = 0,
    end_s: float | None = None,
    first: int = 1,
    device: str = "cpu",
) -> Iterator[Frame]:
    """Yield the frames from `start_s` up to but not including `end_s`, and none before `first`."""
    if (numbers := numbers_between(source, start_s, end_s)) is not None:
        first = max(first, numbers.start)
    for frame in source.frames(first, device):
        if end_s is not None and frame.time_s >= end_s - _ROUNDING_S:
            return
        if frame.time_s >= start_s - _ROUNDING_S:
            yield frame


def evenly_spaced(fps: float) -> Callable[[int], float]:
    return lambda number: (number - 1) / fps
