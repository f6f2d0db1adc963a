"""From what a source says to finished tables: order, score, direction, play and lineups."""

import polars as pl

from rinktrack.analytics import schema
from rinktrack.analytics.ingesting.direction import with_directions
from rinktrack.analytics.ingesting.lineups import with_lineups
from rinktrack.analytics.ingesting.tracked_play import with_tracked_play
from rinktrack.analytics.play import with_play
from rinktrack.analytics.readers.fields import Tables
from rinktrack.analytics.trajectories import events_from_positions

_KIND, _PERIOD, _CLOCK_S = pl.col("type"), pl.col("period"), pl.col("period_time_s")
_LAST_EVENT_S = schema.PERIOD_S - 30  # not every source marks the end of a game
_FIRST_EVENT_S = 5
REACHES_THE_END = (
    (_KIND == "game_end") | (_PERIOD > 3) | ((_PERIOD == 3) & (_CLOCK_S >= _LAST_EVENT_S))
)


def finish(tables: Tables) -> Tables:
    games, shifts, players = tables["games"], tables["shifts"], tables["players"]
    shifts = shifts.filter(pl.col("end_s") > pl.col("start_s"))
    shifts = shifts.filter(pl.struct(pl.all()).is_first_distinct() | pl.col("player_id").is_null())
    events = _with_context(_in_order(tables["events"]), games)
    events, positions = with_directions(events, _named(tables["positions"], players), games)
    games = _with_results(games, events)
    if len(positions):
        # Where a vendor has told the events, finding them again would count them twice.
        untold = positions.filter(~pl.col("game_id").is_in(events["game_id"].unique().implode()))
        given = set(tables["positions"].drop_nulls("attack_sign")["game_id"].unique())
        events = pl.concat([events, events_from_positions(untold, games, given)])
    events = with_play(events, positions, games)
    if len(positions):
        events = with_tracked_play(events, positions, games)
    events = with_lineups(events, shifts, players, games)
    with_shifts, with_lists = (
        pl.col("game_id").is_in(table["game_id"].unique().implode())
        for table in (shifts, events.select("game_id", "home_on_ice").drop_nulls())
    )
    lineups = pl.when(with_shifts).then(pl.lit("shifts")).when(with_lists).then(pl.lit("events"))
    return {
        "games": games.with_columns(lineups=lineups),
        "events": events,
        "positions": positions,
        "shifts": shifts.sort("game_id", "period", "start_s", "team", "player_id"),
        "players": players,
    }


def _in_order(events: pl.DataFrame) -> pl.DataFrame:
    """Within one instant, the source's own order stands."""
    order = events.select(pl.arg_sort_by("game_id", "period", "time_s", maintain_order=True))
    return events if order.to_series().is_sorted() else events[order.to_series()]


def _with_context(events: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    teams = events.select("game_id").join(
        games.select("game_id", "home_team", "away_team"), "game_id", "left", maintain_order="left"
    )
    home, away, team = pl.lit(teams["home_team"]), pl.lit(teams["away_team"]), pl.col("team")
    is_home = pl.when(team == home).then(True).when(team == away).then(False)
    is_alone = pl.col("penalty_shot") | (_KIND == "shootout_attempt")
    stops_play = is_alone | _KIND.is_in(["goal", "stoppage", "period_end"])
    starts = is_alone | (_KIND == "faceoff") | stops_play.shift() | (_PERIOD.shift() != _PERIOD)
    is_from_start = (_PERIOD.first() == 1) & (_CLOCK_S.first() <= _FIRST_EVENT_S)

    def score(side: str, is_own: pl.Expr) -> pl.Expr:
        if not events[f"{side}_score"].has_nulls():
            return pl.col(f"{side}_score")
        goal = ((_KIND == "goal") & is_own).fill_null(False).cast(pl.Int32)
        counted = pl.when(is_from_start).then(goal.cum_sum() - goal).over("game_id")
        return pl.coalesce(f"{side}_score", counted)

    return events.with_columns(
        pl.col("penalty_shot").fill_null(False), is_home=is_home, derived=pl.lit(False)
    ).with_columns(
        opponent=pl.when("is_home").then(away).when(~pl.col("is_home")).then(home),
        sequence=starts.fill_null(True).cum_sum().over("game_id").cast(pl.Int32),
        home_score=score("home", pl.col("is_home")),
        away_score=score("away", ~pl.col("is_home")),
    )


def _with_results(games: pl.DataFrame, events: pl.DataFrame) -> pl.DataFrame:
    """The final score has one goal more for the winner of a shootout."""
    is_home, in_shootout = pl.col("is_home"), _KIND == "shootout_attempt"
    lead = (pl.col("success") * (is_home.cast(pl.Int32) * 2 - 1)).sum().sign()

    def goals(side: str, is_own: pl.Expr, sign: int) -> pl.Expr:
        so_far = pl.col(f"{side}_score")
        after_goals = (so_far + is_own).filter(_KIND == "goal").max()
        return pl.coalesce(after_goals, so_far.first()) + (lead == sign)

    results = (
        events.lazy()
        .with_columns(success=pl.col("success") & in_shootout, complete=REACHES_THE_END)
        .filter(pl.col("complete") | (_KIND == "goal") | pl.col("game_id").is_last_distinct())
        .with_columns(is_home.fill_null(True))
        .group_by("game_id")
        .agg(
            pl.col("complete").any(),
            home_goals=goals("home", is_home, 1),
            away_goals=goals("away", ~is_home, -1),
        )
        .with_columns(pl.when("complete").then(pl.col("home_goals", "away_goals")))
        .collect()
    )
    games = games.drop(results.columns[1:]).join(results, "game_id", "left", maintain_order="left")
    return schema.shaped(games, schema.GAMES)


def _named(positions: pl.DataFrame, players: pl.DataFrame) -> pl.DataFrame:
    """Where tracking has only a number, the roster says who it is."""
    key = ["game_id", "team", "jersey"]
    roster = players.select(*key, listed_id="player_id", listed_role="role").unique(
        key, keep="none"
    )
    is_unnamed = pl.col("player_id").is_null()
    return (
        positions.join(roster, key, "left", maintain_order="left")
        .with_columns(
            player_id=pl.coalesce("player_id", "listed_id"),
            role=pl.coalesce(pl.when(is_unnamed).then("listed_role"), "role"),
        )
        .select(positions.columns)
        .sort("game_id", "period", "clip", "time_s", maintain_order=True)
    )
