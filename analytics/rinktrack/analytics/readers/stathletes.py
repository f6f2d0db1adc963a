"""What the Big Data Cup's files have in common: games, teams and players."""

import polars as pl

from rinktrack.analytics.readers.fields import season_of, stable_id
from rinktrack.analytics.runs import rink_columns
from rinktrack.analytics.schema import PERIOD_S
from rinktrack.core.rink import NHL

_SHORT_NAMES = {"USA": "United States", "ROC": "Olympic Athletes from Russia"}
_OVERTIMES_S = (300, 600, PERIOD_S)
_SEASON = season_of(pl.col("date"))


def team_name(text: pl.Expr) -> pl.Expr:
    """Events, shifts and tracking each spell a national team their own way."""
    return text.str.replace(r"(?i)^.*women\)? - ", "").str.strip_chars().replace(_SHORT_NAMES)


def game_in_title(title: pl.Expr) -> dict[str, pl.Expr]:
    """Read the teams out of "2025-11-16 Team H @ Team K" or "2022-02-08 Canada at USA P1 PP2"."""
    pattern = r"(?i)\d{4}-\d\d-\d\d[ -]+(.+?) (?:@|at) (.+?)(?:_\d+| P\d PP\d+| roster)?$"
    return {
        "away_team": team_name(title.str.extract(pattern, 1)),
        "home_team": team_name(title.str.extract(pattern, 2)),
        "date": title.str.extract(r"\d{4}-\d\d-\d\d", 0).str.to_date("%Y-%m-%d", strict=False),
    }


def game_id() -> pl.Expr:
    """The teams go in the order of the alphabet, since the files disagree on who was at home."""
    slugs = [
        pl.col(team).str.to_lowercase().str.replace_all(r"\W+", "-")
        for team in ("home_team", "away_team")
    ]
    day = pl.col("date").dt.to_string("%Y%m%d")
    teams = pl.min_horizontal(slugs), pl.max_horizontal(slugs)
    return pl.format("stathletes-{}-{}-{}-{}", _SEASON, day, *teams).alias("game_id")


def games_of(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.unique(["copy", "game_id"]).select(
        *("copy", "game_id", "date", "home_team", "away_team"),
        season=_SEASON,
        source=pl.lit("stathletes"),
        **rink_columns(NHL),
    )


def player_columns(column: str, team: pl.Expr) -> dict[str, pl.Expr]:
    """A player is a name, a number that holds for one team and season, or "Go" for any goalie."""
    text = pl.col(column).str.strip_chars().str.replace(r"[.,]0$", "")
    jersey, is_goalie = text.cast(pl.Int64, strict=False), text.str.to_lowercase() == "go"
    is_name = jersey.is_null() & ~is_goalie
    key = pl.when(is_name).then(text).otherwise(pl.format("{} {} {}", _SEASON, team, text))
    return {
        "player_id": stable_id(key),
        "name": pl.when(is_name).then(text),
        "jersey": jersey,
        "role": pl.when(is_goalie).then(pl.lit("goalie")).when(~is_name).then(pl.lit("skater")),
    }


def period_number(column: str) -> pl.Expr:
    text = pl.col(column).str.strip_chars().str.to_uppercase().replace("OT", "4")
    return text.cast(pl.Float64, strict=False).cast(pl.Int32)


def period_length_s(remaining_s: pl.Expr) -> pl.Expr:
    """Clocks count down, and nothing says how long overtime is: take the shortest that fits."""
    most_s = remaining_s.max().over("copy", "game_id", "period")
    fitting = (pl.when(most_s <= length_s).then(length_s) for length_s in _OVERTIMES_S)
    return pl.when(pl.col("period") > 3).then(pl.coalesce(*fitting, most_s)).otherwise(PERIOD_S)
