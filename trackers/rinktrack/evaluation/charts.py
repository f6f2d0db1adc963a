"""Figures 3 and 4 of Vats et al. (2022): the share of identity switches that pans cause."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from rinktrack.core.errors import InputError
from rinktrack.core.files import atomic_path
from rinktrack.evaluation.scores import Scores

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SERIES = (
    ("label_gaps_share", "Gaps in the labels (the paper's estimate)", "#E69F00"),
    ("pan_switches_share", "Switches that span such a gap", "#0072B2"),
)
_SHARE = "Share of identity switches (%)"


def plot_pan_curve(scores: Scores, axes: "Axes") -> None:
    widest = max(sequence.delta_frames for sequence in scores.sequences.values())
    curve = scores.pan_curve(
        np.unique(np.linspace(1, max(2 * widest, 80), 80).astype(int)).tolist()
    )
    for (column, label, colour), style in zip(_SERIES, ("--", "-"), strict=True):
        axes.plot(curve["delta_frames"], curve[column], style, color=colour, label=label)
    axes.set(xlabel="δ (frames)", ylabel=_SHARE, title="All clips, by δ", ylim=(0, None))


def plot_pan_by_clip(scores: Scores, axes: "Axes") -> None:
    table = scores.pan_switches()
    place = np.arange(len(table))
    for (column, label, colour), offset in zip(_SERIES, (-0.2, 0.2), strict=True):
        axes.barh(place + offset, table[column].to_numpy(), 0.4, color=colour, label=label)
    names = [f"{name} ({count})" for name, count in table.select("sequence", "IDSW").rows()]
    axes.set_yticks(place, names, parse_math=False)
    axes.invert_yaxis()
    deltas = " or ".join(map(str, table["delta_frames"].drop_nulls().unique().sort()))
    axes.set(xlabel=_SHARE, title=f"Each clip (its switches), at δ = {deltas} frames")


def save_pan_charts(scores: Scores, path: Path) -> None:
    from matplotlib.figure import Figure

    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"{path}: a chart's name must end in .png, .svg or .pdf")
    height_in = min(max(4.2, 1.5 + 0.35 * len(scores.sequences)), 200)
    figure = Figure((12, height_in), dpi=110, layout="constrained")
    left, right = figure.subplots(1, 2)
    plot_pan_curve(scores, left)
    plot_pan_by_clip(scores, right)
    for axes in (left, right):
        axes.spines[["top", "right"]].set_visible(False)
    figure.legend(*left.get_legend_handles_labels(), loc="outside lower center", ncols=2)
    with atomic_path(path) as draft:
        figure.savefig(draft)
