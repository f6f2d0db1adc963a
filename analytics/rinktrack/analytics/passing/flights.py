"""What became of each pass on its way: how long it took, its type, and where it was received."""

import numpy as np
import polars as pl

from rinktrack.analytics import schema
from rinktrack.analytics.passing.paths import PassTypeSettings, classify_pass
from rinktrack.analytics.passing.plane import Points
from rinktrack.analytics.snapshots.holds import MOVE
from rinktrack.analytics.snapshots.tracked import TrackedGame
from rinktrack.core.arrays import Floats

_LONGEST_S, _UNSEEN_S, _AT_END_S = 10.0, 0.4, 0.02
_PATH = pl.Schema(
    {"pass_type": pl.String(), "wall": pl.String()}
    | dict.fromkeys(
        ("length_m", "path_mps", "extra_distance", "bank_x_m", "bank_y_m"), pl.Float64()
    )
)


def flight_s(game: TrackedGame, passes: pl.DataFrame) -> Floats:
    """Return each pass's duration: as given, by its frames, or until the receiver sets off."""
    frame_s = game.frames.select((pl.col("at_s").diff() / pl.col("frame").diff()).median()).item()
    is_received = (pl.col("next_action") == MOVE) & (
        pl.col("next_player_id") == pl.col("other_player_id")
    )
    seconds = pl.coalesce(
        "duration_s",
        (pl.col("end_frame") - pl.col("frame")) * pl.lit(frame_s, pl.Float64),
        pl.when(is_received).then(pl.col("next_clock_s") - pl.col("clock_s")),
    )
    return passes.select(pl.when(seconds > 0, seconds < _LONGEST_S).then(seconds))[:, 0].to_numpy()


def puck_paths(
    game: TrackedGame, passes: pl.DataFrame, seconds: Floats, settings: PassTypeSettings | None
) -> pl.DataFrame:
    """Classify the passes whose puck was seen all the way; the others' rows are null."""
    puck = game.positions.filter(
        pl.col("role") == schema.PUCK, ~pl.col("interpolated").fill_null(False)
    )
    puck = puck.unique("clock_s", keep="first").sort("clock_s")
    clock_s, xy_m = puck["clock_s"].to_numpy(), puck.select("x_m", "y_m").to_numpy()
    start_s = passes["clock_s"].to_numpy()
    spans = clock_s.searchsorted([start_s - _AT_END_S, start_s + seconds + _AT_END_S]).T
    rows: list[tuple] = [(None,) * len(_PATH)] * len(passes)
    signs = passes["attack_sign"].fill_null(1)
    for row in np.flatnonzero(np.isfinite(seconds) & (spans[:, 1] - spans[:, 0] > 1)).tolist():
        read = slice(*spans[row])
        gaps_s = np.diff(clock_s[read] - start_s[row], prepend=0, append=seconds[row])
        if gaps_s.max() <= _UNSEEN_S:
            path = classify_pass(clock_s[read], xy_m[read] * signs[row], game.rink, settings)
            measures = (path.length_m, path.speed_mps, path.extra_distance)
            rows[row] = (path.type, path.wall, *measures, *(path.contact_xy or (None, None)))
    return pl.DataFrame(rows, _PATH, orient="row")


def receivers_on_arrival(game: TrackedGame, passes: pl.DataFrame, seconds: Floats) -> Points:
    """Return where each completed pass's receiver was as it arrived, turned as its snapshot is."""
    arrivals = passes.with_columns(
        pl.lit(None, pl.Float64).alias("rink_x_m"),
        clock_s=pl.when("success").then(pl.col("clock_s") + seconds),
        player_id="other_player_id",
        track_id="other_track_id",
    )
    return game.seen_at(arrivals).snapshots.own[:, 0]
