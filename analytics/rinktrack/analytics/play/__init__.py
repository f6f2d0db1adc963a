"""Possessions, carries, turnovers, entries and exits, defined once for every source."""

import polars as pl

from rinktrack.analytics import schema
from rinktrack.analytics.play.numbers import with_numbers
from rinktrack.analytics.play.possessions import carries, possessions, turnovers
from rinktrack.analytics.play.touches import touches_of, with_possession_numbers
from rinktrack.analytics.play.transitions import judged_entries, transitions

_CONTEXT = (
    *("game_id", "period", "scene", "sequence", "possession", "team", "opponent", "is_home"),
    *("attack_sign", "direction", "home_score", "away_score", "home_skaters", "away_skaters"),
    *("home_net_empty", "away_net_empty", "home_on_ice", "away_on_ice"),
)


def with_play(events: pl.DataFrame, positions: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    """Add the derived events to ordered ones, and turn every place so that its team attacks +x."""
    events = with_possession_numbers(events).with_row_index("row")
    blue_m = pl.col("game_id").replace_strict(
        games["game_id"], games["blue_line_x_m"], default=None
    )
    events = events.with_columns(blue_m=blue_m.cast(pl.Float64))
    from_own_zone = pl.col("rink_x_m") * pl.col("attack_sign") < -pl.col("blue_m")
    is_dump_out = (pl.col("type") == "dump_in") & from_own_zone
    events = events.with_columns(
        type=pl.when(is_dump_out).then(pl.lit("dump_out")).otherwise("type")
    )
    if len(touches := touches_of(events)):
        tagged = events.filter(type="zone_entry")
        events = events.update(judged_entries(tagged, touches), on="row", include_nulls=True)
        crossings = transitions(touches).filter(
            (pl.col("type") == "zone_exit")
            | ~pl.col("game_id").is_in(tagged["game_id"].unique().implode())
        )
        found = [possessions(touches), carries(touches), crossings, turnovers(touches)]
        derived = _in_context(pl.concat(found, how="diagonal_relaxed"), events)
        events = pl.concat([events, derived]).sort(
            "game_id", "period", "time_s", "row", maintain_order=True
        )
        # A clock of whole seconds must not seem to run backwards after a derived event.
        clock_s = pl.col("period_time_s")
        capped_s = clock_s.cum_min(reverse=True).over("game_id", "period")
        events = events.with_columns(
            period_time_s=pl.when("derived").then(capped_s).otherwise(clock_s)
        )
        events = with_numbers(events, positions)
    return schema.shaped(_normalised(events), schema.EVENTS)


def _in_context(found: pl.DataFrame, events: pl.DataFrame) -> pl.DataFrame:
    """Each derived event takes score and lineups from the event in `row`, which it stems from."""
    lag_s = pl.col("time_s") - pl.col("period_time_s")
    context = events.select(*_CONTEXT, "blue_m", lag_s=lag_s)[found["row"]]
    derived = found.with_columns(context).with_columns(
        period_time_s=pl.col("time_s") - pl.col("lag_s"),
        derived=pl.lit(True),
        penalty_shot=pl.lit(False),
    )
    return schema.shaped(derived, events.schema)


def _normalised(events: pl.DataFrame) -> pl.DataFrame:
    x_m, blue_m = pl.col("x_m"), pl.col("blue_m")
    zone = (
        pl.when(x_m > blue_m)
        .then(pl.lit("offensive"))
        .when(x_m < -blue_m)
        .then(pl.lit("defensive"))
        .when(x_m.is_not_null())
        .then(pl.lit("neutral"))
    )
    places = ("x_m", "y_m", "end_x_m", "end_y_m")
    return events.with_columns(
        **{name: pl.col(f"rink_{name}") * pl.col("attack_sign") + 0.0 for name in places},
        event_id=pl.int_range(pl.len()).over("game_id"),
    ).with_columns(zone=pl.coalesce("zone", zone))
