"""The Big Data Cup's shifts, and its small files of rosters and camera orientations."""

from collections.abc import Sequence

import polars as pl

from rinktrack.analytics.readers import fields, stathletes
from rinktrack.analytics.readers.delimited import Header, read_columns
from rinktrack.analytics.readers.fields import Tables, word
from rinktrack.analytics.readers.inputs import InputFile
from rinktrack.core.errors import InputError

SHIFTS = {"date", "period", "start_clock", "end_clock", "shift_number"}
ROSTER = {"player", "jn", "position", "team"}
ORIENTATIONS = (
    {"gameid", "goalie_team_on_right_side_of_rink_in_1st_period"},
    {"game", "goalieteamonrightsideofrink1stperiod"},
)
_TEXT = (
    "date game_name home_team away_team team team_name player_id player_name"
    " period start_clock end_clock"
)
# The raw files name this game the wrong way round, against its events and their own roster.
_MISNAMED = ("2022-02-14 Finland at USA", "2022-02-14 USA at Finland")
_GOALIES_SHIFT_S = 240  # no skater's shifts are this long on average


def read_shifts(files: Sequence[InputFile], header: Header) -> Tables:
    rows = read_columns(files, header, _TEXT.split(), [])
    if "game_name" in header.names:
        rows = rows.with_columns(**stathletes.game_in_title(pl.col("game_name")))
    else:
        rows = fields.with_dates(rows, "date", files)
    rows = rows.with_columns(
        team=stathletes.team_name(pl.coalesce("team", "team_name")),
        player=pl.coalesce("player_id", "player_name"),
        period=stathletes.period_number("period"),
        start_clock=fields.clock_s("start_clock"),
        end_clock=fields.clock_s("end_clock"),
    )
    needed = ["date", "home_team", "away_team", "team", "period", "start_clock", "end_clock"]
    fields.require(rows, needed, files[0])
    length_s = stathletes.period_length_s(pl.col("start_clock"))
    shifts = rows.with_columns(stathletes.game_id()).with_columns(
        **stathletes.player_columns("player", pl.col("team")),
        start_s=length_s - pl.col("start_clock"),
        end_s=length_s - pl.col("end_clock"),
    )
    mean_s = (pl.col("end_s") - pl.col("start_s")).mean().over("game_id", "player_id")
    role = pl.when(mean_s > _GOALIES_SHIFT_S).then(pl.lit("goalie")).otherwise(pl.lit("skater"))
    players = shifts.with_columns(role=pl.coalesce("role", role))
    return {"games": stathletes.games_of(shifts), "shifts": shifts, "players": players}


def read_roster(files: Sequence[InputFile], header: Header) -> Tables:
    rows = with_game_of_file(
        read_columns(files, header, ["player", "position", "team"], ["jn"]), files
    )
    team = pl.when(word("team") == "home").then("home_team").otherwise("away_team")
    is_goalie = word("position").str.starts_with("goal")
    players = rows.with_columns(
        **stathletes.player_columns("player", team), team=team
    ).with_columns(
        jersey="jn",
        role=pl.when(is_goalie).then(pl.lit("goalie")).otherwise(pl.lit("skater")),
        position=pl.col("position").str.slice(0, 1).str.to_uppercase(),
    )
    return {"players": players}


def read_orientations(files: Sequence[InputFile], header: Header) -> Tables:
    game, defends_right = header.names[:2]
    rows = read_columns(files, header, [game, defends_right], [])
    rows = rows.with_columns(**stathletes.game_in_title(pl.col(game)))
    fields.require(rows, ["date", "home_team"], files[0])
    starts_right = word(defends_right).replace_strict({"away": True, "home": False}, default=None)
    return {"games": rows.select("copy", stathletes.game_id(), home_starts_right=starts_right)}


def with_game_of_file(rows: pl.DataFrame, files: Sequence[InputFile]) -> pl.DataFrame:
    """In 2022's tracking and rosters, only the file's name says which game it is."""
    titles = [file.stem.replace(*_MISNAMED) for file in files]
    games = pl.DataFrame({"title": titles}).with_row_index("copy")
    games = games.with_columns(**stathletes.game_in_title(pl.col("title")))
    if games["home_team"].has_nulls() or games["date"].has_nulls():
        raise InputError(
            f"{files[0].name}: its name must give the game, as in '2022-02-08 Canada at USA P1 PP1'"
        )
    return rows.with_columns(games.drop("copy").with_columns(stathletes.game_id())[rows["copy"]])
