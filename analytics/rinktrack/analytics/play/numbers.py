"""The numbers on a zone entry: two on one, three on two and so on."""

import polars as pl

_JOINING_M = 4.0  # an attacker this far behind the puck is still in the rush
_BEATEN_M = 1.0  # a defender this far behind it is out of the play
_NEAREST_S = 0.6
_MOMENT = ["game_id", "period", "clip", "time_s"]


def with_numbers(events: pl.DataFrame, positions: pl.DataFrame) -> pl.DataFrame:
    """Count the skaters in view at each entry. A vendor's meet tracking by the game clock."""
    events = events.with_row_index("place")
    entries = events.filter(type="zone_entry")
    skaters = positions.filter(pl.col("role") == "skater", pl.col("team").is_not_null())
    counts = pl.concat(
        _count(entries.filter(derived=is_derived), skaters, clock)
        for is_derived, clock in ((True, "time_s"), (False, "period_time_s"))
    )
    return events.update(counts, on="place").drop("place")


def _count(entries: pl.DataFrame, skaters: pl.DataFrame, clock: str) -> pl.DataFrame:
    moments = skaters.unique(_MOMENT, maintain_order=True).select(*_MOMENT, at_s=clock)
    # Many frames share one second of the game clock: take the one in its middle.
    moments = moments.drop_nulls("at_s").filter(
        (pl.int_range(pl.len()) == pl.len() // 2).over("game_id", "period", "at_s")
    )
    ahead_m = (pl.col("x_m") - pl.col("rink_x_m")) * pl.col("sign")
    is_own = pl.col("team") == pl.col("own")
    any_period = pl.col("period").fill_null(0)
    return (
        entries.select(
            "place", "game_id", any_period, "rink_x_m", own="team", sign="attack_sign", at_s=clock
        )
        .drop_nulls()
        .sort("at_s")
        .join_asof(
            moments.with_columns(any_period).sort("at_s"),
            on="at_s",
            by=["game_id", "period"],
            strategy="nearest",
            tolerance=_NEAREST_S,
            check_sortedness=False,
        )
        .drop_nulls("time_s")
        .join(
            skaters.select(*_MOMENT, "team", "x_m").with_columns(any_period),
            _MOMENT,
            nulls_equal=True,
        )
        .group_by("place")
        .agg(
            attackers=(is_own & (ahead_m > -_JOINING_M)).sum(),
            defenders=(~is_own & (ahead_m > -_BEATEN_M)).sum(),
            skaters_seen=pl.len(),
        )
        .cast(dict.fromkeys(("attackers", "defenders", "skaters_seen"), pl.Int32))
    )
