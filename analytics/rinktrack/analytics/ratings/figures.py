"""Figures of teams and players."""

from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from rinktrack.core.figures import (
    BLUE,
    GREY,
    MARKERS,
    ORANGE,
    axes_or_new,
    label_points,
    plain_text,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LABEL = pl.coalesce("name", pl.format("{} {}", "team", pl.coalesce("jersey", "player_id")))
_CORNERS = {"DULL": (0.02, 0.96), "GOOD": (0.98, 0.96), "BAD": (0.02, 0.03), "FUN": (0.98, 0.03)}


def draw_quadrants(teams: pl.DataFrame, ax: Axes | None = None, line_per_60: float = 55.0) -> Axes:
    """Attempts for against attempts allowed. The latest season's teams are named."""
    ax = axes_or_new(ax, (7, 6.5))
    columns = ["corsi_for_per_60", "corsi_against_per_60"]
    teams = teams.drop_nulls(columns)
    is_latest = pl.col("season").eq_missing(pl.col("season").max())
    earlier = teams.filter(~is_latest)
    ax.scatter(earlier[columns[0]], earlier[columns[1]], 10, color=GREY, alpha=0.4)
    ax.scatter(*teams.filter(is_latest).select(columns), color=BLUE)
    ax.axvline(line_per_60, color=GREY, linewidth=0.8)
    ax.axhline(line_per_60, color=GREY, linewidth=0.8)
    for name, (x, y) in _CORNERS.items():
        ax.text(x, y, name, ha="left" if x < 0.5 else "right", transform=ax.transAxes, color=GREY)
    ax.margins(0.12)
    ax.yaxis.set_inverted(True)
    ax.set(
        xlabel="Shot attempts for, per 60 minutes", ylabel="Shot attempts against, per 60 minutes"
    )
    label_points(ax, teams.filter(is_latest).select("team", *columns).iter_rows())
    return ax


def draw_shares(teams: pl.DataFrame, ax: Axes | None = None) -> Axes:
    """The latest season's shares of attempts and of expected goals."""
    teams = teams.filter(pl.col("season").eq_missing(pl.col("season").max()))
    teams = teams.drop_nulls(["corsi_share", "xg_share"]).sort("corsi_share")
    ax, rows = axes_or_new(ax, (7, 1.6 + 0.22 * len(teams))), np.arange(len(teams))
    for name, label, lift, style in (("corsi", "Attempts", 0.15, "o"), ("xg", "xG", -0.15, "s")):
        share, se = teams[f"{name}_share"], teams[f"{name}_share_se"]
        ax.errorbar(share, rows + lift, xerr=2 * se, fmt=style, ms=4, lw=0.8, label=label)
    ax.axvline(0.5, color=GREY, linewidth=0.8)
    ax.set_yticks(rows, map(plain_text, teams["team"]), size=8)
    ax.set_xlabel("Share (± 2 s.e.)")
    ax.legend(loc="lower right")
    return ax


def draw_trend(seasons: pl.DataFrame, ax: Axes | None = None) -> Axes:
    ax, seasons = axes_or_new(ax), seasons.drop_nulls("season")
    names = {
        "corsi_per_60": "Attempts per 60",
        "xg_per_60": "xG per 60",
        "xg_per_shot": "xG per shot",
    }
    for (column, label), marker in zip(names.items(), MARKERS, strict=False):
        values = seasons.select(100 * pl.col(column) / pl.first(column)).to_series()
        ax.plot(seasons["season"], values, marker=marker, label=label)
    ax.set(xlabel="Season", ylabel="First season = 100", xticks=seasons["season"].to_list())
    ax.legend()
    return ax


def draw_quadrant_trend(seasons: pl.DataFrame, ax: Axes | None = None) -> Axes:
    ax, seasons = axes_or_new(ax), seasons.drop_nulls("season")
    for name, marker in zip(_CORNERS, MARKERS, strict=False):
        ax.plot(seasons["season"], seasons[name.lower()], marker=marker, label=name)
    ax.set(xlabel="Season", ylabel="Teams", xticks=seasons["season"].to_list())
    ax.legend()
    return ax


def draw_finishing(players: pl.DataFrame, ax: Axes | None = None) -> Axes:
    ax = axes_or_new(ax, (6.5, 6))
    ax.axline((0, 0), slope=1, color=GREY, linewidth=0.8)
    ax.scatter(players["xg"], players["goals"], 12, color=BLUE, alpha=0.5, linewidths=0)
    notable = players.top_k(6, by=(pl.col("goals") - pl.col("xg")).abs())
    ax.scatter(notable["xg"], notable["goals"], 18, color=ORANGE)
    ax.set(xlabel="Expected goals", ylabel="Goals")
    label_points(ax, notable.select(LABEL, "xg", "goals").iter_rows())
    return ax


def draw_leaders(
    players: pl.DataFrame, ax: Axes | None = None, *, column: str, title: str, count: int = 20
) -> Axes:
    """The best players by `column`, with the standard errors in `column` + "_se"."""
    best = players.drop_nulls(column).top_k(count, by=column).sort(column)
    ax, rows = axes_or_new(ax, (7, 1.6 + 0.24 * len(best))), np.arange(len(best))
    ax.errorbar(best[column], rows, xerr=2 * best[f"{column}_se"], fmt="o", lw=0.8, color=BLUE)
    ax.set_yticks(rows, map(plain_text, best.select(LABEL).to_series()), size=8)
    ax.axvline(0, color=GREY, linewidth=0.8)
    ax.set_xlabel(f"{title} (± 2 s.e.)")
    return ax


def draw_prediction(parts: pl.DataFrame, ax: Axes | None = None) -> Axes:
    """How well the first part of a season foretells all of it; takes a table `by="prediction"`."""
    ax = axes_or_new(ax)
    parts = parts.filter(pl.col("from_metric") == pl.col("to_metric"))
    means = parts.group_by("to_metric", "parts").agg(pl.mean("pearson")).sort("to_metric", "parts")
    for number, ((name,), rows) in enumerate(means.group_by("to_metric", maintain_order=True)):
        marker = MARKERS[number % len(MARKERS)]
        ax.plot(rows["parts"], rows["pearson"], marker=marker, label=name.replace("_", " "))
    ax.set(xlabel="n, where the first 1/n of the season is known", ylabel="Pearson correlation")
    if len(means):
        ax.legend(ncols=2, fontsize=8)
    return ax
