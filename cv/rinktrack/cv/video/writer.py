"""Writing video that browsers play: H.264, yuv420p, with the index first."""

from fractions import Fraction
from pathlib import Path
from typing import Self

import av
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from rinktrack.core.arrays import Image
from rinktrack.cv.images import resize

_TICK_S = Fraction(1, 120_000)  # divides a frame at 23.976, 25, 29.97 and their doubles


class VideoWriter:
    """Use it in a `with` block. Each frame keeps its own time."""

    def __init__(self, path: Path, size: tuple[int, int], fps: float) -> None:
        self.size = size[0] + size[0] % 2, size[1] + size[1] % 2  # yuv420p needs even sides
        self._container = av.open(str(path.absolute()), "w", "mp4", {"movflags": "+faststart"})
        rate = Fraction(fps).limit_denominator(1001)
        self._stream = self._container.add_stream(
            "h264", rate, {"preset": "superfast", "crf": "23"}
        )
        codec = self._stream.codec_context
        codec.width, codec.height = self.size
        codec.pix_fmt = "yuv420p"
        self._stream.time_base = codec.time_base = _TICK_S
        codec.colorspace = Colorspace.ITU709
        codec.max_b_frames = 0  # so that uneven gaps leave the length right
        codec.thread_type = "FRAME"
        self._converter = VideoReformatter()
        self._frame_ticks, self._last_tick = round(1 / rate / _TICK_S), -1

    def write(self, image: Image, time_s: float) -> None:
        frame = self._converter.reformat(
            av.VideoFrame.from_numpy_buffer(resize(image, self.size), "bgr24"),
            format="yuv420p",
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.MPEG,
            threads=1,
        )
        self._last_tick = max(round(time_s / _TICK_S), self._last_tick + 1)
        frame.pts, frame.time_base = self._last_tick, _TICK_S
        self._encode(frame)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._container:
            self._encode(None)

    def _encode(self, frame: av.VideoFrame | None) -> None:
        for packet in self._stream.encode(frame):
            packet.duration = self._frame_ticks  # the muxer keeps this for the last frame only
            self._container.mux(packet)
