"""Figures of possession value."""

from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from rinktrack.analytics.value.actions import IMPACTS
from rinktrack.core.figures import BLUE, DIVERGING, GREY, INK, ORANGE, axes_or_new, plain_text
from rinktrack.core.rink import NHL, Rink
from rinktrack.core.rink_figure import clip_to_rink, draw_rink

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SCALE = "Possession value (goals per 100)"
_SHOWN_PLAYERS = 15


def draw_value_curve(curve: pl.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw one game's rows of `value_curve`, a line for each team."""
    ax = axes_or_new(ax, (9, 3.2))
    for team in (teams := curve["team"].drop_nulls().unique().sort()):
        value = curve.select(pl.when(pl.col("team") == team).then(100 * pl.col("value")))
        ax.plot(curve["time_s"], value.to_numpy(), label=plain_text(team))
    ax.axhline(0, color=GREY, linewidth=0.6)
    ax.set(xlabel="Time (s)", ylabel=_SCALE)
    if len(teams):
        ax.legend(frameon=False)
    return ax


def draw_value_map(actions: pl.DataFrame, ax: Axes | None = None, rink: Rink = NHL) -> Axes:
    """Draw the mean value of having the puck at each place, attacking right."""
    ax, rows = draw_rink(ax, rink), actions.drop_nulls(["x_m", "y_m", "value_start"])
    x_m, y_m = rink.length_m / 2, rink.width_m / 2
    values = 100 * rows["value_start"].to_numpy()
    top = max(np.quantile(np.append(values, 0), 0.99), 1)
    cells = ax.hexbin(
        rows["x_m"],
        rows["y_m"],
        C=values,
        gridsize=(28, 7),
        extent=(-x_m, x_m, -y_m, y_m),
        cmap=DIVERGING,
        vmin=-top,
        vmax=top,
        zorder=0,
    )
    clip_to_rink(ax, cells, rink)
    ax.figure.colorbar(cells, ax=ax, shrink=0.6, label=_SCALE)
    ax.set_title(f"Value at the start of {len(rows):,} actions, attacking right")
    return ax


def draw_danger(table: pl.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw the danger of each kind of entry or pass, beside how often a goal followed."""
    ax, rows = axes_or_new(ax, (7, 1.4 + 0.3 * len(table))), table.reverse()
    labels = [
        f"{kind.replace('_', ' ')} ({count:,})"
        for kind, count in rows.select("kind", "count").rows()
    ]
    errors = 100 * rows["danger_se"].fill_null(0)
    ax.barh(labels, 100 * rows["danger"], xerr=errors, color=BLUE, ecolor=INK, label="Danger")
    ax.plot(
        100 * rows["goal_share"], labels, "D", color=ORANGE, clip_on=False, label="Goal within 8 s"
    )
    ax.set(xlabel="Goals per 100, with the number of plays in brackets", xlim=(0, None))
    _legend_above(ax)
    return ax


def draw_player_values(players: pl.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw what the leading players added, and what they gave away."""
    acted = players.drop_nulls(["player_id", "value"]).filter(pl.col("attempts") > 0)
    rows = acted.head(_SHOWN_PLAYERS).reverse()
    ax, places = axes_or_new(ax, (7, 1.4 + 0.3 * len(rows))), np.arange(len(rows))
    ax.barh(places, rows["progressive"], color=BLUE, label="Progressive")
    harm = rows.select(-pl.sum_horizontal(IMPACTS[1:])).to_series()
    ax.barh(places, harm, color=ORANGE, label="Regressive, lost and conceded")
    ax.plot(rows["value"], places, "D", color=INK, label="Total")
    names = rows.select(pl.coalesce("name", pl.format("{} {}", "team", "player_id"))).to_series()
    ax.set_yticks(places, list(map(plain_text, names)))
    ax.set_xlabel("Goals")
    _legend_above(ax)
    return ax


def _legend_above(ax: Axes) -> None:
    ax.legend(frameon=False, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3)
