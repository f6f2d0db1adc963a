"""The inputs of the expected-goals model, each about one in size.

They come in groups that a source may lack. A missing group is all zeros, its flag included, and
training hides groups at random, so the model then gives the mean over what it is not told.
"""

import numpy as np
import polars as pl

from rinktrack.analytics.xg.shots import EARLIER_TYPES
from rinktrack.core.arrays import Floats
from rinktrack.core.rink import GOAL_WIDTH_M

_KINDS = ("wrist", "snap", "slap", "backhand", "tip_in", "deflected", "wrap_around")
# From then on, the NHL records more shots from close in, and far fewer goals right after a save.
_NEW_SCORING_SEASON = 2023
_LIKE = {"batted": "tip_in", "poke": "backhand", "between_legs": "backhand", "cradle": "backhand"}


def place_features(along_m: Floats, across_m: Floats) -> Floats:
    across_m = np.abs(across_m)
    range_m = np.hypot(along_m, across_m)
    near_post, far_post = (np.arctan2(across_m + s * GOAL_WIDTH_M / 2, along_m) for s in (-1, 1))
    columns = (
        np.log1p(range_m) * 1.5 - 3.5,
        range_m.clip(max=30) / 8 - 1.5,
        np.arctan2(across_m, along_m) * 2 - 1.2,
        np.log((far_post - near_post) * (along_m > 0) + 0.02) + 1.8,
        np.tanh(along_m / 2) * 2 - 1.8,
        across_m / 4 - 1.2,
    )
    return np.stack(columns, axis=-1)


def feature_groups(shots: pl.DataFrame) -> dict[str, Floats]:
    """Takes the rows of `shots_in_context`."""
    groups = {"place": place_features(*shots.select("along_m", "across_m").to_numpy().T)}
    for name, (is_known, columns) in _groups().items():
        named = (
            pl.when(is_known).then(c).alias(str(n)) for n, c in enumerate([pl.lit(1), *columns])
        )
        groups[name] = shots.select(named).cast(pl.Float32).fill_null(0).to_numpy()
    return {name: values.astype(np.float32) for name, values in groups.items()}


def _groups() -> dict[str, tuple[pl.Expr, list[pl.Expr]]]:
    kind, is_known = pl.col("detail").replace(_LIKE), pl.col("along_m").is_not_null()
    nets = [3 * pl.col("net_empty"), 3 * pl.col("penalty_shot")]
    return {
        "nets": (is_known, nets),
        "type": (kind.is_in(_KINDS), [kind == name for name in _KINDS]),
        "rebound": (is_known, _rebound()),
        "strength": (pl.col("skaters").is_not_null(), _strength()),
        "play": (pl.col("is_play_by_play"), _play()),
        "era": (pl.col("is_play_by_play") & (pl.col("season") >= _NEW_SCORING_SEASON), _era()),
    }


def _fading(event: str, over_s: float) -> pl.Expr:
    return (-pl.col(f"{event}_ago_s") / over_s).exp()


def _rebound() -> list[pl.Expr]:
    own, ago_s = pl.col("attempt_is_own"), pl.col("attempt_ago_s")
    now, then = (pl.arctan2(f"{event}across_m", f"{event}along_m") for event in ("", "attempt_"))
    soon = own * _fading("attempt", 3)
    return [
        *(2 * (own & (ago_s == whole_s)) for whole_s in range(4)),
        *(2 * soon * (pl.col("attempt_type") == kind) for kind in EARLIER_TYPES[:3]),
        own * _fading("attempt", 12),
        3 * soon * (now - then).abs().clip(0, 2),
        soon * pl.col("attempt_along_m") / 5,
        2 * ~own * _fading("attempt", 12),
    ]


def _era() -> list[pl.Expr]:
    own, ago_s = pl.col("attempt_is_own"), pl.col("attempt_ago_s")
    nearness = (-(pl.col("along_m") ** 2 + pl.col("across_m") ** 2).sqrt() / 4).exp()
    return [4 * (own & (ago_s <= 1)), 2 * (own & (ago_s <= 2)), 2 * nearness]


def _strength() -> list[pl.Expr]:
    skaters, defenders = (pl.col(name).clip(3, 6) for name in ("skaters", "defenders"))
    more = skaters - defenders
    age = (pl.col("strength_age_s") / 60).clip(0, 2)
    return [more.clip(0), (-more).clip(0), 5 - defenders, pl.col("own_net_empty"), more * age]


def _play() -> list[pl.Expr]:
    sign, soon = pl.col("last_is_own") * 2 - 1, _fading("last", 8)
    along_m, across_m = (pl.col(f"last_{name}") - pl.col(name) for name in ("along_m", "across_m"))
    columns = [
        *(sign * soon * 2 * (pl.col("last_type") == kind) for kind in EARLIER_TYPES[3:]),
        *(pl.col("last_type") == kind for kind in EARLIER_TYPES[3:]),
        along_m / (pl.col("last_ago_s") + 1) / 4,
        across_m.abs() / (pl.col("last_ago_s") + 1) / 2,
        pl.col("score_lead").clip(-2, 2) / 2,
        pl.col("period") == 2,
        pl.col("period") >= 3,
    ]
    for event in ("last", "second", "faceoff"):
        depth = pl.col(f"{event}_along_m") / 20 - 1
        columns += [
            pl.col(f"{event}_ago_s").log1p() - 2.5,
            depth,
            2 * depth * _fading(event, 8),
            pl.col(f"{event}_is_own"),
        ]
    return columns
