"""A catalogue of public hockey data and tools, after Markey et al. (2022)."""

import re
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

import polars as pl

from rinktrack.analytics.scouting.names import plain_words
from rinktrack.core.errors import InputError, unknown_name
from rinktrack.core.table_reader import read_table
from rinktrack.core.tables import conform

CATALOGUE = Path(__file__).with_name("catalogue.csv")
CATEGORIES = ("article", "book", "code", "compiled data", "conference", "raw data", "website")
GENDERS = ("women", "men", "both")
_COLUMNS = "title category keywords league gender year credit terms address command"
_SCHEMA = {name: pl.Int64() if name == "year" else pl.String() for name in _COLUMNS.split()}
_REQUIRED = ("title", "category", "keywords", "credit", "terms", "address")
_CHECKS = {
    f"category must be one of {', '.join(CATEGORIES)}": pl.col("category").is_in(CATEGORIES),
    "gender must be women, men, both or empty": pl.col("gender").is_in(GENDERS),
    "year must have four digits": pl.col("year").is_between(1875, 2100),
    "address must begin with http:// or https://": pl.col("address").str.contains(
        r"^https?://\S+$"
    ),
    "keywords must be three or more, between semicolons": pl.col("keywords").str.contains(
        r"\w.*;.*\w.*;.*\w"
    ),
}


def read_catalogue(*own: Path) -> pl.DataFrame:
    """Return the checked entries of the shipped catalogue, and those of any files like it."""
    return pl.concat(_read(path) for path in dict.fromkeys((CATALOGUE, *map(Path.resolve, own))))


def search_catalogue(
    entries: pl.DataFrame,
    words: Sequence[str] = (),
    *,
    category: str | None = None,
    league: str | None = None,
    gender: str | None = None,
    year: int | None = None,
    readable: bool = False,
) -> pl.DataFrame:
    """Keep the entries that pass each filter, and in which each of `words` begins a word."""
    texts = (" ".join(str(cell) for cell in row if cell) for row in entries.iter_rows())
    text = pl.Series([" " + " ".join(plain_words(text)) for text in texts], dtype=pl.String)
    tests = [pl.lit(text).str.contains(f" {w}", literal=True) for w in plain_words(" ".join(words))]
    if category:
        tests.append(pl.col("category") == _choice("category", category, CATEGORIES))
    if gender:
        tests.append(pl.col("gender").is_in([_choice("gender", gender, GENDERS), "both"]))
    if league:
        leagues = pl.col("league").str.to_lowercase().str.extract_all(r"[^; ][^;]*[^; ]")
        tests.append(leagues.list.contains(league.lower()))
    if year:
        tests.append(pl.col("year") == year)
    if readable:
        tests.append(pl.col("command").is_not_null())
    return entries.filter(True, *tests)


def count_entries(entries: pl.DataFrame, by: str) -> pl.DataFrame:
    """Count by category, year, league, gender or keyword; an entry counts under each of its own."""
    by = _choice("count", by, ("category", "year", "league", "gender", "keyword"))
    values = entries["keywords" if by == "keyword" else by].alias(by)
    if by in ("league", "keyword"):
        values = values.str.split(";").explode().str.strip_chars()
    counts = values.value_counts(name="entries")
    if by == "year":
        return counts.sort(by, nulls_last=True)
    return counts.sort("entries", by, descending=[True, False])


def find_duplicates(entries: pl.DataFrame) -> pl.DataFrame:
    """Return the pairs that have one address or one title, however it is typed."""
    keys = {
        "address": map(_plain_address, entries["address"]),
        "title": ("".join(plain_words(title)) for title in entries["title"]),
    }
    pairs: dict[tuple[int, int], str] = {}
    for field, values in keys.items():
        groups = pl.DataFrame({"key": values}).with_row_index().group_by("key").agg("index")
        for rows in groups["index"]:
            pairs = dict.fromkeys(combinations(rows, 2), field) | pairs
    titles = entries["title"]
    found = [(titles[i], titles[j], field) for (i, j), field in sorted(pairs.items())]
    return pl.DataFrame(found, dict.fromkeys(("entry", "other", "same"), pl.String), orient="row")


def _plain_address(address: str) -> str:
    archived = r"https?://web\.archive\.org/web/\d+/"
    return re.sub(rf"^({archived})?https?://(www\.)?|(\.git)?/*(#.*)?$", "", address.lower())


def _choice(kind: str, name: str, known: Sequence[str]) -> str:
    plain = re.sub(r"['\u2019]?s$", "", name.lower().replace("-", " ").replace("_", " "))
    if plain not in known:
        raise unknown_name(kind, name, known)
    return plain


def _read(path: Path) -> pl.DataFrame:
    entries = conform(read_table(path, _SCHEMA, _REQUIRED), _SCHEMA).with_columns(
        pl.col("category", "gender").str.to_lowercase().str.replace("['\u2019]s$", "")
    )
    for rule, holds in _CHECKS.items():
        for row, title, *_ in entries.with_row_index(offset=1).filter(~holds).head(1).rows():
            raise InputError(f"{path}, data row {row} ({title}): {rule}")
    return entries
