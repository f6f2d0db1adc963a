"""Frames in, from videos and folders, and video out."""

from rinktrack.cv.video.frames import Frame, Source, between, numbers_between
from rinktrack.cv.video.sources import open_source
from rinktrack.cv.video.writer import VideoWriter

__all__ = ["Frame", "Source", "VideoWriter", "between", "numbers_between", "open_source"]
