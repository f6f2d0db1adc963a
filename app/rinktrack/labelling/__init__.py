"""Making data sets: labels from one format to another, and splits by game."""

from rinktrack.labelling.converting import convert
from rinktrack.labelling.splitting import split_by_game

__all__ = ["convert", "split_by_game"]
