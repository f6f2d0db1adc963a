"""Wisehockey's match events, each with a snapshot of the players. The home team attacks +x."""

import re

import polars as pl

from rinktrack.analytics.readers import fields
from rinktrack.analytics.readers.delimited import Header, read_columns
from rinktrack.analytics.readers.fields import Tables, recode, sign_of, word
from rinktrack.analytics.readers.inputs import InputFile
from rinktrack.analytics.readers.wisehockey_snapshots import SLOT_COLUMNS, point, snapshots, team
from rinktrack.analytics.runs import rink_columns
from rinktrack.core.errors import InputError
from rinktrack.core.rink import IIHF

SIGNATURE = {"period", "matchclock", "timestamp", "eventtype", "eventstartcoordinate"}
_TEXT = (
    "eventtype teamstrength homegoalieonice awaygoalieonice eventstartcoordinate"
    " eventendcoordinate eventprimaryteam faceoffspot shotresult passresult dumptype"
    " puckcontrolstate stoppageofplayreason penaltyreason"
)
_NUMBERS = (
    "period matchclock timestamp eventprimaryplayerid eventsecondaryplayerid shotspeed shotxg"
    " goalassist1id goalassist2id passspeed"
)
_TYPES = {name: name for name in ("pass", "faceoff", "penalty", "goal")} | {
    "puckcontrol": "puck_control",
    "stoppageofplay": "stoppage",
    "clear": "dump_out",
    "bluelinecrossing": "blue_line_crossing",
}
_SHOTS = {"goal": "goal", "saved": "shot", "missed": "missed_shot", "blocked": "blocked_shot"}
_PASSES = {"successful": "complete", "intercepted": "intercepted", "failed": "missed"}
_SHOT_TO_GOAL_S = 10


def read(file: InputFile, header: Header) -> Tables:
    rows = read_columns([file], header, [*_TEXT.split(), *SLOT_COLUMNS], _NUMBERS.split())
    fields.require(rows, ["period", "matchclock", "timestamp", "eventtype"], file)
    if (rows["timestamp"] % 1_000_000 == 0).all():
        raise InputError(f"{file.name}: a spreadsheet has rounded Timestamp; use the original file")
    named = re.match(r"([^_]+)_([^_]+)_Wisehockey", file.stem, re.IGNORECASE)
    start = pl.from_epoch(pl.col("timestamp").min().cast(pl.Int64), "ms")
    game = rows.select(
        game_id=pl.format(
            "wisehockey-{}-{}", fields.season_of(start), start.dt.to_string("%Y%m%d-%H%M%S%3f")
        ),
        season=fields.season_of(start),
        date=start.dt.date(),
        source=pl.lit("wisehockey"),
        **rink_columns(IIHF),
    )
    # Without names, "Home" would be one team in every game.
    home, away = named.groups() if named else (f"{s} {game['date'][0]}" for s in ("Home", "Away"))
    game = game.with_columns(home_team=pl.lit(home), away_team=pl.lit(away))
    rows = rows.join(game, how="cross", maintain_order="left").with_columns(
        period_time_s="matchclock", time_s=(pl.col("timestamp") - pl.col("timestamp").min()) / 1000
    )
    positions, players = snapshots(rows)
    for side in ("home", "away"):
        own = positions.filter(pl.col("team") == pl.col(f"{side}_team"))
        on_ice = own.group_by("time_s").agg(pl.col("player_id").alias(f"{side}_on_ice"))
        rows = rows.join(on_ice, "time_s", "left", maintain_order="left")
    events = _with_goals_merged(_events(rows))
    return {"games": game, "events": events, "positions": positions, "players": players}


def _events(rows: pl.DataFrame) -> pl.DataFrame:
    source, state, time_s = word("eventtype"), word("puckcontrolstate"), pl.col("time_s")
    side = pl.coalesce(word("eventprimaryteam"), state.str.extract("^(home|away)"))
    ends_spell = source.is_in(["puckcontrol", "stoppageofplay", "faceoff"])
    next_s = pl.when(ends_spell).then(time_s).shift(-1).backward_fill().over("period")
    start, end, spot = point("eventstartcoordinate"), point("eventendcoordinate"), _faceoff_spot()
    outcome = recode(word("passresult"), _PASSES)
    # A player gains control before passing, and a face-off precedes both.
    rank = source.replace_strict({"faceoff": 0, "puckcontrol": 1}, default=2)
    return rows.sort("period", "time_s", rank, maintain_order=True).with_columns(
        type=pl.coalesce(
            pl.when(source == "shot").then(recode(word("shotresult"), _SHOTS)),
            recode(word("dumptype"), {"dumpin": "dump_in", "dumpout": "dump_out"}),
            recode(source, _TYPES, "other"),
        ),
        detail=pl.coalesce(
            state.str.replace("^(home|away)control", "controlled"),
            word("stoppageofplayreason"),
            word("penaltyreason"),
        ),
        outcome=outcome,
        success=outcome == "complete",
        duration_s=pl.when(source == "puckcontrol").then(next_s - time_s),
        team=team(side),
        attack_sign=sign_of(side == "home"),
        player_id="eventprimaryplayerid",
        other_player_id=pl.when(source.is_in(["pass", "dump", "clear"])).then(
            "eventsecondaryplayerid"
        ),
        assist1_id="goalassist1id",
        assist2_id="goalassist2id",
        rink_x_m=pl.coalesce(start[0], spot[0]),
        rink_y_m=pl.coalesce(start[1], spot[1]),
        rink_end_x_m=end[0],
        rink_end_y_m=end[1],
        speed_mps=pl.coalesce("passspeed", pl.col("shotspeed").replace(0, None) / 3.6),
        source_xg="shotxg",
        home_skaters=word("teamstrength").str.extract(r"(\d)v"),
        away_skaters=word("teamstrength").str.extract(r"v(\d)"),
        home_net_empty=word("homegoalieonice") == "false",
        away_net_empty=word("awaygoalieonice") == "false",
    )


def _faceoff_spot() -> tuple[pl.Expr, pl.Expr]:
    spot = word("faceoffspot")
    is_off_centre = spot != "center"
    along_m = (
        pl.when(spot.str.contains("neutral"))
        .then(IIHF.neutral_spot_x_m)
        .otherwise(IIHF.end_spot_x_m)
    )
    return (
        is_off_centre * sign_of(spot.str.contains("away")) * along_m,
        is_off_centre * sign_of(spot.str.contains("top")) * IIHF.spot_y_m,
    )


def _with_goals_merged(events: pl.DataFrame) -> pl.DataFrame:
    """A goal has two rows: the shot's has its place, and the other its assists."""
    events = events.with_row_index("row")
    goals = events.filter(type="goal")
    is_shot = word("eventtype") == "shot"
    pairs = (
        goals.filter(is_shot)
        .select("row", "time_s")
        .join_asof(
            goals.filter(~is_shot).select("time_s", "assist1_id", "assist2_id", twin="row"),
            on="time_s",
            strategy="nearest",
            tolerance=_SHOT_TO_GOAL_S,
        )
    )
    events = events.update(pairs.select("row", "assist1_id", "assist2_id"), on="row")
    return events.filter(~pl.col("row").is_in(pairs["twin"].drop_nulls().to_list()))
