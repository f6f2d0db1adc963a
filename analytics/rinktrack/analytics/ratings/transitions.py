"""Zone exits and entries by score, venue and period (Ramqaj and Châtel 2022)."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from rinktrack.analytics.choices import one_of, rows_at_full_strength
from rinktrack.analytics.games import Games, open_games
from rinktrack.analytics.ratings import play_figures
from rinktrack.analytics.ratings.adjustment import (
    CONTEXT,
    adjusted,
    coefficients,
    total,
    with_context,
)
from rinktrack.analytics.ratings.ice_time import team_time
from rinktrack.analytics.ratings.people import (
    PLAYER,
    joined,
    per_60,
    ratio,
    share_se,
    with_names,
    with_season,
)
from rinktrack.core.errors import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_KEYS = {"state": CONTEXT, "period": ["period"], "team": ["season", "team"], "player": PLAYER}
_SHOWN = (
    *("game_id", "event_id", "period", "period_time_s", "time_s", "frame", "possession", "team"),
    *("player_id", "type", "success", "is_home", "score_lead", "strength", "x_m", "y_m"),
)


def transition_events(games: Games) -> pl.DataFrame:
    """Return every exit and entry, with the paper's `kind`."""
    way, is_exit = pl.col("detail"), pl.col("type") == "zone_exit"
    kind = (
        pl.when(is_exit)
        .then(way + "_exit")
        .when(way == "dump")
        .then(pl.lit("dump_entry"))
        .otherwise(pl.lit("controlled_entry"))
    )
    crossings = games.scan("events").filter(is_exit | (pl.col("type") == "zone_entry"))
    return crossings.select(*_SHOWN, kind=kind).collect()


def games_that_follow_the_puck(games: Games) -> Games:
    spells = games.scan("events").filter(type="possession").select(pl.col("game_id").unique())
    return games.only(spells.collect()["game_id"])


def analyze_transitions(
    games: str | Path | Games, *, by: str | None = None, strength: str | None = None
) -> pl.DataFrame:
    """Return each kind of transition by venue and score state, or as `by` says.

    Play is at five on five unless `strength` says otherwise; `adjusted` is the count with each
    event weighed by its coefficient.
    """
    games, by = open_games(games), one_of("table", by, [*_KEYS, "event"])
    followed = games_that_follow_the_puck(games)
    if followed.games.is_empty() and games.games["source"].ne_missing("video").all():
        raise InputError(
            f"{games.origin}: has no zone exits or entries. NHL play-by-play records none; they"
            " come from Stathletes, Wisehockey, or tracking and video with the puck"
        )
    events, time = (
        with_context(with_season(rows_at_full_strength(rows, strength, games.origin), games))
        for rows in (transition_events(followed), team_time(followed, seen_only=True))
    )
    events = events.with_columns(amount=1.0)
    events = events.with_columns(adjusted=adjusted(events, time))
    if by == "event":
        return events.drop("amount")
    key = _KEYS[by]
    table = _counted(events, key)
    if by == "player":
        return with_names(table, games)
    table = joined(table, time.group_by(key).agg(pl.sum("time_s")), key)
    table = table.with_columns(per_60=per_60(pl.col("count")))
    if by != "state":
        return table.with_columns(adjusted_per_60=per_60(pl.col("adjusted")))
    weights = coefficients(events, time).select("kind", *CONTEXT, "coefficient")
    count = pl.col("count")
    relative_se = (1 / count - 1 / count.sum().over("kind")).sqrt()
    return joined(table, weights, ["kind", *CONTEXT]).with_columns(
        coefficient_se=pl.col("coefficient") * relative_se
    )


def _counted(events: pl.DataFrame, key: list[str]) -> pl.DataFrame:
    success, count = pl.col("success"), pl.col("count")
    rate = ratio(success.sum(), success.count())
    return (
        events.group_by(*key, "type", "kind")
        .agg(
            count=pl.len(),
            adjusted=total(pl.col("adjusted")),
            successes=success.sum(),
            success_rate=rate,
            success_rate_se=share_se(rate, success.count()),
        )
        .with_columns(share=count / count.sum().over(*key, "type"))
        .sort(*key, "type", "kind", nulls_last=True)
    )


def transitions_figures(games: Games, *, strength: str | None = None) -> Iterator[tuple[str, Axes]]:
    states, periods, teams = (
        analyze_transitions(games, by=by, strength=strength) for by in ("state", "period", "team")
    )
    for column in ("per_60", "share", "success_rate", "coefficient"):
        yield column.replace("_", "-"), play_figures.draw_transitions(states, column=column)
    for column in ("share", "success_rate"):
        yield (
            f"period-{column}".replace("_", "-"),
            play_figures.draw_transitions(periods, column=column),
        )
    yield "dumps", play_figures.draw_dump_shares(teams)
