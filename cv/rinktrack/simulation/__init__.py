"""Simulated hockey seen by a broadcast camera, with exact labels."""

from rinktrack.simulation.broadcast import Broadcast
from rinktrack.simulation.clip import write_clip

__all__ = ["Broadcast", "write_clip"]
