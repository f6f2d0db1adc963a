"""Video files: their frames, each with its number and time."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

import av
from av.container import InputContainer

from rinktrack.core.errors import InputError, warn
from rinktrack.cv.video.decoding import decode, open_container, packets_of, to_image, video_stream
from rinktrack.cv.video.frames import Frame, Source, evenly_spaced
from rinktrack.cv.video.index import Index

_FRAMES_TO_CHECK_INDEX = 8


def open_video(path: Path, fps: float | None = None) -> Source:
    """Open a video. With `fps`, frames are evenly spaced at that rate whatever the file says."""
    with open_container(path) as container:
        stream = video_stream(container, path)
        decoded = (frame for frame in decode(stream, packets_of(container, stream)) if frame)
        if (first := next(decoded, None)) is None:
            raise InputError(f"{path}: no frame can be decoded; the file is damaged or cut short")
        stamps = [first.pts, *(frame.pts for frame in islice(decoded, _FRAMES_TO_CHECK_INDEX))]
        quarter_turns = round(first.rotation / 90) % 4
        size, pixel_aspect = (first.width, first.height), float(stream.sample_aspect_ratio or 1)
        if quarter_turns % 2:
            size, pixel_aspect = size[::-1], 1 / pixel_aspect
        stated_fps = float(stream.average_rate or stream.guessed_rate or 25)
        frame_count = round(_stated_duration_s(container, stream) * stated_fps) or None
    with open_container(path) as container:
        stream = video_stream(container, path)
        index = Index.of(packets_of(container, stream), stamps, float(stream.time_base or 1))
    frames, time_of = _Reader(path.absolute(), index, quarter_turns, stated_fps, fps), None
    if index:
        frame_count, time_of = len(index.stamps), evenly_spaced(fps) if fps else index.time_of
    return Source(path, size, fps or stated_fps, frame_count, frames, time_of, pixel_aspect)


@dataclass(frozen=True)
class _Reader:
    path: Path
    index: Index | None
    quarter_turns: int
    stated_fps: float
    given_fps: float | None

    def __call__(self, first: int = 1, device: str = "cpu") -> Iterator[Frame]:
        if self.index and first > len(self.index.stamps):
            return
        clock, number, end_s, fault = _Clock(1 / self.stated_fps), 0, 0.0, None
        with open_container(self.path, device) as container:
            stream = video_stream(container, self.path)
            packets = packets_of(container, stream)
            if self.index:
                number, packets = first - 1, self.index.packets_from(first, container, stream)
            try:
                for frame in decode(stream, packets):
                    numbers = range(0) if frame is None else self._numbers(frame, number)
                    if number >= first and (frame is None or len(numbers) > 1):
                        fault = fault or f"is damaged or cut short near frame {number}"
                    if frame is None:
                        continue
                    image = partial(to_image, frame, self.quarter_turns)
                    for number in numbers:
                        time_s = (
                            self.index.time_of(number) if self.index else clock.time_of(frame.time)
                        )
                        end_s = time_s + _duration_s(frame, self.stated_fps)
                        if number >= first:
                            yield Frame(
                                number,
                                (number - 1) / self.given_fps if self.given_fps else time_s,
                                image,
                            )
                if end_s < (duration_s := _stated_duration_s(container, stream)) - 0.5:
                    fault = f"is cut short at {end_s:.1f} of {duration_s:.1f} s"
            finally:
                if fault:
                    warn(f"{self.path}: {fault}; kept every frame that decodes")

    def _numbers(self, frame: av.VideoFrame, last: int) -> range:
        """A picture also stands in for frames before it that were lost, so numbers never shift."""
        if self.index is None:
            return range(last + 1, last + 2)
        return (
            range(0) if frame.pts is None else range(last + 1, self.index.number_of(frame.pts) + 1)
        )


def _stated_duration_s(container: InputContainer, stream: av.VideoStream) -> float:
    if container.format.name == "avi" and stream.frames and stream.time_base:
        return float(stream.frames * stream.time_base)  # its duration is cut to the file's size
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    if tag := stream.metadata.get("DURATION"):  # Matroska, where the sound may run on for longer
        hours, minutes, seconds = map(float, tag.split(":"))
        start_s = float((stream.start_time or 0) * (stream.time_base or 0))
        return 3600 * hours + 60 * minutes + seconds - start_s
    return (container.duration or 0) / av.time_base


def _duration_s(frame: av.VideoFrame, fps: float) -> float:
    return (
        float(frame.duration * frame.time_base) if frame.duration and frame.time_base else 1 / fps
    )


class _Clock:
    """Turns timestamps into times that start at 0 and always rise."""

    def __init__(self, usual_gap_s: float) -> None:
        self._usual_gap_s = usual_gap_s
        self._last_s = -usual_gap_s
        self._origin_s: float | None = None

    def time_of(self, stamp_s: float | None) -> float:
        time_s = self._last_s + self._usual_gap_s
        if stamp_s is not None:
            # Joined recordings start their timestamps again.
            if self._origin_s is None or stamp_s - self._origin_s < self._last_s - 0.5:
                self._origin_s = stamp_s - time_s
            if stamp_s - self._origin_s > self._last_s:
                time_s = stamp_s - self._origin_s
        self._last_s = time_s
        return time_s
