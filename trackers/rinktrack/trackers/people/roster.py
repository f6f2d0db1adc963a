"""A roster: who may wear which number, and which club is in which kit."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl

from rinktrack.core.arrays import Floats
from rinktrack.core.errors import InputError
from rinktrack.core.people import GOALIE, TEAMS, role_named
from rinktrack.core.table_reader import read_table
from rinktrack.core.tables import conform
from rinktrack.trackers.people.numbers import ANY_NUMBER, NUMBERS

_COLUMNS = pl.Schema(
    {"team": pl.String, "number": pl.Int64} | dict.fromkeys(("name", "position", "kit"), pl.String)
)
_ALSO_CALLED = {
    "team": ("club", "team_name"),
    "number": ("jersey", "jersey_number", "no", "nr", "#"),
    "name": ("player", "player_name", "full_name"),
    "position": ("pos",),
}
_KITS = {"dark": "dark", "light": "light", "white": "light"}
_LISTED_ODDS = 100.0  # a roster may be incomplete
_MIN_BELIEF_IN_SIDES = 0.99
_WRONG_ROSTER_CHANCE = 0.005


@dataclass(frozen=True)
class Listed:
    """One row of a roster."""

    team: str
    number: int
    name: str
    position: str | None = None
    kit: str | None = None

    @property
    def is_goalie(self) -> bool:
        position = (self.position or "").lower()
        return position in ("g", "gk") or role_named(position) == "goalie"


def read_roster(path: Path) -> list[Listed]:
    table = read_table(path, _COLUMNS, ("team", "number", "name"), also_called=_ALSO_CALLED)
    players: dict[tuple[str, int], Listed] = {}
    spellings: dict[str, str] = {}
    kits: dict[str, str] = {}
    for row, (team, number, name, position, kit) in enumerate(conform(table, _COLUMNS).rows(), 1):
        place = f"{path}, data row {row}"
        team = spellings.setdefault(team.casefold(), team)
        if len(spellings) > len(TEAMS):
            raise InputError(f"{place}: '{team}' is a third team; keep only the two that play")
        if number not in NUMBERS:
            raise InputError(f"{place}: number {number} is not from 0 to 99")
        if kit and kit.lower() not in _KITS:
            raise InputError(f"{place}: kit '{kit}' must be dark, light or empty")
        if kit := _KITS.get((kit or team).lower()):
            if any((club == team) != (worn == kit) for club, worn in kits.items()):
                raise InputError(f"{place}: one team must be all dark and the other all light")
            kits[team] = kit
        first = players.setdefault((team, number), Listed(team, number, name, position, kit))
        if first.name != name:
            raise InputError(f"{place}: {team} {number} is also {first.name}; keep one of them")
    if not players:
        raise InputError(f"{path}: lists nobody; give a row for each player")
    return list(players.values())


@dataclass(frozen=True)
class Sides:
    """The players of each of TEAMS by number, for those teams whose club is known."""

    players: dict[int, dict[int, Listed]]

    @classmethod
    def decide(cls, roster: Sequence[Listed], seen: set[tuple[int, int]]) -> Self:
        """Go by the stated kits, or else by the pairs of team and number that were `seen`."""
        clubs = list(dict.fromkeys(player.team for player in roster))
        lists = [{p.number: p for p in roster if p.team == club} for club in clubs]
        options = [cls(dict(zip(teams, lists, strict=False))) for teams in ((0, 1), (1, 0))]
        for player in roster:
            if player.kit:
                return options[TEAMS.index(player.kit) ^ clubs.index(player.team)]
        options.append(cls({}))
        odds = np.array([0.5, 0.5, _WRONG_ROSTER_CHANCE])
        for team, number in seen:
            odds *= [option.prior(team)[number] / ANY_NUMBER[number] for option in options]
        is_clear = odds.max() >= _MIN_BELIEF_IN_SIDES * odds.sum()
        return options[int(odds.argmax()) if is_clear else -1]

    @property
    def clubs(self) -> dict[str, str]:
        return {TEAMS[t]: next(iter(self.players[t].values())).team for t in sorted(self.players)}

    def prior(self, team: int, role: int | None = None) -> Floats:
        odds = np.ones(len(NUMBERS))
        for number, player in self.players.get(team, {}).items():
            if role is None or not player.position or player.is_goalie == (role == GOALIE):
                odds[number] = _LISTED_ODDS
        return odds / odds.sum()
