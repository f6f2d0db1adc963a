"""What came of each action: whether it succeeded, and the goals of the next eight seconds."""

import numpy as np
import polars as pl

from rinktrack.analytics.snapshots.holds import DUMP_IN, DUMP_OUT, IS_MOVE, PASS, later_in
from rinktrack.analytics.value.features import MOVE_S
from rinktrack.core.arrays import Floats, expand_ranges
from rinktrack.core.rink import Rink

WINDOW_S = 8.0
_PLAY = ["period", "sequence"]


def with_success(holds: pl.DataFrame, rink: Rink) -> pl.DataFrame:
    """Judge moves, dumps and shots as Murto does. It stays null where tracking lost the play."""
    action, is_kept = pl.col("action"), pl.col("next_team") == pl.col("team")
    # Without a next touch, the whistle went, unless the events come from tracking.
    at_whistle = pl.when(~pl.col("derived") & pl.col("next_action").is_null())
    farthest_m = pl.max_horizontal("end_x_m", pl.col("next_rink_x_m") * pl.col("attack_sign"))
    success = (
        pl.when(IS_MOVE)
        .then(pl.coalesce(is_kept, at_whistle.then(True)))
        .when(action == PASS)
        .then("success")
        .when(action == DUMP_IN)
        .then(pl.coalesce(is_kept, at_whistle.then(False)))
        .when(action == DUMP_OUT)
        .then(is_kept.fill_null(False) | (farthest_m > -rink.blue_line_x_m))
        .otherwise(pl.col("type") == "goal")
    )
    return holds.with_columns(success=success)


def in_pieces(holds: pl.DataFrame) -> pl.DataFrame:
    """Cut each spell into one-second moves, of which only the last can fail.

    The half second before a pass, dump or shot belongs to that action.
    """
    lasts = pl.col("lasts_s") / MOVE_S
    count = pl.when(IS_MOVE, "is_released").then(lasts.round()).otherwise(lasts.round().clip(1))
    pieces = (
        holds.with_columns(count=count.cast(pl.Int64))
        .filter(pl.col("count") > 0)
        .with_columns(piece=pl.int_ranges("count"))
        .explode("piece")
    )
    offset_s = pl.col("piece") * MOVE_S
    return later_in(pieces, offset_s).with_columns(
        time_s=pl.col("time_s") + offset_s,
        success=pl.col("success") | (pl.col("piece") < pl.col("count") - 1),
    )


def scoring_chance(moments: pl.DataFrame, shots: pl.DataFrame, *, own: bool) -> Floats:
    """Return the chance that a shot of the next eight seconds, before a whistle, is a goal.

    `shots` has each one's `chance`. `own` chooses the moment's team, or its opponents.
    """
    plays = pl.concat(rows.select(_PLAY) for rows in (moments, shots))
    play = plays.select(pl.struct(_PLAY).rank("dense")).to_series().to_numpy()
    time_s = np.concatenate([rows["time_s"].to_numpy() for rows in (moments, shots)])
    axis_s = play * (np.ptp(time_s) + 2 * WINDOW_S if len(time_s) else 0) + time_s
    from_s, shot_s = np.split(axis_s, [len(moments)])
    order = np.argsort(shot_s)
    moment, rank = expand_ranges(*shot_s[order].searchsorted([from_s - 1e-3, from_s + WINDOW_S]))
    following = shots[order[rank]]
    counts = ((following["team"] == moments["team"][moment]) == own).fill_null(False).to_numpy()
    saved = np.ones(len(moments))
    np.multiply.at(saved, moment, 1 - counts * following["chance"].to_numpy())
    return 1 - saved


def faces_empty_net(*, own: bool = True) -> pl.Expr:
    """Whether the event's team, or else its opponents, have no goalie to beat."""
    is_empty = pl.when(pl.col("is_home") == own).then("away_net_empty").otherwise("home_net_empty")
    return is_empty.fill_null(False)
