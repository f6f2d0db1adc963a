"""Published rankings as one matrix."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

import numpy as np
import polars as pl
from natsort import natsorted

from rinktrack.analytics.scouting.draft.layouts import Ranking, read_file
from rinktrack.analytics.scouting.names import exact_key, usual_spellings
from rinktrack.core.arrays import Floats, Ints
from rinktrack.core.dates import date_readings
from rinktrack.core.errors import InputError, warn
from rinktrack.core.table_reader import read_table

MAX_PERIODS = 53


@dataclass(frozen=True, eq=False)
class Rankings:
    players: list[str]
    ranks: Floats  # (rankings, players); NaN is unranked, and equal ranks are a tie
    dates: list[date] | None = None

    def periods(self, period_days: int) -> Ints:
        """Number each ranking's period from 0. The last period ends at the latest ranking."""
        if not self.dates:
            return np.zeros(len(self.ranks), np.int64)
        first, last = min(self.dates), max(self.dates)
        back = np.array([(last - day).days // period_days for day in self.dates])
        if back.max() >= MAX_PERIODS:
            raise InputError(
                f"the rankings run from {first} to {last}, which is over {MAX_PERIODS} periods; "
                "check those dates, or raise --period-days"
            )
        return back.max() - back


def read_rankings(
    path: Path, *, aliases: Path | None = None, day_first: bool | None = None
) -> Rankings:
    """Read a file or a folder of rankings. `aliases` is a table of `name` and `same_as`."""
    lists = [one for one in _read_all(path, aliases) if any(one.ranks)]
    if not lists:
        raise InputError(
            f"{path}: holds no ranking; give .txt lists with one name a line, or a sheet with "
            "the column player and columns of ranks"
        )
    renamed = {} if aliases is None else read_aliases(aliases)
    lists = [one._replace(names=[renamed.get(exact_key(n), n) for n in one.names]) for one in lists]
    names = (name for one in lists for name in one.names)
    usual = usual_spellings(names, "if they are one, list them in --aliases")
    if len(usual) < 2:
        raise InputError(f"{path}: ranks only one player; a draft needs more")
    column = {key: index for index, key in enumerate(sorted(usual))}
    ranks = np.array([_row(one, column) for one in lists])
    players = [usual[key] for key in column]
    return Rankings(players, ranks, _dates(lists, day_first, path))


def read_aliases(path: Path) -> dict[str, str]:
    table = read_table(path, {"name": pl.String(), "same_as": pl.String()})
    return {exact_key(name): same for name, same in table.select("name", "same_as").iter_rows()}


def _read_all(path: Path, aliases: Path | None) -> list[Ranking]:
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if not path.is_dir():
        return read_file(path)
    lists = []
    for file in natsorted(path.iterdir()):
        if file.name[0] in ".~" or not file.is_file() or (aliases and file.samefile(aliases)):
            continue
        readable = file.suffix.lower() in (".txt", ".csv", ".tsv", ".xlsx", ".parquet")
        found = read_file(file) if readable and file.stem.lower() != "readme" else []
        if not found:
            warn(f"{file}: left out, as it holds no ranking in .txt, .csv, .xlsx or .parquet form")
        lists += found
    return lists


def _row(ranking: Ranking, column: dict[str, int]) -> Floats:
    row = np.full(len(column), np.nan)
    for name, rank in zip(ranking.names, ranking.ranks, strict=True):
        if rank is None:
            continue
        if not np.isnan(row[index := column[exact_key(name)]]):
            raise InputError(
                f"{ranking.path}, {ranking.label}: ranks '{name}' twice; give namesakes different "
                "names, and tell the lists of a long table apart with a column named ranking"
            )
        row[index] = rank
    return row


def _dates(lists: list[Ranking], day_first: bool | None, path: Path) -> list[date] | None:
    readings = date_readings([one.label for one in lists], path)
    dates, *others = [days for order, days in readings.items() if day_first in (None, order)] or [
        []
    ]
    if not dates:
        raise InputError(f"{path}: its dates do not fit the order of day and month that was given")
    if others and others[0] != dates:
        raise InputError(
            f"{path}: the dates can be day/month or month/day; pass --day-first or --month-first"
        )
    if any(dates) and None in dates:
        undated = lists[dates.index(None)]
        raise InputError(
            f"{undated.path}, {undated.label}: has no date, but other rankings do; "
            "put one such as 2023-05-31 in its name"
        )
    return list(filter(None, dates)) or None
