"""Dates, clocks, names and ids, as the sources write them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from hashlib import blake2b

import polars as pl

from rinktrack.analytics.readers.inputs import InputFile
from rinktrack.core.dates import date_in, date_readings
from rinktrack.core.errors import InputError

Tables = dict[str, pl.DataFrame]  # any of the game tables, each with any of its columns

_SHOT_KINDS = {
    kind[:3]: kind
    for kind in (
        *("wrist", "slap", "snap", "backhand", "tip_in", "deflected", "wrap_around"),
        *("poke", "batted", "between_legs", "fanned", "cradle"),
    )
}


def with_dates(
    table: pl.DataFrame, column: str, files: Sequence[InputFile], day_first: bool = False
) -> pl.DataFrame:
    """Add `date`. Whether day or month comes first is settled for each file as a whole.

    Where both fit, a date in the file's name decides, or `day_first` for a source that writes so.
    """
    require(table, [column], files[0])
    found = []
    for copy, texts in table.group_by("copy").agg(pl.col(column).unique()).iter_rows():
        dates = _parse_dates(texts, files[copy].name, day_first)
        found += [(copy, text, day) for text, day in zip(texts, dates, strict=True)]
    lookup = pl.DataFrame(found, ["copy", column, "day"], orient="row")
    table = table.join(lookup, on=["copy", column], maintain_order="left")
    return table.drop(column).rename({"day": "date"})


def _parse_dates(texts: list[str], name: str, day_first: bool) -> list[date | None]:
    with suppress(ValueError):
        return [date.fromisoformat(text[:10]) for text in texts]
    for text in texts:
        if not (found := date_in(text)) or not found.groupdict().keys() & {
            "day",
            "first",
            "serial",
        }:
            raise InputError(f"{name}: '{text}' is not a date; write dates as 2024-10-25")
    readings = date_readings(texts, name)
    if len(readings) == 1 or readings[True] == readings[False]:
        return readings.popitem()[1]
    named = (days for days in readings.values() if str(days[0]) in name)
    is_dotted = re.match(r"\d+\.\d+\.", texts[0])
    if settled := next(named, readings[True] if day_first or is_dotted else None):
        return settled
    raise InputError(
        f"{name}: '{texts[0]}' may have its day or its month first; write dates as 2024-10-25"
    )


def require(table: pl.DataFrame, columns: Sequence[str], file: InputFile) -> None:
    for name in columns:
        if table[name].has_nulls():
            row = table[name].is_null().arg_true()[0]
            raise InputError(f"{file.name}, data row {row + 1}: {name} is empty or unreadable")


def clock_s(column: str) -> pl.Expr:
    """Read minutes and seconds. A spreadsheet turns 19:58 into 19:58:00 and 0:37 into 00:00:37."""
    parts = pl.col(column).str.extract_groups(r"^\s*(\d+):(\d+(?:\.\d+)?)(?::(\d+))?\s*$")
    first, second, third = (parts.struct[place].cast(pl.Float64) for place in range(3))
    has_hours = (third > 0).any()
    return pl.when(has_hours).then(60 * second + third).otherwise(60 * first + second)


def season_of(day: pl.Expr) -> pl.Expr:
    """The year in which the season began."""
    return day.dt.offset_by("-7mo").dt.year()


def stable_id(key: pl.Expr) -> pl.Expr:
    """Make a number of a person's text, the same on any machine and short enough for Excel."""

    def numbers(keys: pl.Series) -> pl.Series:
        ids = {
            text: int.from_bytes(blake2b(text.casefold().encode(), digest_size=6).digest())
            for text in keys.drop_nulls().unique()
        }
        return keys.replace_strict(ids, default=None, return_dtype=pl.Int64).cast(pl.Int64)

    return key.map_batches(numbers, pl.Int64)


def word(column: str) -> pl.Expr:
    """A code, whatever its letter case and padding."""
    return pl.col(column).str.strip_chars().str.to_lowercase()


def recode(code: pl.Expr, meanings: dict[str, str], default: str | None = None) -> pl.Expr:
    return code.replace_strict(meanings, default=default, return_dtype=pl.String)


def shot_kind(column: str) -> pl.Expr:
    return recode(pl.col(column).str.slice(0, 3).str.to_lowercase(), _SHOT_KINDS)


def sign_of(is_positive: pl.Expr) -> pl.Expr:
    return is_positive.cast(pl.Int32) * 2 - 1
