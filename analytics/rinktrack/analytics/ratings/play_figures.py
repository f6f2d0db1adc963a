"""Figures of transitions and turnovers."""

from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from rinktrack.core.figures import (
    BLUE,
    GREY,
    MARKERS,
    ORANGE,
    SEQUENTIAL,
    axes_or_new,
    label_points,
)
from rinktrack.core.rink import NHL, Rink
from rinktrack.core.rink_figure import clip_to_rink, draw_rink

if TYPE_CHECKING:
    from matplotlib.axes import Axes

CELL_M = (4, 6)  # along the rink, and across it
_FEW_LOSSES, _ENOUGH_GOALS = 20, 500
_KINDS = ("carry_exit", "pass_exit", "dump_exit", "controlled_entry", "dump_entry")
_TITLES = {
    "per_60": "Per 60 minutes",
    "share": "Share of the exits, or of the entries",
    "success_rate": "Share that succeeded",
    "coefficient": "Adjustment coefficient",
}


def draw_transitions(
    table: pl.DataFrame, ax: Axes | None = None, *, column: str = "per_60"
) -> Axes:
    """Draw one column of the table by state, or of that by period."""
    ax = axes_or_new(ax)
    is_by_state = "score_state" in table.columns
    group = (
        pl.format("{}, {}", "score_state", "venue")
        if is_by_state
        else pl.format("period {}", "period")
    )
    table = table.with_columns(group=group.fill_null("all")).drop_nulls(column).sort("group")
    groups = table.partition_by("group")
    for number, rows in enumerate(groups):
        place = np.array([_KINDS.index(kind) for kind in rows["kind"]])
        place = place + 0.7 * ((number + 0.5) / len(groups) - 0.5)
        error = 2 * rows[f"{column}_se"] if f"{column}_se" in rows.columns else None
        marker = MARKERS[number % len(MARKERS)]
        ax.errorbar(place, rows[column], error, fmt=marker, lw=0.8, label=rows["group"][0])
    ax.set_xticks(range(len(_KINDS)), [kind.replace("_", " ") for kind in _KINDS])
    ax.set_ylabel(_TITLES[column] + (" (± 2 s.e.)" if f"{column}_se" in table.columns else ""))
    if groups:
        ax.legend(fontsize=8, loc="upper left", bbox_to_anchor=(1, 1))
    return ax


def draw_dump_shares(teams: pl.DataFrame, ax: Axes | None = None) -> Axes:
    ax, count = axes_or_new(ax, (6.5, 6)), pl.col("count")
    shares = {
        way: count.filter(pl.col("kind") == f"dump_{way}").sum()
        / count.filter(pl.col("type") == f"zone_{way}").sum()
        for way in ("exit", "entry")
    }
    styles = teams.group_by("team").agg(**shares).drop_nans()
    ax.scatter(styles["exit"], styles["entry"], color=BLUE)
    ax.margins(0.12)
    ax.set(xlabel="Share of exits dumped", ylabel="Share of entries dumped")
    label_points(ax, styles.iter_rows())
    return ax


def draw_turnover_map(cells: pl.DataFrame, ax: Axes | None = None, rink: Rink = NHL) -> Axes:
    """Goals against after a loss in each cell; expected goals where there are too few to count."""
    ax = draw_rink(ax, rink)
    has_goals = cells["goals_against"].sum() >= _ENOUGH_GOALS
    cells = cells.drop_nulls(["cell_x_m", "cell_y_m"]).filter(pl.col("losses") >= _FEW_LOSSES)
    percent = 100 * cells["goal_rate" if has_goals else "xg_rate"]
    what = "Goals" if has_goals else "Expected goals"
    ax.set_title(f"{what} against per 100 losses; own goal left; cells of {_FEW_LOSSES} or more")
    if cells.is_empty():
        return ax
    edges = [(np.arange(-10, 10) + 0.5) * size_m for size_m in CELL_M]
    places = cells["cell_x_m"], cells["cell_y_m"]
    grid, filled = (np.histogram2d(*places, edges, weights=w)[0].T for w in (percent, None))
    mesh = ax.pcolormesh(*edges, np.ma.masked_array(grid, filled == 0), zorder=0, cmap=SEQUENTIAL)
    mesh.set_clim(0, 1.6 * grid.max() or 1)  # numbers cannot be read on the darkest shades
    clip_to_rink(ax, mesh, rink)
    for x_m, y_m, value in zip(*places, percent, strict=True):
        ax.text(x_m, y_m, f"{value:.1f}", ha="center", va="center", size=8, clip_on=True)
    return ax


def draw_risk_and_reward(kinds: pl.DataFrame, ax: Axes | None = None) -> Axes:
    ax = axes_or_new(ax, (7, 5.5))
    kinds = kinds.with_columns(pl.col("^xg_.*rate.*$").fill_null(0) * 100)
    for way, colour, marker in (("exit", BLUE, "o"), ("entry", ORANGE, "s")):
        rows = kinds.filter(pl.col("kind").str.ends_with(way))
        errors = 2 * rows["xg_for_rate_se"], 2 * rows["xg_rate_se"]
        ax.errorbar(
            rows["xg_rate"], rows["xg_for_rate"], *errors, marker, c=colour, ecolor=GREY, lw=0.6
        )
    label = pl.col("kind").str.replace("_", " ")
    ax.margins(0.12)
    ax.set_xlabel("Risk: xG against per 100 attempts (± 2 s.e.)")
    ax.set_ylabel("Reward: xG for per 100 attempts")
    label_points(ax, kinds.select(label, "xg_rate", "xg_for_rate").iter_rows())
    return ax
