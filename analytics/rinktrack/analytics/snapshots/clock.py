"""One clock for a game's positions and its events, `clock_s`, which jumps at each cut."""

import polars as pl

PART = ["period", "clip", "scene"]
_BETWEEN_PARTS_S = 100.0
_CLOCK_SLACK_S, _FRAME_SLACK_S, _PLACE_SLACK_M = 1, 10, 3.0


def with_clocks(positions: pl.DataFrame, events: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return both with `clock_s`. It is null for an event that the positions do not cover."""
    time_s = pl.col("time_s")
    span_s = pl.col("last_s") - pl.col("first_s") + _BETWEEN_PARTS_S
    parts = (
        positions.group_by(PART)
        .agg(first_s=time_s.min(), last_s=time_s.max())
        .sort(PART)
        .select(*PART, "first_s", "last_s", shift_s=span_s.cum_sum() - span_s - pl.col("first_s"))
    )

    def clocked(rows: pl.DataFrame) -> pl.DataFrame:
        found = rows.join(parts, PART, "left", nulls_equal=True, maintain_order="left")
        is_covered = time_s.is_between(pl.col("first_s") - 1, pl.col("last_s") + 1)
        return found.select(
            *rows.columns, clock_s=pl.when(is_covered).then(time_s + pl.col("shift_s"))
        )

    positions = clocked(positions)
    # Spells of control come out of tracking, and so share its time; tagged events do not.
    if "puck_control" in events["type"]:
        return positions, clocked(events.with_columns(clip=pl.lit(None, pl.Int64))).drop("clip")
    found = pl.concat([_by_frame(positions, events), _by_place(positions, events)])
    found = found.unique("event_id", keep="first")
    return positions, events.join(found, "event_id", "left", maintain_order="left")


def _by_frame(positions: pl.DataFrame, events: pl.DataFrame) -> pl.DataFrame:
    """Each clip counts its frames afresh, so the game clock chooses among the clips."""
    frames = positions.unique("clock_s").select("period", "frame", "clock_s", at_s="period_time_s")
    apart_s = (pl.col("at_s") - pl.col("period_time_s")).abs()
    pairs = events.select("event_id", "period", "frame", "period_time_s").join(
        frames, ["period", "frame"]
    )
    return pairs.filter(apart_s < _FRAME_SLACK_S).sort(apart_s).select("event_id", "clock_s")


def _by_place(positions: pl.DataFrame, events: pl.DataFrame) -> pl.DataFrame:
    """Within a second of the game clock, take the frame with the player nearest to the tag."""
    second = pl.col("period_time_s").floor().cast(pl.Int64)
    seconds = pl.int_ranges(second - _CLOCK_SLACK_S, second + _CLOCK_SLACK_S + 1)
    who = ["period", "player_id"]
    tags = events.select("event_id", *who, "rink_x_m", "rink_y_m", second=seconds).explode("second")
    pairs = tags.join(
        positions.select(*who, "x_m", "y_m", "clock_s", second=second), [*who, "second"]
    )
    apart_m = sum((pl.col(name) - pl.col(f"rink_{name}")) ** 2 for name in ("x_m", "y_m")) ** 0.5
    return (
        pairs.filter(apart_m < _PLACE_SLACK_M)
        .sort(apart_m, "clock_s")
        .select("event_id", "clock_s")
    )
