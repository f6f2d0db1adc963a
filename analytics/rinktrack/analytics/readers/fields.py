"""Dates, clocks, names and ids, as the sources write them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime
from hashlib import blake2b

import polars as pl

from rinktrack.analytics.readers.inputs import InputFile
from rinktrack.core.errors import InputError

Tables = dict[str, pl.DataFrame]  # any of the game tables, each with any of its columns

DAY_FIRST, MONTH_FIRST = "%d/%m/%Y", "%m/%d/%Y"
_PLAIN_DATES = ("%Y/%m/%d", "%Y%m%d", "%d/%b/%Y", "%d/%B/%Y", "%b/%d/%Y", "%B/%d/%Y")
_SHOT_KINDS = {
    kind[:3]: kind
    for kind in (
        *("wrist", "slap", "snap", "backhand", "tip_in", "deflected", "wrap_around"),
        *("poke", "batted", "between_legs", "fanned", "cradle"),
    )
}


def with_dates(
    table: pl.DataFrame, column: str, files: Sequence[InputFile], usual: str | None = None
) -> pl.DataFrame:
    """Add `date`. Whether day or month comes first is settled for each file as a whole.

    Where both orders fit, a date in the file's name decides, and then the source's `usual` one.
    """
    require(table, [column], files[0])
    found = []
    for copy, texts in table.group_by("copy").agg(pl.col(column).unique()).iter_rows():
        dates = _parse_dates(texts, files[copy].name, usual)
        found += [(copy, text, day) for text, day in zip(texts, dates, strict=True)]
    lookup = pl.DataFrame(found, ["copy", column, "day"], orient="row")
    table = table.join(lookup, on=["copy", column], maintain_order="left")
    return table.drop(column).rename({"day": "date"})


def _parse_dates(texts: list[str], name: str, usual: str | None) -> list[date]:
    with suppress(ValueError):
        return [date.fromisoformat(text.strip()[:10]) for text in texts]
    cleaned = [re.sub(r"[-., ]+", "/", re.sub(r"[ T]\d+:.*", "", text.strip())) for text in texts]
    readings = {}
    for form in (DAY_FIRST, MONTH_FIRST, *_PLAIN_DATES):
        for spelling in (form, form.replace("%Y", "%y"))[: 1 if form.startswith("%Y") else 2]:
            with suppress(ValueError):
                readings[form] = [datetime.strptime(text, spelling).date() for text in cleaned]
    if not readings:
        raise InputError(f"{name}: '{texts[0]}' is not a date; write dates as 2024-10-25")
    first = next(iter(readings.values()))
    named = (days for days in readings.values() if str(days[0]) in name)
    if all(days == first for days in readings.values()) or re.match(r"\d+\.\d+\.", texts[0]):
        return first
    if settled := next(named, readings.get(usual or "")):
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
