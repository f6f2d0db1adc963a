"""Training the networks."""

from rinktrack.training.detector.training import train_detector
from rinktrack.training.puck.training import train_puck
from rinktrack.training.rink.training import train_rink

__all__ = ["train_detector", "train_puck", "train_rink"]
