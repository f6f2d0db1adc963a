"""How far and how fast each track skated."""

import polars as pl

from rinktrack.core.tables import IS_LIVE


def skating_table(tracks: pl.DataFrame, frames: pl.DataFrame) -> pl.DataFrame:
    """Return a row for each track in live play. Distance and top speed cover `mapped_s` only."""
    tracks = tracks.join(frames.filter(IS_LIVE), "frame", "semi", maintain_order="left")
    step_s = pl.when(pl.col("frame").diff() == 1).then(pl.col("time_s").diff())
    step_m = pl.when(step_s.is_not_null()).then(
        (pl.col("x_m").diff() ** 2 + pl.col("y_m").diff() ** 2).sqrt()
    )
    return (
        tracks.group_by("track_id")
        .agg(
            pl.col("player_id", "jersey", "name", "role", "team").drop_nulls().first(),
            seen_s=step_s.sum(),
            mapped_s=step_s.filter(step_m.is_not_null()).sum(),
            distance_m=pl.when(step_m.count() > 0).then(step_m.sum()),
            top_speed_mps=(pl.col("vx_mps") ** 2 + pl.col("vy_mps") ** 2).sqrt().max(),
        )
        .sort("track_id")
    )
