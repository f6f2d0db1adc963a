"""The figures of Lambrix and Carlsson (2022)."""

from typing import TYPE_CHECKING

import polars as pl

from rinktrack.analytics.gpiv.contexts import game_clock_s
from rinktrack.analytics.ratings.figures import LABEL
from rinktrack.core.figures import BLUE, GREY, MARKERS, ORANGE, axes_or_new, label_points

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MINUTE = (game_clock_s("period_time_s") / 60).clip(0, 59.99)
_BIN_MINUTES, _SHOWN_PLAYERS = 2, 30


def draw_goal_times(goals: pl.DataFrame, ax: Axes | None = None) -> Axes:
    ax = axes_or_new(ax)
    ax.hist(goals.select(_MINUTE).to_series(), range(61), color=BLUE, rwidth=0.85)
    ax.set(xlabel="Minute of the game", ylabel="Goals")
    return ax


def draw_importance(goals: pl.DataFrame, ax: Axes | None = None, *, context: str = "lead") -> Axes:
    """Mean importance in two-minute bins, by the scorers' `lead` or `manpower` before the goal."""
    ax = axes_or_new(ax)
    minute = ((_MINUTE // _BIN_MINUTES + 0.5) * _BIN_MINUTES).alias("minute")
    bins = goals.group_by(context, minute).agg(pl.mean("gpiv"), pl.len())
    bins = bins.filter(pl.col("len") > 1, pl.col(context).abs() <= 3).sort(context, "minute")
    for rows, marker in zip(bins.partition_by(context), MARKERS, strict=False):
        ax.plot(rows["minute"], rows["gpiv"], marker=marker, ms=4, label=f"{rows[context][0]:+}")
    ax.set(xlabel="Minute of the game", ylabel="GPIV, in standings points")
    if len(bins):
        ax.legend(title=f"{context.capitalize()} before the goal", ncols=4, fontsize=8)
    return ax


def draw_distribution(goals: pl.DataFrame, ax: Axes | None = None) -> Axes:
    ax = axes_or_new(ax)
    if len(values := goals["gpiv"].drop_nulls()):
        ax.ecdf(values)
    ax.set(xlabel="GPIV, in standings points", ylabel="Share of the goals worth no more")
    return ax


def draw_rank_changes(
    players: pl.DataFrame, ax: Axes | None = None, *, metric: str = "points"
) -> Axes:
    """The latest season's top 30. Those above the line rank higher once importance counts."""
    ax = axes_or_new(ax, (9, 6))
    plain, weighed, change = (
        f"{metric}_rank",
        f"gpiv_{metric}_rank",
        pl.col(f"{metric}_rank_change"),
    )
    players = players.filter(pl.col("season").eq_missing(pl.max("season"))).drop_nulls(weighed)
    best = players.bottom_k(_SHOWN_PLAYERS, by=weighed)
    ax.axline((1, 1), slope=1, color=GREY, linewidth=0.8)
    for moved, colour, marker in ((change >= 0, BLUE, "^"), (change < 0, ORANGE, "v")):
        rows = best.filter(moved)
        ax.hlines(rows[weighed], rows[weighed], rows[plain], colour, linewidth=0.6)
        ax.scatter(rows[plain], rows[weighed], color=colour, marker=marker)
    ax.margins(x=0.1)
    ax.yaxis.set_inverted(True)
    name = metric.replace("_", "-")
    ax.set(xlabel=f"Rank by {name}", ylabel=f"Rank by GPIV {name}")
    label_points(ax, best.select(LABEL, plain, weighed).iter_rows())
    return ax
