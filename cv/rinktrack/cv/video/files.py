"""Video files, decoded by PyAV."""

import threading
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition
from av.video.reformatter import VideoReformatter

from rinktrack.core.arrays import Image
from rinktrack.core.errors import InputError, warn
from rinktrack.cv.video.frames import Frame, Source

_TEXT_FORMATS = {"tty", "bin", "xbin", "idf", "adf"}  # FFmpeg would play these as pictures of text
_per_thread = threading.local()


def open_video(path: Path, fps: float | None = None) -> Source:
    """Open a video. With `fps`, frames are evenly spaced at that rate whatever the file says."""
    with _open_container(path) as container:
        stream = _video_stream(container, path)
        first = next((frame for frame in _decode(container, stream) if frame is not None), None)
        if first is None:
            raise InputError(f"{path}: no frame can be decoded; the file is damaged or cut short")
        quarter_turns = round(first.rotation / 90) % 4
        size, pixel_aspect = (first.width, first.height), float(stream.sample_aspect_ratio or 1)
        if quarter_turns % 2:
            size, pixel_aspect = size[::-1], 1 / pixel_aspect
        stated_fps = float(stream.average_rate or stream.guessed_rate or 25)
        duration_s = _stated_duration_s(container, stream)
    frames = partial(_frames, path, quarter_turns, stated_fps, fps)
    frame_count = round(duration_s * stated_fps) or None
    return Source(path, size, fps or stated_fps, frame_count, frames, pixel_aspect)


def _frames(
    path: Path, quarter_turns: int, stated_fps: float, fps: float | None
) -> Iterator[Frame]:
    with _open_container(path) as container:
        stream = _video_stream(container, path)
        stream.codec_context.thread_type = "AUTO"
        clock, number, time_s, first_damage = _Clock(1 / stated_fps), 0, 0.0, None
        for frame in _decode(container, stream):
            if frame is None:
                first_damage = number if first_damage is None else first_damage
                continue
            number, time_s = number + 1, clock.time_of(frame.time)
            image = partial(_to_image, frame, quarter_turns)
            yield Frame(number, (number - 1) / fps if fps else time_s, image)
        duration_s = _stated_duration_s(container, stream)
        if time_s + _last_frame_s(frame, stated_fps) < duration_s - 0.5:
            warn(
                f"{path}: is cut short at {time_s:.1f} of {duration_s:.1f} s; kept {number} frames"
            )
        elif first_damage is not None:
            warn(f"{path}: is damaged or cut short near frame {first_damage}; kept {number} frames")


def _open_container(path: Path) -> InputContainer:
    if not path.stat().st_size:
        raise InputError(f"{path}: the file is empty")
    try:
        # A playlist in disguise must not make FFmpeg reach the network.
        return av.open(str(path.absolute()), options={"protocol_whitelist": "file"})
    except PermissionError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except av.FFmpegError as error:
        raise InputError(
            f"{path}: not a video, or cut short before its index; copy or export it again"
        ) from error


def _video_stream(container: InputContainer, path: Path) -> av.VideoStream:
    stream = container.streams.best("video")
    is_cover_art = stream is not None and stream.disposition & Disposition.attached_pic
    if (
        not isinstance(stream, av.VideoStream)
        or is_cover_art
        or container.format.name in _TEXT_FORMATS
    ):
        raise InputError(f"{path}: holds no video")
    return stream


def _decode(container: InputContainer, stream: av.VideoStream) -> Iterator[av.VideoFrame | None]:
    """Yield every frame that can be decoded, and None wherever data was lost."""
    try:
        for packet in container.demux(stream):
            yield from _decode_packet(stream, packet) if packet.size else ()
    except av.FFmpegError:
        yield None
    yield from _decode_packet(stream, None)  # drains the decoder


def _decode_packet(
    stream: av.VideoStream, packet: av.Packet | None
) -> Iterator[av.VideoFrame | None]:
    try:
        for frame in stream.decode(packet):
            yield from (None, frame) if frame.is_corrupt else (frame,)
    except av.FFmpegError:
        yield None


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


def _last_frame_s(frame: av.VideoFrame | None, fps: float) -> float:
    if frame is None or not frame.duration or not frame.time_base:
        return 1 / fps
    return float(frame.duration * frame.time_base)


def _to_image(frame: av.VideoFrame, quarter_turns: int, size: tuple[int, int]) -> Image:
    if not hasattr(_per_thread, "scalers"):
        _per_thread.scalers = {}  # setting a scaler up costs more than using it
    scaler = _per_thread.scalers.setdefault(size, VideoReformatter())
    width, height = size[::-1] if quarter_turns % 2 else size
    scaled = scaler.reformat(frame, width, height, "bgr24", interpolation="AREA", threads=1)
    return np.ascontiguousarray(np.rot90(scaled.to_ndarray(), quarter_turns))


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
