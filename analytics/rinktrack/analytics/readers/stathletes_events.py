"""Stathletes' events, as released for the Big Data Cups of 2021 to 2026."""

from collections.abc import Sequence

import polars as pl

from rinktrack.analytics import schema
from rinktrack.analytics.readers import fields, stathletes
from rinktrack.analytics.readers.delimited import Header, read_columns
from rinktrack.analytics.readers.fields import Tables, recode, word
from rinktrack.analytics.readers.inputs import InputFile
from rinktrack.core.rink import FOOT_M, NHL

SIGNATURE = {"home_team", "away_team", "period", "clock", "team", "event", "x_coordinate"}
SIGNATURE_2022 = {"game_date", "team_name", "opp_team_name", "venue", "clock_seconds", "x_coord"}
_TEXT = "home_team away_team period clock team event detail_1 detail_2"
_NUMBERS = (
    "home_team_skaters away_team_skaters home_team_goals away_team_goals"
    " x_coordinate y_coordinate x_coordinate_2 y_coordinate_2"
)
_TEXT_2022 = (
    "game_date team_name opp_team_name venue period situation_type player_name player_name_2"
    " event event_successful event_type event_detail_1"
)
_NUMBERS_2022 = (
    "clock_seconds goals_for goals_against x_coord y_coord x_coord_2 y_coord_2"
    " frame_id_1 frame_id_2"
)
_TYPES = {
    "play": "pass",
    "incomplete play": "pass",
    "shot": "shot",
    "goal": "goal",
    "faceoff win": "faceoff",
    "puck recovery": "recovery",
    "takeaway": "takeaway",
    "zone entry": "zone_entry",
    "dump in/out": "dump_in",
    "penalty taken": "penalty",
}
_ENTRIES = {"carried": "carry", "played": "pass", "dumped": "dump"}


def read(files: Sequence[InputFile], header: Header) -> Tables:
    day = "date" if "date" in header.names else "game_date"
    fixed_to_camera = "player_id" in header.names
    first, second = ("player_id", "player_id_2") if fixed_to_camera else ("player", "player_2")
    rows = read_columns(files, header, [day, first, second, *_TEXT.split()], _NUMBERS.split())
    rows = fields.with_dates(rows, day, files).with_columns(
        event=word("event"), remaining_s=fields.clock_s("clock"), first=first, second=second
    )
    return _tables(rows, files[0], fixed_to_camera)


def read_2022(files: Sequence[InputFile], header: Header) -> Tables:
    rows = read_columns(files, header, _TEXT_2022.split(), _NUMBERS_2022.split())
    event, succeeded = word("event"), word("event_successful").is_in(["t", "true", "1"])
    own, other = (pl.col("situation_type").str.extract(r"(\d) on (\d)", n) for n in (1, 2))
    sided: dict[str, pl.Expr] = {}
    for side in ("home", "away"):
        is_own = word("venue") == side
        sided |= {
            f"{side}_team": pl.when(is_own).then("team_name").otherwise("opp_team_name"),
            f"{side}_team_skaters": pl.when(is_own).then(own).otherwise(other).cast(pl.Int32),
            f"{side}_team_goals": pl.when(
                event != "zone entry"
            ).then(  # those rows' scores are wrong
                pl.when(is_own).then("goals_for").otherwise("goals_against")
            ),
        }
    rows = fields.with_dates(rows, "game_date", files, day_first=True).select(
        *("copy", "date", "period"),
        **sided,
        event=pl.when(event == "shot", succeeded)
        .then(pl.lit("goal"))
        .when(event == "play", ~succeeded)
        .then(pl.lit("incomplete play"))
        .otherwise(event),
        remaining_s="clock_seconds",
        team="team_name",
        first="player_name",
        second="player_name_2",
        detail_1="event_type",
        detail_2="event_detail_1",
        x_coordinate="x_coord",
        y_coordinate="y_coord",
        x_coordinate_2="x_coord_2",
        y_coordinate_2="y_coord_2",
        frame="frame_id_1",
        end_frame="frame_id_2",
    )
    return _tables(rows, files[0], fixed_to_camera=False)


