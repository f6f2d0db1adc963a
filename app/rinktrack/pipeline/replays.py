"""Replays: scenes in which the skaters go through the same places as in an earlier one."""

import numpy as np
import polars as pl

from rinktrack.core.arrays import Bools, Floats, Ints
from rinktrack.core.compiled import compiled

_MEMORY_S = 3600.0  # highlights in an intermission go back a whole period
_ASKED_HZ, _REMEMBERED_HZ = 2, 10
_SAME_PLACE_M = 0.55
_MIN_SKATERS = 4
_MIN_SPEED_MPS = 0.8  # all face-offs look alike
_MIN_MATCHES = 3
_MAX_TAIL_S = 1.0


def with_replays(frames: pl.DataFrame, tracks: pl.DataFrame) -> pl.DataFrame:
    """Add `replay`. It is null on frames that are not mapped, unless they lie within a replay."""
    skaters = tracks.filter(pl.col("role").ne_missing("goalie")).drop_nulls("x_m")
    speed_mps = (pl.col("vx_mps") ** 2 + pl.col("vy_mps") ** 2).sqrt().mean()
    moments = (
        skaters.group_by("frame")
        .agg("x_m", "y_m", speed_mps=speed_mps)
        .filter(pl.col("x_m").list.len() >= _MIN_SKATERS)
        .join(frames.select("frame", "time_s", "scene"), "frame")
        .sort("frame")
    )
    ends = pl.DataFrame(schema={"scene": pl.Int64, "until_s": pl.Float64})
    if moments["scene"].n_unique() > 1:
        ends = _replay_ends(moments)
    frames = frames.join(ends, "scene", how="left", maintain_order="left")
    is_replay = pl.col("time_s") <= pl.col("until_s")
    is_mapped = pl.col("image_to_rink").is_not_null()
    replay = pl.when(is_replay).then(True).when(is_mapped).then(False)
    return frames.with_columns(replay=replay).drop("until_s")


def _replay_ends(moments: pl.DataFrame) -> pl.DataFrame:
    """A replay starts at a cut, and lasts while most of its moments have been seen before."""
    asked = _thinned(moments, _ASKED_HZ).filter(pl.col("speed_mps") >= _MIN_SPEED_MPS)
    known = _thinned(moments, _REMEMBERED_HZ)
    first = np.searchsorted(known["time_s"], asked["time_s"] - _MEMORY_S)
    end = np.searchsorted(known["scene"], asked["scene"])
    seen = _seen_before(*_places(asked), *_places(known), first, end, _SAME_PLACE_M)
    matches, asks = pl.col("seen").cum_sum(), pl.col("seen").cum_count()
    holds = pl.col("seen") & (matches >= _MIN_MATCHES) & (2 * matches >= asks)
    last_s = pl.col("time_s").filter(holds).max()
    goes_on_live = pl.col("time_s").max() - last_s > _MAX_TAIL_S
    until_s = pl.when(goes_on_live).then(last_s + 0.5 / _ASKED_HZ).when(~goes_on_live).then(np.inf)
    return asked.with_columns(seen=seen).group_by("scene").agg(until_s=until_s)


def _thinned(moments: pl.DataFrame, hz: float) -> pl.DataFrame:
    return moments.filter(pl.struct("scene", (pl.col("time_s") * hz).floor()).is_first_distinct())


def _places(moments: pl.DataFrame) -> tuple[Floats, Ints]:
    """Return everybody's (N, 2) metres, and the row at which each moment starts."""
    starts = np.cumsum([0, *moments["x_m"].list.len()])
    return moments.select("x_m", "y_m").explode("x_m", "y_m").to_numpy(order="c"), starts


@compiled
def _seen_before(
    asked_m: Floats,
    asked: Ints,
    known_m: Floats,
    known: Ints,
    first: Ints,
    end: Ints,
    near_m: float,
) -> Bools:
    """Mark the moments in which three in four stand where somebody stood in one known moment."""
    seen = np.zeros(len(first), np.bool_)
    for moment in range(len(first)):
        for other in range(end[moment] - 1, first[moment] - 1, -1):
            spare = (asked[moment + 1] - asked[moment]) // 4
            for row in range(asked[moment], asked[moment + 1]):
                is_near = False
                for old in range(known[other], known[other + 1]):
                    x_m, y_m = asked_m[row, 0] - known_m[old, 0], asked_m[row, 1] - known_m[old, 1]
                    is_near |= x_m * x_m + y_m * y_m < near_m * near_m
                spare -= not is_near
                if spare < 0:
                    break
            if spare >= 0:
                seen[moment] = True
                break
    return seen
