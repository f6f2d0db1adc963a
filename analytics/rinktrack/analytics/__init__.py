"""Game tables from video runs and vendors' files, and the metrics that read them."""

from rinktrack.analytics.games import Games, open_games

__all__ = ["Games", "open_games"]