def _tables(rows: pl.DataFrame, file: InputFile, fixed_to_camera: bool) -> Tables:
    rows = rows.with_columns(
        stathletes.team_name(pl.col("home_team", "away_team", "team")),
        period=stathletes.period_number("period"),
    )
    fields.require(rows, ["period", "remaining_s", "home_team", "away_team", "team"], file)
    rows = rows.with_columns(stathletes.game_id(), is_home=pl.col("team") == pl.col("home_team"))
    remaining_s, is_home, event = pl.col("remaining_s"), pl.col("is_home"), pl.col("event")
    is_pass = event.is_in(["play", "incomplete play"])
    second_team = pl.when(is_home == is_pass).then("home_team").otherwise("away_team")
    actor = stathletes.player_columns("first", pl.col("team"))
    other = stathletes.player_columns("second", second_team)
    elapsed_s = stathletes.period_length_s(remaining_s) - remaining_s
    kind = recode(event, _TYPES, "other")
    events = rows.with_columns(
        **_places(fixed_to_camera),
        period_time_s=elapsed_s,
        time_s=(pl.col("period") - 1) * schema.PERIOD_S + elapsed_s,
        type=pl.when(kind == "shot")
        .then(
            recode(word("detail_2"), {"missed": "missed_shot", "blocked": "blocked_shot"}, "shot")
        )
        .otherwise(kind),
        detail=pl.when(kind.is_in(schema.SHOT_ATTEMPTS))
        .then(fields.shot_kind("detail_1"))
        .when(kind != "dump_in")
        .then(word("detail_1").replace(_ENTRIES)),
        outcome=recode(event, {"play": "complete", "incomplete play": "incomplete"}),
        success=pl.when(is_pass).then(event == "play"),
        player_id=actor["player_id"],
        other_player_id=other["player_id"],
        home_score="home_team_goals",
        away_score="away_team_goals",
        home_skaters="home_team_skaters",
        away_skaters="away_team_skaters",
        home_net_empty=pl.when(pl.col("home_team_skaters") == 6).then(True),
        away_net_empty=pl.when(pl.col("away_team_skaters") == 6).then(True),
    )
    players = pl.concat(
        rows.select("copy", "game_id", team=team, **columns)
        for team, columns in ((pl.col("team"), actor), (second_team, other))
    )
    return {"games": stathletes.games_of(rows), "events": _in_order(events), "players": players}


def _places(fixed_to_camera: bool) -> dict[str, pl.Expr]:
    """Up to 2024, each team attacks to the right and feet count from a corner."""
    sign = pl.lit(1) if fixed_to_camera else fields.sign_of(pl.col("is_home"))
    places = {}
    for axis, size_m in (("x", NHL.length_m), ("y", NHL.width_m)):
        centre_m = 0 if fixed_to_camera else size_m / 2
        places[f"rink_{axis}_m"] = sign * (pl.col(f"{axis}_coordinate") * FOOT_M - centre_m)
        places[f"rink_end_{axis}_m"] = sign * (pl.col(f"{axis}_coordinate_2") * FOOT_M - centre_m)
    return (
        places
        if fixed_to_camera
        else places | {"attack_sign": sign, "direction": pl.lit("assumed")}
    )


def _in_order(events: pl.DataFrame) -> pl.DataFrame:
    """Some years shuffle the events of one second, so that a pass precedes its own recovery."""
    row, is_gain = pl.int_range(pl.len()), pl.col("type").is_in(["recovery", "takeaway"])
    spot = ("copy", "game_id", "time_s", "team", "player_id", pl.col("type") == "faceoff")
    return events.with_columns(row=row).sort(pl.col("row").min().over(spot), ~is_gain, "row")
