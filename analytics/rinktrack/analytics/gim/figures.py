"""The ticker of a game, and the spread of impacts."""

from typing import TYPE_CHECKING

import polars as pl

from rinktrack.analytics.gpiv.contexts import game_clock_s
from rinktrack.core.figures import AWAY, BLUE, GREY, HOME, INK, axes_or_new, plain_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def draw_ticker(
    actions: pl.DataFrame, ax: Axes | None = None, *, success: str = "next-goal"
) -> Axes:
    """Takes one game's rows of the table by action."""
    ax = axes_or_new(ax, (10, 4))
    actions = actions.with_columns(minute=pl.coalesce(game_clock_s("period_time_s"), "time_s") / 60)
    teams = actions["team"].unique().sort()
    for team, colour, line in zip(teams, (HOME, AWAY), ("-", "--"), strict=False):
        is_own = pl.col("team") == team
        rows = actions.with_columns(own=pl.when(is_own).then("chance").otherwise("opponent_chance"))
        ax.step(
            rows["minute"], rows["own"], line, where="post", c=colour, lw=1, label=plain_text(team)
        )
        goals = rows.filter(is_own, type="goal")
        ax.scatter(goals["minute"], goals["own"], 90, colour, marker="*", edgecolors=INK, zorder=3)
    ax.set(xlabel="Minute (stars are goals)", ylabel=f"Chance: {success.replace('-', ' ')}")
    ax.set_ylim(-0.04, 1.04)
    if len(actions):
        ax.set_title(plain_text(actions["game_id"][0]))
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return ax


def draw_impacts(actions: pl.DataFrame, ax: Axes | None = None) -> Axes:
    """Goals are left out: they would dwarf the rest."""
    ax = axes_or_new(ax)
    actions = actions.filter(pl.col("type") != "goal").drop_nulls("impact")
    kinds = actions.group_by("type").agg("impact").sort(pl.col("impact").list.median())
    if len(kinds):
        ax.boxplot(kinds["impact"].to_list(), showfliers=False, medianprops={"color": BLUE})
        ax.set_xticks(range(1, len(kinds) + 1), kinds["type"].str.replace("_", "\n"))
    ax.axhline(0, color=GREY, linewidth=0.8)
    ax.set_ylabel("Change in the acting team's chance")
    return ax
