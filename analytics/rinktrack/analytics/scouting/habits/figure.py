"""One player's development matrix, after Jack Han."""

import polars as pl
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

# Each quadrant's colour, and its corner.
_QUADRANTS = {
    "leverage": ("tab:green", 1, 1),
    "expand": ("tab:blue", 0, 1),
    "address": ("tab:red", 1, 0),
    "develop": ("black", 0, 0),
}


def matrix_figure(rows: pl.DataFrame, player: str) -> Figure:
    """Points are numbered, with a key beside them: 30 names would overlap."""
    figure = Figure((11, 7), layout="constrained")
    axes, key = figure.subplots(1, 2, width_ratios=(3, 1))
    axes.set(xlabel="Frequency (1 is the average player's)", ylabel="Chance of success")
    axes.set_title(player, parse_math=False)
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.margins(0.1)
    key.set_axis_off()
    for median, line in zip(
        rows.select("frequency", "probability").median().row(0),
        (axes.axvline, axes.axhline),
        strict=True,
    ):
        if median is not None:
            line(median, color="grey", linewidth=1)
    number = 0
    for quadrant, (colour, right, top) in _QUADRANTS.items():
        corner = (0.08 + 0.84 * right, 0.02 + 0.94 * top)
        axes.annotate(quadrant.upper(), corner, xycoords=axes.transAxes, color=colour, ha="center")
        own = rows.filter(quadrant=quadrant).sort("probability", descending=True)
        axes.scatter(own["frequency"], own["probability"], 190, colour, edgecolors="white")
        for habit, x, y in own.select("habit", "frequency", "probability").rows():
            number += 1
            axes.text(x, y, str(number), color="white", size=8, ha="center", va="center")
            key.text(0, 1 - number / 30, f"{number}  {habit.replace('_', ' ')}", color=colour)
    return figure
