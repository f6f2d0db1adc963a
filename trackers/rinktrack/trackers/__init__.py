"""Trackers that go frame by frame. None of them imports torch."""

from rinktrack.core.detections import Detections
from rinktrack.trackers.base import Observation, Tracker, Tracks
from rinktrack.trackers.deepsort import DeepSortSettings, DeepSortTracker
from rinktrack.trackers.fairmot import FairMotSettings, FairMotTracker
from rinktrack.trackers.online import OnlineSettings, OnlineTracker
from rinktrack.trackers.sort import SortSettings, SortTracker
from rinktrack.trackers.tracktor import Tracktor, TracktorSettings

__all__ = [
    "DeepSortSettings",
    "DeepSortTracker",
    "Detections",
    "FairMotSettings",
    "FairMotTracker",
    "Observation",
    "OnlineSettings",
    "OnlineTracker",
    "SortSettings",
    "SortTracker",
    "Tracker",
    "Tracks",
    "Tracktor",
    "TracktorSettings",
]
