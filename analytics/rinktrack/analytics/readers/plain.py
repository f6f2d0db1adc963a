"""The plain table of positions, for any tracking system. docs/games.md lists its columns."""

import io

import polars as pl

from rinktrack.analytics import schema
from rinktrack.analytics.readers import fields
from rinktrack.analytics.readers.delimited import Header, column_name, read_columns
from rinktrack.analytics.readers.fields import Tables, stable_id, word
from rinktrack.analytics.readers.inputs import InputFile
from rinktrack.analytics.runs import rink_columns
from rinktrack.core.errors import InputError, unknown_name
from rinktrack.core.people import ROLES, role_named
from rinktrack.core.rink import Rink

SIGNATURE = {"time_s", "x_m", "y_m", "role"}
_FACTS = ("league", "game_type", "home_team", "away_team")
_TEXT = ("game_id", "date", "role", "team", "player_id", "track_id", "name", *_FACTS)
_NUMBERS = "time_s x_m y_m vx_mps vy_mps period period_time_s frame scene jersey attack_sign season"
_OFF_RINK_M, _MAX_OFF_RINK_SHARE = 3.0, 0.1


def read_csv(file: InputFile, header: Header, rink: Rink) -> Tables:
    return _tables(read_columns([file], header, _TEXT, _NUMBERS.split()), file, rink)


def read_parquet(file: InputFile, rink: Rink) -> Tables:
    rows = pl.read_parquet(io.BytesIO(file.data)).rename(column_name)
    if missing := sorted(SIGNATURE - {*rows.columns}):
        raise InputError(f"{file.name}: not a table of positions; it lacks {', '.join(missing)}")
    columns = dict.fromkeys(_TEXT, pl.String()) | dict.fromkeys(_NUMBERS.split(), pl.Float64())
    return _tables(schema.shaped(rows, pl.Schema(columns)).with_columns(copy=0), file, rink)


def _tables(rows: pl.DataFrame, file: InputFile, rink: Rink) -> Tables:
    rows = rows.with_columns(pl.when(pl.col(pl.Float64).is_finite()).then(pl.col(pl.Float64)))
    fields.require(rows, ["time_s", "role"], file)
    rows = rows.drop_nulls(["x_m", "y_m"]).with_columns(
        pl.col("game_id").fill_null(file.stem), role=_roles(rows["role"], file)
    )
    _check(rows, file, rink)
    games = rows.unique("game_id", keep="first")
    if games["date"].is_not_null().any():
        games = fields.with_dates(games, "date", [file])
        games = games.with_columns(season=pl.coalesce("season", fields.season_of(pl.col("date"))))
    prefix = pl.concat_str(word("league"), pl.col("season").cast(pl.Int32), separator="-")
    games = games.with_columns(
        full_id=pl.concat_str(prefix, "game_id", separator="-", ignore_nulls=True),
        game_type=word("game_type"),
        source=pl.lit("positions"),
        **rink_columns(rink),
    )
    positions = rows.with_columns(
        pl.col("game_id").replace_strict(games["game_id"], games["full_id"]),
        player_id=_number("player_id", pl.concat_str("team", "player_id", ignore_nulls=True)),
        track_id=_number("track_id", pl.col("track_id")),
        name=pl.coalesce("name", pl.when(_as_integer("player_id").is_null()).then("player_id")),
    )
    games = games.with_columns(game_id="full_id")
    return {"games": games, "positions": positions, "players": positions}


def _as_integer(column: str) -> pl.Expr:
    return pl.col(column).str.strip_suffix(".0").cast(pl.Int64, strict=False)


def _number(column: str, key: pl.Expr) -> pl.Expr:
    return pl.coalesce(
        _as_integer(column), pl.when(pl.col(column).is_not_null()).then(stable_id(key))
    )


def _roles(written: pl.Series, file: InputFile) -> pl.Expr:
    known = (*ROLES, schema.PUCK)
    roles = {text: role_named(text) or text.strip().lower() for text in written.unique()}
    for text in (text for text, role in roles.items() if role not in known):
        raise InputError(f"{file.name}: {unknown_name('role', text, known)}")
    return pl.col("role").replace_strict(roles)


def _check(rows: pl.DataFrame, file: InputFile, rink: Rink) -> None:
    if rows.is_empty():
        raise InputError(f"{file.name}: no row has both x_m and y_m")
    is_off = rink.beyond_boards_m(rows.select("x_m", "y_m").to_numpy()) > _OFF_RINK_M
    if is_off.mean() > _MAX_OFF_RINK_SHARE:
        raise InputError(
            f"{file.name}: {is_off.mean():.0%} of the points are off the rink;"
            " give metres from centre ice, and the size with --rink"
        )
    players = rows.filter(pl.col("role").is_in(["skater", "goalie"]))
    if (players["player_id"].is_null() & players["track_id"].is_null()).any():
        raise InputError(f"{file.name}: each player's row needs a player_id or a track_id")
    teams = players.group_by("game_id").agg(pl.col("team").drop_nulls().unique().sort())
    for game, names in teams.filter(pl.col("team").list.len() > 2).iter_rows():
        raise InputError(f"{file.name}: game {game} has more than two teams: {', '.join(names)}")
    if not rows["attack_sign"].is_in([1.0, -1.0]).all():
        raise InputError(f"{file.name}: attack_sign must be 1, -1 or empty")
