"""What each section of the page shows. The numbers and figures are the analytics' own."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from rinktrack.analytics import Games
from rinktrack.report.rendering import Column, page_table


@dataclass(frozen=True)
class Section:
    about: str
    table: dict[str, Any] | None = None
    figures: dict[str, list[str]] = field(default_factory=dict)  # the reader picks one label


class Sections:
    """A builder raises InputError, with the reason, where the games lack what it needs."""

    def __init__(self, games: Games, game: str | None) -> None:
        self._games = games

    def builders(self) -> dict[str, Callable[[], Section]]:
        return {"Games": self._results}

    def _results(self) -> Section:
        columns = {
            "date": Column("Date"),
            "home_team": Column("Home"),
            "home_goals": Column("Home goals", "number"),
            "away_team": Column("Away"),
            "away_goals": Column("Away goals", "number"),
            "game_id": Column("Id"),
        }
        games = self._games.games.sort("date", "game_id", descending=True, nulls_last=True)
        return Section(
            "The games in this report.", page_table(games.select(list(columns)), columns)
        )
