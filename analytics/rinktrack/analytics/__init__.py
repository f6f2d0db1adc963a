"""Game tables from video runs and vendors' files, and the metrics that read them."""

from rinktrack.analytics.games import Games, open_games
from rinktrack.analytics.registry import analyze

__all__ = ["Games", "analyze", "open_games"]
