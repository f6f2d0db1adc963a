"""Training the networks."""

from rinktrack.training.detector.training import train_detector
from rinktrack.training.jersey.training import train_jersey
from rinktrack.training.puck.training import train_puck
from rinktrack.training.reid.training import train_reid
from rinktrack.training.rink.training import train_rink

__all__ = ["train_detector", "train_jersey", "train_puck", "train_reid", "train_rink"]
