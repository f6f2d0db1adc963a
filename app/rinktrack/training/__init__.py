"""Training the networks."""

from rinktrack.training.detector import train_detector

__all__ = ["train_detector"]
