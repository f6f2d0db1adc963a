"""The clock file: when, in a video, the game clock runs."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from rinktrack.analytics import schema
from rinktrack.analytics.readers.fields import word
from rinktrack.core.errors import InputError, unknown_name
from rinktrack.core.people import TEAMS
from rinktrack.core.table_reader import read_table

_COLUMNS = {"period": pl.Int32()} | dict.fromkeys(
    ("start", "stop", "clock", "run", "home_kit"), pl.String()
)
_OTHER_NAMES = {
    "start": ["start_s", "video_start"],
    "stop": ["stop_s", "end", "end_s", "video_stop"],
    "clock": ["game_clock"],
}
_SLACK_S = 10  # marks made by hand add up to a little more than a period


def read_clock(path: Path, runs: Sequence[str], overtime_s: int) -> pl.DataFrame:
    """Return `clip` (the run's place in `runs`), `start_s`, `stop_s`, `period`, `elapsed_s` at the
    start, and `home_kit`. A row without `clock` goes on from the last one of its period."""
    table = read_table(path, _COLUMNS, ["period", "start", "stop"], also_called=_OTHER_NAMES)
    table = schema.shaped(table, pl.Schema(_COLUMNS)).with_row_index("row", 1)
    if len(runs) > 1 and table["run"].has_nulls():
        raise InputError(
            f"{path}: with several runs, each row needs its run's name in a column run"
        )
    table = table.with_columns(pl.col("run").fill_null(runs[0]), word("home_kit"))
    for column, known in (("run", runs), ("home_kit", TEAMS)):
        for name in set(table[column].drop_nulls()) - set(known):
            raise InputError(f"{path}: {unknown_name(column, name, known)}")
    length_s = pl.when(pl.col("period") > 3).then(overtime_s).otherwise(schema.PERIOD_S)
    shown_s, span_s = _seconds("clock"), pl.col("stop_s") - pl.col("start_s")
    # A spreadsheet takes 19:58 for a time of day, and saves 19:58:00.
    shown_s = pl.when(shown_s > schema.PERIOD_S).then(shown_s / 60).otherwise(shown_s)
    before_s = span_s.cum_sum() - span_s
    offset_s = (length_s - shown_s - before_s).forward_fill().fill_null(0)
    table = table.with_columns(
        start_s=_seconds("start"),
        stop_s=_seconds("stop"),
        clip=pl.col("run").replace_strict(runs, range(len(runs)), return_dtype=pl.Int64),
    ).sort("clip", "start_s")
    table = table.with_columns(elapsed_s=(before_s + offset_s).over("period"))
    faults = {
        "write times as 90, 1:30 or 0:01:30.5": span_s.is_null()
        | (pl.col("clock").is_not_null() & shown_s.is_null()),
        "stop must come after start": span_s <= 0,
        "it overlaps another row": pl.col("start_s") < pl.col("stop_s").shift().over("clip"),
        "it does not fit in its period; clock counts down, as on the screen": (pl.col("period") < 1)
        | (pl.col("elapsed_s") < 0)
        | (pl.col("elapsed_s") + span_s > length_s + _SLACK_S),
    }
    for message, is_faulty in faults.items():
        for row in table.filter(is_faulty)["row"].head(1):
            raise InputError(f"{path}, data row {row}: {message}")
    return table.select("clip", "start_s", "stop_s", "period", "elapsed_s", "home_kit")


def _seconds(column: str) -> pl.Expr:
    pattern = r"^(?:(?:(\d+):)?(\d+):)?(\d+(?:\.\d*)?)$"
    parts = pl.col(column).str.replace(",", ".").str.extract_groups(pattern)
    hours, minutes, seconds = (parts.struct[place].cast(pl.Float64) for place in range(3))
    return 3600 * hours.fill_null(0) + 60 * minutes.fill_null(0) + seconds
