"""The NHL's own JSON: play-by-play from api-web.nhle.com, and shift charts."""

import json
from collections.abc import Sequence
from typing import Any

import polars as pl

from rinktrack.analytics.readers.fields import (
    Tables,
    clock_s,
    recode,
    require,
    shot_kind,
    sign_of,
    with_dates,
)
from rinktrack.analytics.readers.inputs import InputFile
from rinktrack.analytics.readers.nhl import GAME_ID, nhl_events, nhl_games
from rinktrack.core.errors import InputError

_SHIFT_CODE = 517
_KEPT_NAMES = "goal missed-shot blocked-shot faceoff hit giveaway takeaway penalty stoppage"
_TYPES = {
    name: name.replace("-", "_")
    for name in f"{_KEPT_NAMES} period-start period-end game-end".split()
} | {"shot-on-goal": "shot", "failed-shot-attempt": "failed_attempt"}
_ZONES = {"O": "offensive", "N": "neutral", "D": "defensive"}
_ACTORS = [
    f"{role}PlayerId" for role in ("scoring", "shooting", "winning", "hitting", "committedBy")
]
_OTHERS = [f"{role}PlayerId" for role in ("blocking", "losing", "hittee", "drawnBy")]
_IDS = [*_ACTORS, *_OTHERS, "playerId", "assist1PlayerId", "assist2PlayerId", "eventOwnerTeamId"]
_TEXT = (
    "timeInPeriod situationCode homeTeamDefendingSide typeDescKey zoneCode shotType reason descKey"
)
_PLAY = (
    dict.fromkeys([*_IDS, "copy", "period", "sortOrder", "duration"], pl.Int64)
    | dict.fromkeys(_TEXT.split(), pl.String)
    | dict.fromkeys(("xCoord", "yCoord"), pl.Float64)
)


def read(files: Sequence[InputFile]) -> Tables:
    rows: dict[str, list[dict[str, Any]]] = {"games": [], "plays": [], "players": [], "shifts": []}
    for copy, file in enumerate(files):
        try:
            for name, found in _rows(json.loads(file.data), file).items():
                rows[name] += (row | {"copy": copy} for row in found)
        except (json.JSONDecodeError, UnicodeError, RecursionError) as error:
            raise InputError(f"{file.name}: not valid JSON: {error}") from error
        except (KeyError, TypeError, AttributeError) as error:
            raise InputError(f"{file.name}: lacks a field of the NHL's feed: {error}") from error
    tables = {}
    if rows["plays"]:
        games = with_dates(pl.DataFrame(rows["games"]), "date", files)
        plays = pl.DataFrame(rows["plays"], _PLAY).join(games, on="copy", maintain_order="left")
        tables = {"games": nhl_games(games, "nhl_api"), "events": _events(plays, files[0])}
    if rows["players"]:
        tables["players"] = pl.DataFrame(rows["players"], infer_schema_length=None).with_columns(
            GAME_ID
        )
    if rows["shifts"]:
        shifts = pl.DataFrame(rows["shifts"], infer_schema_length=None)
        tables["shifts"] = shifts.with_columns(
            GAME_ID, start_s=clock_s("start"), end_s=clock_s("end")
        )
    return tables


def _rows(content: Any, file: InputFile) -> dict[str, list[dict[str, Any]]]:
    while isinstance(content, dict) and "data" in content:
        content = content["data"]
    if isinstance(content, list):
        return _shift_chart([row for row in content if row["typeCode"] == _SHIFT_CODE])
    if "playerByGameStats" in content:  # a box score adds nothing to the plays
        return {}
    if not content.get("plays"):
        raise InputError(f"{file.name}: holds no plays of api-web.nhle.com and no shift chart")
    home, away, number = content["homeTeam"], content["awayTeam"], content["id"]
    teams = {team["id"]: team["abbrev"] for team in (home, away)}
    game = {"number": number, "date": content["gameDate"], "home_id": home["id"]}
    return {
        "games": [game | {"home_team": home["abbrev"], "away_team": away["abbrev"]}],
        "plays": [
            play | play.get("details", {}) | {"period": play["periodDescriptor"]["number"]}
            for play in content["plays"]
        ],
        "players": [
            {
                "number": number,
                "team": teams[spot["teamId"]],
                "player_id": spot["playerId"],
                "name": f"{spot['firstName']['default']} {spot['lastName']['default']}",
                "jersey": spot.get("sweaterNumber"),
                "role": "goalie" if spot["positionCode"] == "G" else "skater",
                "position": spot["positionCode"],
            }
            for spot in content.get("rosterSpots", [])
        ],
    }


def _shift_chart(rows: list[dict[str, Any]]) -> dict[str, list[dict[str, Any]]]:
    names = {"gameId": "number", "teamAbbrev": "team", "playerId": "player_id", "period": "period"}
    names |= {"startTime": "start", "endTime": "end"}
    return {"shifts": [{ours: row[theirs] for theirs, ours in names.items()} for row in rows]}


def _events(plays: pl.DataFrame, file: InputFile) -> pl.DataFrame:
    plays = plays.with_columns(period_time_s=clock_s("timeInPeriod"))
    require(plays, ["period", "period_time_s"], file)
    is_home = pl.col("eventOwnerTeamId") == pl.col("home_id")
    code, kind = pl.col("situationCode"), recode(pl.col("typeDescKey"), _TYPES, "other")
    away_goalie, away_skaters, home_skaters, home_goalie = (
        code.str.slice(place, 1).cast(pl.Int32, strict=False) for place in range(4)
    )
    events = plays.sort("copy", "sortOrder", maintain_order=True).with_columns(
        GAME_ID,
        type=kind,
        detail=pl.coalesce(
            shot_kind("shotType"),
            pl.col("descKey").str.replace_all("-", " "),
            pl.when(kind == "stoppage").then(pl.col("reason").str.replace_all("-", " ")),
        ),
        penalty_minutes="duration",
        penalty_shot=code.is_in(["0101", "1010"]),
        team=pl.when(is_home).then("home_team").when(~is_home).then("away_team"),
        attack_sign=sign_of(is_home == (pl.col("homeTeamDefendingSide") == "left")),
        player_id=pl.coalesce(*_ACTORS, "playerId"),
        other_player_id=pl.coalesce(_OTHERS),
        assist1_id="assist1PlayerId",
        assist2_id="assist2PlayerId",
        x_ft="xCoord",
        y_ft="yCoord",
        # A block's zone is the blocker's, who may be on either team.
        zone=pl.when(kind != "blocked_shot").then(recode(pl.col("zoneCode"), _ZONES)),
        home_skaters=home_skaters,
        away_skaters=away_skaters,
        home_net_empty=home_goalie == 0,
        away_net_empty=away_goalie == 0,
    )
    return nhl_events(events)
