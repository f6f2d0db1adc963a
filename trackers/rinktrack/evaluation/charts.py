"""Figures 3 and 4 of Vats et al. (2022): the share of identity switches that pans cause."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from rinktrack.core import figures
from rinktrack.evaluation.scores import Scores

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SERIES = (
    ("label_gaps_share", "Gaps in the labels (the paper's estimate)", figures.ORANGE),
    ("pan_switches_share", "Switches that span such a gap", figures.BLUE),
)
_SHARE = "Share of identity switches (%)"


def plot_pan_curve(scores: Scores, ax: Axes | None = None) -> Axes:
    ax = figures.axes_or_new(ax)
    widest = max(sequence.delta_frames for sequence in scores.sequences.values())
    curve = scores.pan_curve(
        np.unique(np.linspace(1, max(2 * widest, 80), 80).astype(int)).tolist()
    )
    for (column, label, colour), style in zip(_SERIES, ("--", "-"), strict=True):
        ax.plot(curve["delta_frames"], curve[column], style, color=colour, label=label)
    ax.set(xlabel="δ (frames)", ylabel=_SHARE, title="All clips, by δ", ylim=(0, None))
    ax.legend(frameon=False)
    return ax


def plot_pan_by_clip(scores: Scores, ax: Axes | None = None) -> Axes:
    ax = figures.axes_or_new(ax)
    table = scores.pan_switches()
    place = np.arange(len(table))
    for (column, label, colour), offset in zip(_SERIES, (-0.2, 0.2), strict=True):
        ax.barh(place + offset, table[column].to_numpy(), 0.4, color=colour, label=label)
    names = [f"{name} ({count})" for name, count in table.select("sequence", "IDSW").rows()]
    ax.set_yticks(place, list(map(figures.plain_text, names)))
    ax.invert_yaxis()
    deltas = " or ".join(map(str, table["delta_frames"].drop_nulls().unique().sort()))
    ax.set(xlabel=_SHARE, title=f"Each clip (its switches), at δ = {deltas} frames")
    ax.legend(frameon=False)
    return ax


def save_pan_charts(scores: Scores, path: Path) -> None:
    figure = figures.new_figure((12, min(max(4.2, 1.5 + 0.35 * len(scores.sequences)), 200)))
    left, right = map(figures.styled, figure.subplots(1, 2))
    plot_pan_curve(scores, left)
    plot_pan_by_clip(scores, right).legend().remove()
    figures.save_figure(figure, path)
