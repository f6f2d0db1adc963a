"""One player's development matrix, after Jack Han."""

import polars as pl
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from rinktrack.core.figures import BLUE, GREEN, GREY, INK, VERMILION, axes_or_new, plain_text

# Each quadrant's colour, and its corner.
_QUADRANTS = {
    "leverage": (GREEN, 1, 1),
    "expand": (BLUE, 0, 1),
    "address": (VERMILION, 1, 0),
    "develop": (INK, 0, 0),
}


def plot_matrix(matrix: pl.DataFrame, player: str, ax: Axes | None = None) -> Axes:
    """Draw from `Ratings.matrix`. Points are numbered, with a key: 30 names would overlap."""
    rows, ax = matrix.filter(player=player), axes_or_new(ax, (11, 7))
    ax.set(xlabel="Frequency (1 is the average player's)", ylabel="Chance of success")
    ax.set_title(plain_text(player))
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.margins(0.1)
    medians = rows.select("frequency", "probability").median().row(0)
    for median, line in zip(medians, (ax.axvline, ax.axhline), strict=True):
        if median is not None:
            line(median, color=GREY, linewidth=1, zorder=0)
    number = 0
    for quadrant, (colour, right, top) in _QUADRANTS.items():
        corner = (0.08 + 0.84 * right, 0.02 + 0.94 * top)
        ax.text(*corner, quadrant.upper(), transform=ax.transAxes, color=colour, ha="center")
        own = rows.filter(quadrant=quadrant).sort("probability", descending=True)
        ax.scatter(own["frequency"], own["probability"], 190, colour, edgecolors="white")
        for habit, x, y in own.select("habit", "frequency", "probability").rows():
            number += 1
            ax.text(x, y, str(number), color="white", size=8, ha="center", va="center")
            key = f"{number}  {habit.replace('_', ' ')}"
            ax.text(1.02, 1 - number / 30, key, transform=ax.transAxes, color=colour)
    return ax
