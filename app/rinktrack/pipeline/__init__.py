"""The stages, put together."""

from rinktrack.pipeline.batch import track_all
from rinktrack.pipeline.comparing import compare
from rinktrack.pipeline.demonstration import demo
from rinktrack.pipeline.detecting import detect
from rinktrack.pipeline.revising import revise
from rinktrack.pipeline.run import Run
from rinktrack.pipeline.streaming import FrameTracks, stream
from rinktrack.pipeline.tracking import track

__all__ = [
    "FrameTracks",
    "Run",
    "compare",
    "demo",
    "detect",
    "revise",
    "stream",
    "track",
    "track_all",
]
