"""Finding people in pictures."""

from rinktrack.cv.detection.detector import Detector

__all__ = ["Detector"]
