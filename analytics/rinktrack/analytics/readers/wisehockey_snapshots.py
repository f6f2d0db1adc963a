"""The twelve slots in which Wisehockey's events hold the players on the ice."""

import polars as pl

from rinktrack.analytics.readers.fields import sign_of, word

_FIELDS = ("id", "name", "team", "coordinates", "velocity", "direction")
_SLOTS = range(1, 13)
SLOT_COLUMNS = [f"startplayer{field}{slot}" for field in _FIELDS for slot in _SLOTS]
_GOALIES_DEPTH_M = 23.0  # from centre ice, in the median; no skater stays so far back


def point(column: str) -> list[pl.Expr]:
    parts = pl.col(column).str.split_exact(",", 1)
    return [parts.struct[axis].str.strip_chars().cast(pl.Float64, strict=False) for axis in (0, 1)]


def team(side: pl.Expr) -> pl.Expr:
    return pl.when(side == "home").then("home_team").when(side == "away").then("away_team")


def snapshots(rows: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the positions, one snapshot for each moment that has an event, and the players."""
    shared = ("game_id", "period", "period_time_s", "time_s", "home_team", "away_team")
    slots = pl.concat(
        rows.select(*shared, **{field: f"startplayer{field}{slot}" for field in _FIELDS})
        for slot in _SLOTS
    ).drop_nulls("id")
    slots = slots.sort("time_s", "id", pl.col("velocity").is_null(), maintain_order=True)
    (x_m, y_m), heading = point("coordinates"), point("direction")
    speed_mps = pl.col("velocity").str.replace(",", ".").cast(pl.Float64, strict=False)
    sign = sign_of(word("team") == "home")
    is_goalie = (-sign * x_m).median().over("id") > _GOALIES_DEPTH_M
    positions = slots.unique(["time_s", "id"], keep="first", maintain_order=True).with_columns(
        player_id=pl.col("id").cast(pl.Float64).cast(pl.Int64),
        team=team(word("team")),
        role=pl.when(is_goalie).then(pl.lit("goalie")).otherwise(pl.lit("skater")),
        jersey=pl.col("name").str.extract(r"^#(\d+)"),
        name=pl.col("name").str.replace(r"^#\d+ ", ""),
        x_m=x_m,
        y_m=y_m,
        vx_mps=speed_mps * heading[0],
        vy_mps=speed_mps * heading[1],
        attack_sign=sign,
    )
    return positions, positions.unique("player_id")
