"""Figures of passes and lanes."""

from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from rinktrack.analytics.passing.summaries import MEASURES, completed, types_by_position
from rinktrack.core.errors import unknown_name
from rinktrack.core.figures import (
    BLUE,
    GREEN,
    GREY,
    INK,
    PALETTE,
    SEQUENTIAL,
    axes_or_new,
    plain_text,
)
from rinktrack.core.rink import NHL, Rink
from rinktrack.core.rink_figure import clip_to_rink, draw_rink

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_CELL_M, _SAMPLES, _MANY_PASSES = 1.0, 40, 200
_TYPES = ("direct", "1-bank", "rim", "other", "indirect", "unknown")
_COLOURS = dict(zip(_TYPES, (*PALETTE[:5], GREY), strict=True))


def draw_pass_types(passes: pl.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw each position's share of completed passes, split by type."""
    ax, table = axes_or_new(ax, (8, 3.2)), types_by_position(passes)
    table = table.with_columns(left=pl.col("share").cum_sum().over("position") - pl.col("share"))
    for (kind,), rows in table.group_by("pass_type", maintain_order=True):
        widths, lefts = 100 * rows["share"], 100 * rows["left"]
        ax.barh(
            rows["position"], widths, left=lefts, color=_COLOURS.get(kind), label=plain_text(kind)
        )
    ax.set(xlabel="Share of completed passes (%)", title="Pass types by position")
    return _with_legend(ax, "Type")


def draw_bank_passes(
    passes: pl.DataFrame, ax: Axes | None = None, rink: Rink = NHL, position: str | None = None
) -> Axes:
    """Draw how many completed 1-bank passes went through each square metre, attacking right."""
    banks = completed(passes).filter(pl.col("pass_type") == "1-bank", pl.col("x_m").is_not_null())
    banks = banks.filter(position=position) if position else banks
    corners = np.stack(
        [banks.select(f"{at}x_m", f"{at}y_m").to_numpy() for at in ("", "bank_", "end_")]
    )
    samples = np.linspace(corners[:-1], corners[1:], _SAMPLES).reshape(2 * _SAMPLES, len(banks), 2)
    edges = [np.arange(-m / 2, m / 2 + _CELL_M, _CELL_M) for m in (rink.length_m, rink.width_m)]
    which = np.broadcast_to(np.arange(len(banks))[:, None], (*samples.shape[:2], 1))
    visits = np.dstack([(samples - [edges[0][0], edges[1][0]]) // _CELL_M, which]).reshape(-1, 3)
    along, across, _ = np.unique(visits, axis=0).T
    counts = np.histogram2d(along, across, [np.arange(len(edge)) for edge in edges])[0]
    ax = draw_rink(ax, rink)
    mesh = ax.pcolormesh(*edges, np.ma.masked_equal(counts.T, 0), cmap=SEQUENTIAL, vmin=0, zorder=0)
    clip_to_rink(ax, mesh, rink)
    ax.figure.colorbar(mesh, ax=ax, shrink=0.6, label="Passes")
    whose = f" ({position})" if position else ""
    ax.set_title(f"{len(banks):,} completed 1-bank passes{whose}, attacking right")
    return ax


def draw_distribution(
    passes: pl.DataFrame,
    measure: str = "distance_m",
    ax: Axes | None = None,
    by: str = "pass_type",
) -> Axes:
    """Draw the cumulative distribution of a measure of completed passes, by type or position."""
    if measure not in MEASURES:
        raise unknown_name("measure", measure, MEASURES)
    ax, rows = axes_or_new(ax, (8, 4.2)), completed(passes).drop_nulls(measure).sort(by)
    which = "passes"
    if measure == "gamma_ratio" and "1-bank" in rows["pass_type"]:
        rows, which = rows.filter(pass_type="1-bank"), "1-bank passes"
    for (name,), group in rows.group_by(by, maintain_order=True):
        colour = _COLOURS.get(name) if by == "pass_type" else None
        ax.ecdf(group[measure], color=colour, label=f"{plain_text(name)} ({len(group):,})")
    if len(rows) > _MANY_PASSES and rows[measure].n_unique() > 1:  # the tails are long
        ax.set_xlim(*np.quantile(rows[measure], [0.005, 0.995]))
    if measure == "gamma_ratio":
        ax.set_xlim(0, 2)
    ax.set(xlabel=MEASURES[measure], ylabel=f"Share of completed {which}, up to this value")
    return _with_legend(ax, "Type" if by == "pass_type" else "Position")


def draw_lanes(lanes: pl.DataFrame, ax: Axes | None = None, rink: Rink = NHL) -> Axes:
    """Draw one frame's rows of `lanes_by_frame`, with the most open teammate in green."""
    ax = draw_rink(ax, rink)
    for lane in lanes.drop_nulls("gamma").iter_rows(named=True):
        colour, end = GREEN if lane["most_open"] else BLUE, (lane["end_x_m"], lane["end_y_m"])
        ax.fill(*np.transpose(lane["outline"]), color=colour, alpha=0.22)
        ax.plot([lane["x_m"], end[0]], [lane["y_m"], end[1]], "-o", color=colour, markevery=[1])
        ax.annotate(f"{lane['gamma']:.2f}", end, (5, 5), textcoords="offset points", color=INK)
    ax.plot(lanes["x_m"][:1], lanes["y_m"][:1], "o", color=INK)
    return ax


def _with_legend(ax: Axes, title: str) -> Axes:
    if ax.get_legend_handles_labels()[0]:
        ax.legend(title=title, frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    else:
        ax.text(0.5, 0.5, "No completed pass shows this", ha="center", transform=ax.transAxes)
    return ax
