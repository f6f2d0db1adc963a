"""Warm-ups: scenes with more skaters on the ice than a game allows."""

import polars as pl

from rinktrack.cv.views import VIEW_NAMES, View

_MAX_OF_A_TEAM = 7  # six with the goalie pulled, and one more in a line change
_MAX_LULL_S = 120  # a scene between two such scenes is warm-up too, if they are this near


def with_warm_ups(frames: pl.DataFrame, tracks: pl.DataFrame) -> pl.DataFrame:
    """Change the `view` from play to warm-up. Only people with metres count: others may sit."""
    on_ice = tracks.filter(role="skater").drop_nulls(["team", "x_m"])
    most = on_ice.group_by("frame", "team").len().group_by("frame").agg(most=pl.max("len"))
    is_crowded = pl.col("most").median().over("scene") > _MAX_OF_A_TEAM
    crowded_s = pl.when(is_crowded).then("time_s")
    is_warm_up = crowded_s.backward_fill() - crowded_s.forward_fill() <= _MAX_LULL_S
    is_play = pl.col("view").eq_missing(VIEW_NAMES[View.PLAY]) | pl.col("view").is_null()
    view = pl.when(is_warm_up & is_play).then(pl.lit(VIEW_NAMES[View.WARM_UP])).otherwise("view")
    counted = frames.join(most, "frame", how="left", maintain_order="left")
    return counted.with_columns(view=view).drop("most")
