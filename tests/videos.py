"""Small videos whose frames show their own number as a shade of grey."""

from fractions import Fraction

import av
import numpy as np

from rinktrack.cv.video import VideoWriter, open_source


def shade(number, size=(64, 36)):
    return np.full((size[1], size[0], 3), 6 * number, np.uint8)


def number_shown(image):
    return round((image.mean() + 2) / 6)  # the fast colour conversion rounds down


def encode(
    path, images, rate=30, codec="h264", rotation=0, options=None, key_every=250, interlaced=False
):
    with av.open(str(path), "w", options=options) as container:
        stream = container.add_stream(codec, Fraction(rate))
        stream.codec_context.height, stream.codec_context.width = images[0].shape[:2]
        stream.codec_context.pix_fmt = "yuv420p"
        stream.codec_context.qmax = 3
        stream.codec_context.gop_size = key_every
        if interlaced:
            stream.codec_context.options = {"flags": "+ildct+ilme"}
        if rotation:
            stream.set_display_rotation(rotation)
        for index, image in enumerate(images):
            frame = av.VideoFrame.from_ndarray(image, "bgr24")
            frame.pts, frame.time_base = index, 1 / Fraction(rate)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def write_at_times(path, images, times_s, fps=30):
    with VideoWriter(path, images[0].shape[1::-1], fps) as writer:
        for image, time_s in zip(images, times_s, strict=True):
            writer.write(image, time_s)
    return path


def read_all(path, **options):
    source = open_source(path, **options)
    return [(frame.number, frame.time_s, frame.image(source.size)) for frame in source.frames()]
