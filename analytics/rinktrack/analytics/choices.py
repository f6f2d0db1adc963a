"""Options that the analyses share."""

import re
from collections.abc import Callable, Iterable

import polars as pl

from rinktrack.core.errors import InputError, unknown_name

_STRENGTH = pl.col("strength")


def one_of(kind: str, name: str | None, known: Iterable[str]) -> str:
    """Return the name as `known` spells it. The first of those is the default."""
    names = list(known)
    if name is not None and name.lower() not in names:
        raise unknown_name(kind, name, names)
    return names[0] if name is None else name.lower()


def at_strength(strength: str | None, column: pl.Expr = _STRENGTH) -> pl.Expr:
    """Choose rows by their `strength`: all, ev, pp, pk, or skaters as in 5v4, own team first."""
    name = (strength or "all").strip().lower()
    own, other = column.str.head(1), column.str.tail(1)
    # A sixth skater stands in for the goalie, and makes no power play.
    own, other = (pl.when(other != "0").then(n.replace("6", "5")) for n in (own, other))
    kinds = {"all": pl.lit(True), "ev": own == other, "pp": own > other, "pk": own < other}
    if name in kinds:
        return kinds[name]
    if not (skaters := re.fullmatch(r"([3-6])[ -]?(?:v|x|on)[ -]?([3-6])", name)):
        raise InputError(f"unknown strength '{strength}'; write all, ev, pp, pk or as in 5v5")
    return column == "v".join(skaters.groups())


def either_at_strength(strength: str | None) -> pl.Expr:
    """Choose rows in which this team or the other one has the strength."""
    return at_strength(strength) | at_strength(strength, _STRENGTH.str.reverse())


def rows_at_strength(
    rows: pl.DataFrame,
    strength: str | None,
    origin: object,
    choose: Callable[[str | None], pl.Expr] = at_strength,
) -> pl.DataFrame:
    chosen = rows.filter(choose(strength))
    if len(rows) > len(chosen) and rows["strength"].null_count() == len(rows):
        raise InputError(f"{origin}: does not tell how many skaters were on; give --strength all")
    return chosen


def rows_at_full_strength(rows: pl.DataFrame, strength: str | None, origin: object) -> pl.DataFrame:
    """The default is five on five, and all of a game that does not tell its strength."""
    if strength is not None:
        return rows_at_strength(rows, strength, origin)
    return rows.filter(at_strength("5v5") | pl.col("strength").is_null().all().over("game_id"))
