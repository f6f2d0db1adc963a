"""What each section of the page shows. The numbers and figures are the analytics' own."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import polars as pl

from rinktrack.analytics import Games
from rinktrack.analytics.games import rink_of
from rinktrack.analytics.gim import analyze_gim
from rinktrack.analytics.gim.figures import draw_ticker
from rinktrack.analytics.ratings import figures, play_figures
from rinktrack.analytics.ratings.players import analyze_players
from rinktrack.analytics.ratings.teams import analyze_teams, threshold_per_60
from rinktrack.analytics.ratings.transitions import analyze_transitions
from rinktrack.analytics.ratings.turnovers import analyze_turnovers, turnovers_figures
from rinktrack.analytics.value import draw_danger, draw_value_map, open_value_model
from rinktrack.analytics.value.analysis import ValueTables
from rinktrack.analytics.xg import analyze_xg, draw_shot_map
from rinktrack.core.errors import InputError, unknown_name
from rinktrack.core.figures import plain_text
from rinktrack.report.rendering import Column, page_picture, page_table
from rinktrack.report.season import columns

_MAX_TEAM_MAPS, _MAX_TICKERS, _MAX_VALUED = 40, 10, 30


@dataclass(frozen=True)
class Section:
    about: str
    table: dict[str, Any] | None = None
    figures: dict[str, list[str]] = field(default_factory=dict)  # the reader picks one label


class Sections:
    """A builder raises InputError, with the reason, where the games lack what it needs."""

    def __init__(self, games: Games, game: str | None) -> None:
        self._games, self._rink = games, rink_of(games.games.row(0, named=True))
        self._latest_first = games.games.sort("date", "game_id", descending=True, nulls_last=True)
        self._game = game
        if game and game not in games.games["game_id"]:
            raise unknown_name("game", game, games.games["game_id"])

    def builders(self) -> dict[str, Callable[[], Section]]:
        return {
            "Corsi quadrants": self._quadrants,
            "Teams": self._teams,
            "Players": self._players,
            "Shot maps": self._shot_maps,
            "Ticker": self._ticker,
            "Transitions": self._transitions,
            "Turnovers": self._turnovers,
            "Possession value": self._value,
            "Games": self._results,
        }

    @cached_property
    def _strength(self) -> str | None:
        is_told = self._games.scan("events").select(pl.col("strength").count()).collect().item()
        return "5v5" if is_told else None

    @cached_property
    def _team_rows(self) -> pl.DataFrame:
        teams = _filled(analyze_teams(self._games, strength=self._strength), "corsi_for", "shots")
        return teams.sort("season", "corsi_share", descending=True, nulls_last=True)

    def _teams(self) -> Section:
        about = "At five on five." if self._strength else "At all strengths."
        about += " Corsi counts every shot attempt, and xG weighs each by its chance of going in."
        return Section(about, _table(self._team_rows, columns.TEAMS))

    def _quadrants(self) -> Section:
        teams = _filled(self._team_rows, "quadrant", "ice time at five on five")
        quadrants = figures.draw_quadrants(teams, line_per_60=threshold_per_60(self._games))
        pictures = list(map(page_picture, (quadrants, figures.draw_shares(teams))))
        about = "Good teams take many shot attempts and allow few; fun teams see many at both ends."
        return Section(about, figures={"All teams": pictures})

    def _players(self) -> Section:
        players = _filled(analyze_players(self._games), "player_id", "players")
        players = players.select(
            figures.LABEL.alias("player"), pl.all(), minutes=pl.col("time_s") / 60
        )
        about = "At all strengths."
        if players["time_estimated"].any():
            about += " Without shifts, minutes are estimated from who was on the ice at each event."
        return Section(about, _table(players, columns.PLAYERS))

    def _shot_maps(self) -> Section:
        shots = _filled(analyze_xg(self._games), "x_m", "shots with a place")

        def picture(whose: str, rows: pl.DataFrame) -> str:
            ax = draw_shot_map(rows, rink=self._rink)
            ax.set_title(f"{whose}\n{ax.get_title()}")
            return page_picture(ax)

        # In a club's own files, that club has the most games.
        played = shots.drop_nulls("team").group_by("team").agg(pl.n_unique("game_id"))
        teams = played.sort("game_id", "team", descending=[True, False])["team"]
        maps = {
            team: [
                picture(f"For {plain_text(team)}", shots.filter(team=team)),
                picture(f"Against {plain_text(team)}", shots.filter(opponent=team)),
            ]
            for team in teams.head(_MAX_TEAM_MAPS)
        }
        about = "Unblocked shots at all strengths, turned so that all go to the right."
        return Section(about, figures=maps)

    def _ticker(self) -> Section:
        actions = _filled(analyze_gim(self._games, by="action"), "chance", "actions to value")
        rated = self._latest_first.filter(pl.col("game_id").is_in(actions["game_id"].implode()))
        rated = rated.sort(pl.col("game_id").ne_missing(self._game), maintain_order=True)
        label = pl.coalesce(pl.format("{}: {} at {}", "date", "away_team", "home_team"), "game_id")
        tickers = {}
        for game_id, title in rated.head(_MAX_TICKERS).select("game_id", title=label).rows():
            ax = draw_ticker(actions.filter(game_id=game_id))
            ax.set_title(plain_text(title))
            tickers[game_id if title in tickers else title] = [page_picture(ax)]
        about = "Each team's chance of scoring the next goal, after every action of a game."
        if len(rated) > _MAX_TICKERS:
            about += (
                " These are the latest games; --game with an id from the last table adds another."
            )
        return Section(about, figures=tickers)

    def _transitions(self) -> Section:
        teams = _filled(analyze_transitions(self._games, by="team"), "kind", "exits or entries")
        states = analyze_transitions(self._games, by="state")
        drawn = (play_figures.draw_transitions(states, column=c) for c in ("share", "success_rate"))
        teams = teams.with_columns(pl.col("kind").str.replace("_", " "))
        about = "How teams left their own zone and entered the other, by score and venue."
        return Section(
            about, _table(teams, columns.TRANSITIONS), {"All": list(map(page_picture, drawn))}
        )

    def _turnovers(self) -> Section:
        zones = _filled(analyze_turnovers(self._games), "losses", "losses of the puck")
        pictures = [page_picture(ax) for _, ax in turnovers_figures(self._games)]
        about = "Where losing the puck costs most."
        return Section(about, _table(zones, columns.TURNOVERS), {"All": pictures})

    def _value(self) -> Section:
        tracked = self._games.scan("positions").select("game_id").unique().collect()["game_id"]
        latest = self._latest_first.filter(pl.col("game_id").is_in(tracked.implode()))["game_id"]
        games = self._games.only(latest.head(_MAX_VALUED)) if len(latest) else self._games
        tables = ValueTables(games, model := open_value_model())
        actions = _filled(tables.actions, "value_start", "actions with the players' positions")
        players = tables.players.drop_nulls("player_id").select(
            figures.LABEL.alias("player"), pl.all(), minutes_seen=pl.col("seconds_seen") / 60
        )
        drawn = [draw_value_map(actions, rink=self._rink)]
        drawn += [draw_danger(passes)] if len(passes := tables.passes) else []
        about = "The goals that each player's passes, carries and shots added, while in view."
        if len(latest) > _MAX_VALUED:
            about += f" These are the latest {_MAX_VALUED} games; `analyze value` has them all."
        about += f" {model.caveat}: take its values as rough."
        return Section(
            about, _table(players, columns.VALUES), {"All": list(map(page_picture, drawn))}
        )

    def _results(self) -> Section:
        games = self._latest_first.select(list(columns.GAMES))
        return Section("The games in this report.", _table(games, columns.GAMES))


def _filled(table: pl.DataFrame, column: str, what: str) -> pl.DataFrame:
    if not table[column].count():
        raise InputError(f"has no {what}")
    return table


def _table(rows: pl.DataFrame, shown: dict[str, Column]) -> dict[str, Any]:
    if "season" in rows.columns:
        rows = rows.with_columns(pl.col("season").cast(pl.String))
        shown = {n: c for n, c in shown.items() if n != "season" or rows[n].n_unique() > 1}
    return page_table(rows, shown)
