"""The carrier's lanes frame by frame."""

from pathlib import Path

import numpy as np
import polars as pl

from rinktrack.analytics.games import Games, open_games
from rinktrack.analytics.passing.lanes import lane_outline
from rinktrack.analytics.passing.movement import DEFAULT_SPEED
from rinktrack.analytics.passing.plane import as_xy
from rinktrack.analytics.passing.table import carrier_lanes, finite_or_null, lane_names
from rinktrack.analytics.snapshots.tracked import TrackedGame, tracked_games

_FRAMES_AT_ONCE = 2000


def lanes_by_frame(games: Games | str | Path, *, outlines: bool = True) -> pl.DataFrame:
    """Return a row for each teammate in view, in each frame in which somebody has the puck.

    The direct lane runs from `x_m`, `y_m` to `end_x_m`, `end_y_m`, where the receiver is expected,
    and has the size `gamma`; its `outline` is 54 points, or null with it. All places are as the
    positions have them, and not turned. `best_gamma` is over banks and the rim as well.
    """
    return pl.concat(
        game_lanes(game, game.carriers(), outlines=outlines)
        for game in tracked_games(open_games(games))
    )


def game_lanes(game: TrackedGame, carriers: pl.DataFrame, *, outlines: bool) -> pl.DataFrame:
    """`lanes_by_frame` for one game, at any rows of its `carriers()`."""
    return pl.concat(
        _lanes(game, carriers[first : first + _FRAMES_AT_ONCE], outlines)
        for first in range(0, len(carriers) or 1, _FRAMES_AT_ONCE)
    )


def _lanes(game: TrackedGame, carriers: pl.DataFrame, outlines: bool) -> pl.DataFrame:
    seen = game.seen_at(carriers)
    lanes = carrier_lanes(seen.snapshots, DEFAULT_SPEED)
    cells = moment, slot = np.nonzero(np.isfinite(lanes.reception_xy[..., 0]))
    start = as_xy(seen.snapshots.puck * seen.sign)[moment]
    end, gamma = (
        lanes.reception_xy[cells] * seen.sign[moment, None],
        finite_or_null(lanes.direct[cells]),
    )
    who = carriers.select("at_s", "team", "player_id", "track_id")[moment]
    table = game.frames.join(who, "at_s", "right", maintain_order="right").with_columns(
        *game.people(seen.own[moment, slot + 1], "receiver_"),
        x_m=start[:, 0],
        y_m=start[:, 1],
        end_x_m=end[:, 0],
        end_y_m=end[:, 1],
        gamma=gamma,
        best_gamma=finite_or_null(lanes.best[cells]),
        best_lane=lane_names(lanes.best_lane[cells]),
        most_open=lanes.most_open[moment] == slot,
    )
    if outlines:
        edges = pl.Series(lane_outline(start, end, gamma.to_numpy()).astype(np.float32))
        table = table.with_columns(outline=pl.when(gamma.is_not_null()).then(edges))
    return table.drop("at_s")
