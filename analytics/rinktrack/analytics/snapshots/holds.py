"""Holds: a player's spell with the puck, or the instant of a pass, dump or shot that ends one."""

import polars as pl

from rinktrack.analytics import schema

MOVE, PASS, DUMP_IN, DUMP_OUT, SHOT = ACTIONS = ("move", "pass", "dump_in", "dump_out", "shot")
IS_MOVE = pl.col("action") == MOVE
_AT_END_S = 0.03
_PLAY = ["period", "sequence"]


def holds_of(events: pl.DataFrame) -> pl.DataFrame:
    """Return one game's holds in order: its events' columns, `action`, and `next_` ones."""
    kind = pl.col("type")
    is_spell = (kind == "puck_control") & (pl.col("detail") == "controlled")
    if "puck_control" not in events["type"]:
        is_spell = kind == "carry"
    who = pl.coalesce(-pl.col("track_id"), "player_id")
    action = (
        pl.when(is_spell & who.is_not_null())
        .then(pl.lit(MOVE))
        .when(kind.is_in(schema.SHOT_ATTEMPTS))
        .then(pl.lit(SHOT))
        .when(kind.is_in([PASS, *schema.DUMPS]))
        .then(kind)
    )
    holds = events.with_columns(action=action).filter(
        pl.col("action").is_not_null(), ~pl.col("penalty_shot").fill_null(False)
    )
    goes_on = pl.all_horizontal(pl.col(name).eq_missing(pl.col(name).shift(-1)) for name in _PLAY)
    following = ("action", "team", "player_id", "track_id", "clock_s", "time_s", "rink_x_m")
    ends_spell = IS_MOVE.shift() & (who == who.shift())
    spell_s = (pl.col("time_s") - pl.col("time_s").shift()).clip(0, pl.col("duration_s").shift())
    return holds.with_columns(
        *(pl.when(goes_on).then(pl.col(n).shift(-1)).alias(f"next_{n}") for n in following),
        is_released=(ends_spell & ~IS_MOVE).shift(-1).fill_null(False) & goes_on,
        held_s=pl.when(ends_spell & ~IS_MOVE).then(spell_s).otherwise(0.0),
        lasts_s=pl.when(IS_MOVE).then("duration_s").fill_null(0),
    )


def later_in(holds: pl.DataFrame, offset_s: pl.Expr) -> pl.DataFrame:
    """Move each hold's moment on into its spell. The puck is then wherever its carrier is."""
    return holds.with_columns(
        *(pl.col(name) + offset_s for name in ("clock_s", "period_time_s", "held_s")),
        pl.when(~IS_MOVE).then(pl.col("rink_x_m", "rink_y_m")),
    )


def holds_at(holds: pl.DataFrame, moments: pl.DataFrame) -> pl.DataFrame:
    """Return the hold under way at each `at_s`, moved on to then, beside the moments' columns."""
    offset_s = pl.col("at_s") - pl.col("clock_s")
    started = holds.drop_nulls("clock_s").sort("clock_s", maintain_order=True)
    found = (
        moments.drop_nulls("at_s")
        .sort("at_s")
        .join_asof(
            started.with_columns(from_s=pl.col("clock_s") - 1e-6), left_on="at_s", right_on="from_s"
        )
        .filter(offset_s <= pl.col("lasts_s") + _AT_END_S)
    )
    return later_in(found, offset_s)
