"""From a file to decoded frames and their pictures, with PyAV."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path

import av
import numpy as np
from av.codec.hwaccel import HWAccel
from av.container import InputContainer
from av.stream import Disposition
from av.video.reformatter import VideoReformatter

from rinktrack.core.arrays import Image
from rinktrack.core.errors import InputError
from rinktrack.cv.images import resize

_TEXT_FORMATS = {"tty", "bin", "xbin", "idf", "adf"}  # FFmpeg would play these as pictures of text
_LOCAL_ONLY = {"protocol_whitelist": "file"}  # a playlist in disguise must not reach the network
_per_thread = threading.local()


def open_container(path: Path, device: str = "cpu") -> InputContainer:
    if not path.stat().st_size:
        raise InputError(f"{path}: the file is empty")
    try:
        return _open(path, device if device != "cpu" and _decodes_alike(path, device) else "cpu")
    except PermissionError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except av.FFmpegError as error:
        raise InputError(
            f"{path}: not a video, or cut short before its index; copy or export it again"
        ) from error


def _open(path: Path, device: str) -> InputContainer:
    hardware = None if device == "cpu" else HWAccel("cuda", device.partition(":")[2], False)
    container = av.open(str(path.absolute()), options=_LOCAL_ONLY, hwaccel=hardware)
    if hardware is None:  # on a GPU, each thread would claim surfaces of its own
        for codec in filter(None, (stream.codec_context for stream in container.streams.video)):
            codec.thread_type = "AUTO"
    return container


@lru_cache(maxsize=16)
def _decodes_alike(path: Path, device: str) -> bool:
    """Whether the GPU has a decoder for this file, and it starts as the processor's does."""

    def start(where: str) -> list[tuple[int | None, bool, float]]:
        with _open(path, where) as container:
            frames = islice(container.decode(video_stream(container, path)), 4)
            return [(f.pts, f.interlaced_frame, to_image(f, 0, (64, 36)).mean()) for f in frames]

    with suppress(av.FFmpegError, RuntimeError, ValueError):
        pairs = zip(start("cpu"), start(device), strict=True)
        return all(a[:2] == b[:2] and abs(a[2] - b[2]) < 2 for a, b in pairs)
    return False


def video_stream(container: InputContainer, path: Path) -> av.VideoStream:
    stream = container.streams.best("video")
    is_cover_art = stream is not None and stream.disposition & Disposition.attached_pic
    if (
        not isinstance(stream, av.VideoStream)
        or is_cover_art
        or container.format.name in _TEXT_FORMATS
    ):
        raise InputError(f"{path}: holds no video")
    return stream


def packets_of(container: InputContainer, stream: av.VideoStream) -> Iterator[av.Packet]:
    """Yield the packets from the present place, up to the end or to what cannot be read."""
    with suppress(av.FFmpegError):
        yield from (packet for packet in container.demux(stream) if packet.size)


def decode(stream: av.VideoStream, packets: Iterable[av.Packet]) -> Iterator[av.VideoFrame | None]:
    """Yield every frame that can be decoded, and None wherever data was lost."""
    for packet in packets:
        yield from _decode_packet(stream, packet)
    yield from _decode_packet(stream, None)  # drains the decoder


def _decode_packet(
    stream: av.VideoStream, packet: av.Packet | None
) -> Iterator[av.VideoFrame | None]:
    try:
        for frame in stream.decode(packet):
            yield from (None, frame) if frame.is_corrupt else (frame,)
    except av.FFmpegError:
        yield None


def to_image(frame: av.VideoFrame, quarter_turns: int, size: tuple[int, int]) -> Image:
    """Return the upright BGR picture. Of an interlaced frame, one field makes it: one moment."""
    width, height = size[::-1] if quarter_turns % 2 else size
    if frame.interlaced_frame:
        image = resize(_scaled(frame, width, frame.height)[::2], (width, height))
    else:
        image = _scaled(frame, width, height)
    return np.ascontiguousarray(np.rot90(image, quarter_turns))


def _scaled(frame: av.VideoFrame, width: int, height: int) -> Image:
    if not hasattr(_per_thread, "scalers"):
        _per_thread.scalers = {}  # setting a scaler up costs more than using it
    scaler = _per_thread.scalers.setdefault((width, height), VideoReformatter())
    return scaler.reformat(
        frame, width, height, "bgr24", interpolation="AREA", threads=1
    ).to_ndarray()
