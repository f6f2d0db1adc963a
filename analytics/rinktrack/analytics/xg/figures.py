"""Shot maps, and the check of expected against real goals."""

from typing import TYPE_CHECKING

import polars as pl

from rinktrack.core.figures import BLUE, GREY, INK, ORANGE, SEQUENTIAL, axes_or_new
from rinktrack.core.rink import NHL, Rink
from rinktrack.core.rink_figure import clip_to_rink, draw_rink

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MAX_DOTS = 600


def draw_shot_map(shots: pl.DataFrame, ax: Axes | None = None, rink: Rink = NHL) -> Axes:
    """Draw each shot, sized by its `xg`; or, if there are many, where they are most common."""
    ax = draw_rink(ax, rink, from_x_m=0)
    shots = shots.drop_nulls(["x_m", "y_m", "xg"])
    ax.set_title(f"{len(shots):,} unblocked shots, {shots['xg'].sum():,.1f} xG")
    if len(shots) > _MAX_DOTS:
        extent = (0, rink.length_m / 2, -rink.width_m / 2, rink.width_m / 2)
        cells = ax.hexbin(
            shots["x_m"], shots["y_m"], gridsize=22, extent=extent, mincnt=1, cmap=SEQUENTIAL
        )
        cells.set_zorder(0)
        clip_to_rink(ax, cells, rink)
        ax.figure.colorbar(cells, ax=ax, label="Shots", shrink=0.7)
        return ax
    for is_goal, colour, marker, label in (
        (False, BLUE, "o", "No goal"),
        (True, ORANGE, "*", "Goal"),
    ):
        own = shots.filter(is_goal=is_goal)
        size = (12 + 400 * own["xg"]) * (1 + is_goal)
        dots = ax.scatter(own["x_m"], own["y_m"], size, colour, marker=marker, label=label)
        dots.set(alpha=0.5 + 0.5 * is_goal, edgecolor=INK, linewidth=0.3)
    ax.legend(loc="lower left", title="Area: xG")
    return ax


def draw_calibration(deciles: pl.DataFrame, ax: Axes | None = None) -> Axes:
    ax = axes_or_new(ax, (5.5, 5))
    ax.axline((0, 0), slope=1, color=GREY, linewidth=0.8)
    ax.errorbar(deciles["xg"], deciles["goal_rate"], 2 * deciles["goal_rate_se"], fmt="o")
    ax.set(xlabel="Mean xG of each tenth of the shots", ylabel="Share that went in (± 2 s.e.)")
    return ax
