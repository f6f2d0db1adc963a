"""Stathletes' tracking from broadcast video: 2022's power plays, and later years with the puck."""

from collections.abc import Sequence

import polars as pl

from rinktrack.analytics import schema
from rinktrack.analytics.readers import fields, stathletes
from rinktrack.analytics.readers.delimited import Header, read_columns
from rinktrack.analytics.readers.fields import Tables, word
from rinktrack.analytics.readers.inputs import InputFile
from rinktrack.analytics.readers.stathletes_shifts import with_game_of_file
from rinktrack.core.rink import FOOT_M, NHL

_X, _Y = "rink_location_x_feet", "rink_location_y_feet"
SIGNATURE = {"image_id", "period", "game_clock", "player_or_puck", _X, _Y}
SIGNATURE_2022 = {"frame_id", "period", "track_id", "team_name", "jersey_number", "x_ft", "y_ft"}
_FRAMES_PER_S = 30
_UNREAD_NUMBER = 100
_TEXT = "image_id period game_clock player_or_puck team player_jersey_number"
_NUMBERS_2022 = "frame_id period track_id jersey_number x_ft y_ft video_shot game_seconds"


def read(files: Sequence[InputFile], header: Header) -> Tables:
    rows = read_columns(files, header, _TEXT.split(), ["player_id", _X, _Y])
    title = pl.col("image_id").str.replace(r"_\d+$", "")
    rows = rows.with_columns(
        title=title,
        frame=pl.col("image_id").str.extract(r"_(\d+)$").cast(pl.Int64),
        period=stathletes.period_number("period"),
        remaining_s=fields.clock_s("game_clock"),
    )
    games = rows.select(pl.col("title").unique())
    games = games.with_columns(**stathletes.game_in_title(pl.col("title")))
    rows = rows.join(
        games.with_columns(stathletes.game_id()), "title", "left", maintain_order="left"
    )
    fields.require(rows, ["image_id", "frame", "period", "date", "home_team"], files[0])
    team = (
        pl.when(word("team") == "home")
        .then("home_team")
        .when(word("team") == "away")
        .then("away_team")
    )
    player = stathletes.player_columns("player_jersey_number", team)
    positions = rows.drop_nulls([_X, _Y]).with_columns(
        team=team,
        track_id="player_id",
        player_id=player["player_id"],
        jersey=player["jersey"],
        role=pl.when(word("player_or_puck") == schema.PUCK)
        .then(pl.lit(schema.PUCK))
        .otherwise(player["role"].fill_null("skater")),
        period_time_s=stathletes.period_length_s(pl.col("remaining_s")) - pl.col("remaining_s"),
        time_s=pl.col("frame") / _FRAMES_PER_S,
        x_m=pl.col(_X) * FOOT_M,
        y_m=pl.col(_Y) * FOOT_M,
    )
    return {"games": stathletes.games_of(rows), "positions": positions, "players": positions}


def read_2022(files: Sequence[InputFile], header: Header) -> Tables:
    rows = with_game_of_file(
        read_columns(files, header, ["team_name"], _NUMBERS_2022.split()), files
    )
    fields.require(rows, ["frame_id", "period"], files[0])
    remaining_s = pl.col("game_seconds")
    positions = rows.drop_nulls(["x_ft", "y_ft"]).with_columns(
        clip=pl.col("title").str.extract(r"PP(\d+)$").cast(pl.Int64),
        scene="video_shot",
        frame="frame_id",
        time_s=pl.col("frame_id") / _FRAMES_PER_S,
        period_time_s=stathletes.period_length_s(remaining_s) - remaining_s,
        team=stathletes.team_name(pl.col("team_name")),
        jersey=pl.col("jersey_number").replace(_UNREAD_NUMBER, None),
        role=pl.lit("skater"),
        x_m=pl.col("x_ft") * FOOT_M - NHL.length_m / 2,
        y_m=NHL.width_m / 2 - pl.col("y_ft") * FOOT_M,
    )
    return {"games": stathletes.games_of(rows), "positions": positions}
