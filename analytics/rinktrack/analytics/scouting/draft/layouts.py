"""The layouts that rankings are kept in: a list, a wide sheet or a long table."""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import polars as pl

from rinktrack.analytics.scouting.names import exact_key
from rinktrack.analytics.scouting.sheets import PLAYER_HEADERS, has_players, read_player_sheet
from rinktrack.core.cells import column_name
from rinktrack.core.dates import date_in
from rinktrack.core.errors import InputError, warn
from rinktrack.core.table_reader import read_only_sheet, read_table

_RANK_HEADERS = ("rank", "rk", "pick", "overall", "place", "ranking", "#")
_LIST_HEADERS = r"(ranking|list|source|agency|publisher|ranker|scout|outlet|author)(_id|_name)?"
_DATE_HEADERS = r"((ranking|list)_)?date|published"
_ABOUT_PLAYER = (
    r"|(.*_)?(id|index|no|number|jersey|age|year|height|weight|ht|wt|cm|kg|lbs|round|tier"
    r"|gp|pts|pim|games|goals|assists|points|avg|average|mean|change)"
    r"|(height|weight|prev|previous|last)(_.*)?"
)
_UNRANKED = ("", "-", "--", "\u2013", "\u2014", "nr", "n/r", "na", "n/a", "nan", "hm", "unranked")
_RANK = r"(?:#|t-?)?(\d+)(?:[.,]([05])0*|[.)=t])?"  # also 3.0, T-3, and 3.5 for a tie


class Ranking(NamedTuple):
    path: Path
    label: str  # the header or the file's name; it may hold a date
    names: list[str]
    ranks: list[float | None]


def read_file(path: Path) -> list[Ranking]:
    """Return the file's rankings, if any."""
    if path.suffix.lower() == ".txt":
        return _in_order(path, path.stem, read_names(path))
    if not has_players(path):
        return _columns_of_names(path)
    table = read_player_sheet(path, spell=_spelt).with_columns(pl.all().cast(pl.String))
    rank = next((header for header in _RANK_HEADERS if header in table.columns), None)
    if dated := [header for header in table.columns if date_in(header)]:
        for header in _rank_columns(table.drop(dated)):
            warn(f"{path}: the column '{header}' is left out, as it has no date and others do")
        return [_ranking(path, header, table, header) for header in dated]
    keys = [h for h in table.columns if re.fullmatch(f"{_LIST_HEADERS}|{_DATE_HEADERS}", h)]
    if rank and (keys := [key for key in keys if key != rank]):
        groups = table.group_by(pl.col(keys).str.to_lowercase(), maintain_order=True)
        labels = ((" ".join(filter(None, key)), rows) for key, rows in groups)
        return [_ranking(path, label, rows, rank) for label, rows in labels]
    if headers := _rank_columns(table):
        return [_ranking(path, header, table, header) for header in headers]
    # The rows' order is a ranking only if no column of numbers could mean another.
    others = [h for h in table.columns if not re.fullmatch(_ABOUT_PLAYER, h)]
    if any(table[header].cast(pl.Float64, strict=False).count() for header in others):
        return []
    return _in_order(path, path.stem, list(enumerate(table["player"], 1)))


def read_names(path: Path) -> list[tuple[int, str]]:
    """Read one name a line, with its number if the lines are numbered, or else its place."""
    lines = [line.strip(' \t"') for line in _lines(path)]
    numbered = [re.fullmatch(r'(?i)(?:#|T-?)?(\d{1,3})[.):,;\s-]+"?(.+)', line) for line in lines]
    if any(numbered) and (numbered[-1] or sum(map(bool, numbered)) > len(lines) / 2):
        return [(int(found[1]), found[2]) for found in numbered if found]
    title = rf"(?i)^({'|'.join(PLAYER_HEADERS)})$|\b(draft|rankings?|prospects|picks|top \d+)\b"
    return list(enumerate((line for line in lines if not re.search(title, line)), 1))


def _spelt(header: str) -> str:
    return header if date_in(header) else column_name(header)


def _lines(path: Path) -> list[str]:
    lines = (line.strip(" \t,;`") for line in read_only_sheet(path).decode().splitlines())
    return list(filter(None, lines))


def _in_order(path: Path, label: str, places: list[tuple[int, str]]) -> list[Ranking]:
    names, ranks = [name for _, name in places], [rank for rank, _ in places]
    return [Ranking(path, label, names, list(ranks))] if places else []


def _columns_of_names(path: Path) -> list[Ranking]:
    """A column for each ranking with names down it, or a bare list without a header."""
    lines = [] if path.suffix.lower() == ".parquet" else _lines(path)
    if not any(re.search(r"[^\W\d]{2}.*[,;\t].*[^\W\d]{2}", _unquoted(line)) for line in lines):
        return _in_order(path, path.stem, read_names(path)) if lines else []
    table = read_table(path, {}, spell=_spelt).select(pl.col(pl.String))
    columns = [column.drop_nulls() for column in table]
    cells = Counter(exact_key(cell) for column in columns for cell in set(column))
    # Rankings share names with each other, which a column of clubs or notes does not.
    lists = [c for c in columns if any(cells[exact_key(cell)] > 1 for cell in c)]
    headers = {column.name.partition("_duplicated_")[0] for column in lists}
    if not headers.isdisjoint(["", *map(column_name, cells)]):
        raise InputError(f"{path}: the first line must have a header above each column of names")
    return [one for c in lists for one in _in_order(path, c.name, list(enumerate(c, 1)))]


def _unquoted(line: str) -> str:
    return re.sub(r'"[^"]*"', "name", line)


def _rank_columns(table: pl.DataFrame) -> list[str]:
    """The columns that hold mostly ranks from near the top down, unlike weights or ages."""
    headers = []
    for header in table.drop("player").columns:
        cells = table[header].str.to_lowercase().drop_nulls()
        cells = cells.filter(~cells.is_in(_UNRANKED))
        ranks = cells.str.extract(f"^{_RANK}$").cast(pl.Float64).drop_nulls().to_numpy()
        holds_ranks = len(ranks) > 0.7 * len(cells) and 1 <= ranks.min() <= 10
        is_scoring = header in ("g", "a", "p") and not {"gp", "pts"}.isdisjoint(table.columns)
        if holds_ranks and not is_scoring and not re.fullmatch(_ABOUT_PLAYER, header):
            headers.append(header)
    return headers


def _ranking(path: Path, label: str, table: pl.DataFrame, header: str) -> Ranking:
    ranks: list[float | None] = []
    for name, cell in table.select("player", header).iter_rows():
        text = (cell or "").lower()
        if (found := re.fullmatch(_RANK, text)) and 0 < int(found[1]) < 1e6:
            ranks.append(float(f"{found[1]}.{found[2] or 0}"))
        elif text in _UNRANKED:
            ranks.append(None)
        else:
            raise InputError(
                f"{path}, {label}: '{cell}' for {name} is not a rank; write a number from 1, "
                "or nothing for an unranked player"
            )
    label = label if date_in(label) else f"{path.stem} {label}"
    return Ranking(path, label, table["player"].to_list(), ranks)
