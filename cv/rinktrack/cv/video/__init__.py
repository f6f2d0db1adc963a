"""Frames in, from videos and folders, and video out."""

from rinktrack.cv.video.frames import Frame, Source, between
from rinktrack.cv.video.sources import open_source
from rinktrack.cv.video.writer import VideoWriter

__all__ = ["Frame", "Source", "VideoWriter", "between", "open_source"]
