"""Trackers that work on boxes. None of them imports torch."""

from rinktrack.core.detections import Detections
from rinktrack.trackers.base import Observation, Tracker, Tracks
from rinktrack.trackers.online import OnlineSettings, OnlineTracker
from rinktrack.trackers.sort import SortSettings, SortTracker

__all__ = [
    "Detections",
    "Observation",
    "OnlineSettings",
    "OnlineTracker",
    "SortSettings",
    "SortTracker",
    "Tracker",
    "Tracks",
]
