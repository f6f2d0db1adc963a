"""The columns of a run's tables, and table files."""

from collections.abc import Mapping
from pathlib import Path

import polars as pl

from rinktrack.core.errors import InputError
from rinktrack.core.files import atomic_path

BOX_COLUMNS = ("x1_px", "y1_px", "x2_px", "y2_px")
CORNER_AND_SIZE = (
    pl.col("x1_px"),
    pl.col("y1_px"),
    (pl.col("x2_px") - pl.col("x1_px")).alias("width_px"),
    (pl.col("y2_px") - pl.col("y1_px")).alias("height_px"),
)
_BOX = dict.fromkeys(BOX_COLUMNS, pl.Float64)
_WHEN = {"frame": pl.Int64, "time_s": pl.Float64}

FRAMES = pl.Schema(
    _WHEN
    | {
        "scene": pl.Int64,
        "view": pl.String,
        "replay": pl.Boolean,
        "image_to_rink": pl.List(pl.Float64),
        "mapping_quality": pl.Float64,
        "camera_motion": pl.List(pl.Float64),
    }
)
IS_LIVE = pl.col("replay").ne_missing(True) & pl.col("view").ne_missing("warm-up")  # of FRAMES
TRACKS = pl.Schema(
    _WHEN
    | {"track_id": pl.Int64}
    | _BOX
    | {"score": pl.Float64, "role": pl.String, "team": pl.String, "interpolated": pl.Boolean}
    | {"player_id": pl.Int64, "jersey": pl.Int64, "name": pl.String}
    | dict.fromkeys(("x_m", "y_m", "vx_mps", "vy_mps"), pl.Float64)
)
PUCK = pl.Schema(
    _WHEN | dict.fromkeys(("u_px", "v_px", "x_m", "y_m"), pl.Float64) | {"interpolated": pl.Boolean}
)
DETECTIONS = pl.Schema({"frame": pl.Int64} | _BOX | {"score": pl.Float64, "role": pl.String})


def conform(table: pl.DataFrame, schema: Mapping[str, pl.DataType]) -> pl.DataFrame:
    """Return exactly the columns of `schema`; those that the table lacks are null."""
    return pl.DataFrame(
        table[name].cast(kind)
        if name in table.columns
        else pl.Series(name, dtype=kind).extend_constant(None, len(table))
        for name, kind in schema.items()
    )


def check_table_suffix(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".parquet"):
        raise InputError(f"{path}: a table's name must end in .parquet or .csv")


def write_table(table: pl.DataFrame, path: Path) -> None:
    check_table_suffix(path)
    with atomic_path(path) as draft:
        if path.suffix.lower() == ".parquet":
            table.write_parquet(draft)
        else:
            spreadsheet_safe(table).write_csv(draft)


def spreadsheet_safe(table: pl.DataFrame) -> pl.DataFrame:
    """Put an apostrophe before any text that a spreadsheet would run as a formula."""
    return table.with_columns(pl.col(pl.String).str.replace(r"^([=+\-@\t\r])", "'$1"))
