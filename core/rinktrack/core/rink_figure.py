"""The rink from above, on a matplotlib axis whose units are metres from centre ice."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rinktrack.core.arrays import Floats
from rinktrack.core.figures import GREY, axes_or_new
from rinktrack.core.rink import GOAL_DEPTH_M, GOAL_WIDTH_M, NHL, Rink

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes

# Pale, so that the data stands out.
_PAINT = {"red": "#E3A5A5", "blue": "#9DB8DC", "crease": "#DCEAF7"}
_MARGIN_M = 0.6


class Shape(NamedTuple):
    points_m: Floats  # (N, 2)
    colour: str
    width_m: float | None  # None for a filled shape


def rink_shapes(rink: Rink) -> Iterator[Shape]:
    """Yield the paint, the goals and the boards, in the order in which to draw them."""
    for mark in rink.markings():
        # True to scale, the thin lines would vanish at the size of a page.
        yield Shape(mark.points_m, _PAINT[mark.colour], mark.width_m and max(mark.width_m, 0.1))
    goal = np.array([[0, -0.5], [1, -0.5], [1, 0.5], [0, 0.5]]) * (GOAL_DEPTH_M, GOAL_WIDTH_M)
    for side in (-1, 1):
        yield Shape((goal + np.array([rink.goal_line_x_m, 0])) * side, GREY, 0.1)
    yield Shape(rink.boards(), GREY, 0.18)


def draw_rink(ax: Axes | None = None, rink: Rink = NHL, *, from_x_m: float | None = None) -> Axes:
    """Draw the rink, and set the axis to its size with equal scales and no ticks.

    The paint lies over images and under scatters; give a mesh `zorder=0`. `from_x_m` leaves
    out the ice to its left: 0 shows the half at +x.
    """
    from matplotlib.collections import LineCollection, PolyCollection

    right_m, top_m = rink.length_m / 2 + _MARGIN_M, rink.width_m / 2 + _MARGIN_M
    left_m = -right_m if from_x_m is None else from_x_m - _MARGIN_M
    ax = axes_or_new(ax, ((right_m - left_m) / 7 + 0.6, 2 * top_m / 7 + 0.9))
    shapes = list(rink_shapes(rink))
    filled = [shape for shape in shapes if shape.width_m is None]
    lines = [shape for shape in shapes if shape.width_m is not None]
    outlines, colours, _ = zip(*filled, strict=True)
    ax.add_collection(PolyCollection(outlines, facecolors=colours, linewidths=0, zorder=0.8))
    outlines, colours, widths_m = zip(*lines, strict=True)
    widths_pt = 8 * np.array(widths_m)
    ax.add_collection(LineCollection(outlines, colors=colours, linewidths=widths_pt, zorder=0.9))
    ax.set(xlim=(left_m, right_m), ylim=(-top_m, top_m), aspect="equal", xticks=[], yticks=[])
    ax.spines[:].set_visible(False)
    return ax


def clip_to_rink(ax: Axes, cells: Artist, rink: Rink = NHL) -> None:
    """Cut a mesh or an image off at the boards."""
    from matplotlib.path import Path

    cells.set_clip_path(Path(rink.boards()), ax.transData)
