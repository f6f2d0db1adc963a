"""What all figures share: colours, an axis to draw on, users' text, and saving.

A figure function takes its data and `ax=None`, draws on `axes_or_new(ax)`, and returns that axis.
"""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from rinktrack.core.errors import InputError
from rinktrack.core.files import atomic_path

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, VERMILION = "#0072B2", "#E69F00", "#009E73", "#D55E00"
SKY, PURPLE, YELLOW = "#56B4E9", "#CC79A7", "#F0E442"
INK, GREY, FAINT = "#1B2430", "#6B7480", "#D9DEE4"
# Dark and light take turns, so that neighbours differ on a grey print too.
PALETTE = (BLUE, ORANGE, INK, SKY, VERMILION, PURPLE, GREEN, GREY)
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")  # beyond two series, vary these as well
HOME, AWAY = BLUE, ORANGE
SEQUENTIAL, DIVERGING = "Blues", "RdBu_r"  # names of colour maps

_SUFFIXES = (".png", ".svg", ".pdf")
_DOT_RADIUS_PT = 3.0
_SIDES = np.array([(1, 1), (1, 0), (0, 1), (-1, 0), (0, -1), (-1, 1), (1, -1), (-1, -1)])


def new_figure(size_in: tuple[float, float] = (8, 5)) -> Figure:
    """Return a figure that needs no display, and that pyplot does not keep alive."""
    from matplotlib.figure import Figure

    return Figure(size_in, dpi=130, layout="constrained")


def axes_or_new(ax: Axes | None = None, size_in: tuple[float, float] = (8, 5)) -> Axes:
    """Return the caller's axis untouched, or a styled one on a new figure."""
    return styled(new_figure(size_in).add_subplot()) if ax is None else ax


def styled(ax: Axes) -> Axes:
    ax.set_prop_cycle(color=PALETTE)
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[:].set_color(GREY)
    ax.tick_params(color=GREY, labelcolor=INK)
    ax.set_axisbelow(True)
    return ax


def plain_text(text: object) -> str:
    """Return a name or other text of a user's in the form that matplotlib shows as it stands."""
    shown = re.sub(r"[\x00-\x1f]", " ", str(text)).replace("$", r"\$")
    # A legend leaves out any label that starts with an underscore.
    return f"\u200b{shown}" if shown.startswith("_") else shown


def label_points(ax: Axes, rows: Iterable[tuple[object, float, float]], size_pt: float = 8) -> None:
    """Write each text beside its x and y, on the side where it hides least.

    Call this last, once the axis has its limits.
    """
    labels = [row for row in rows if None not in row[1:]]
    if not labels:
        return
    ax.autoscale_view()
    dots_pt = ax.transData.transform([row[1:] for row in labels]) * 72 / figure_of(ax).dpi
    # The middles and half sizes of what is there already: the dots, and then each label.
    middles, halves = list(dots_pt), [np.full(2, _DOT_RADIUS_PT)] * len(labels)
    for (text, x, y), dot_pt in zip(labels, dots_pt, strict=True):
        half = size_pt * np.array([0.34 * len(str(text)), 0.5])
        offsets = _SIDES * (half + _DOT_RADIUS_PT * (1 + 0.3 * (_SIDES[:, ::-1] == 0)))
        overlaps = half + halves - np.abs((dot_pt + offsets)[:, None] - middles)
        offset = offsets[overlaps.clip(0).prod(axis=2).sum(axis=1).round(3).argmin()]
        middles.append(dot_pt + offset)
        halves.append(half)
        style: dict[str, Any] = {"ha": "center", "va": "center", "size": size_pt, "color": INK}
        ax.annotate(plain_text(text), (x, y), offset, textcoords="offset points", **style)


def check_figure_suffix(path: Path) -> None:
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"{path}: a figure's name must end in .png, .svg or .pdf")


def figure_of(drawing: Axes | Figure) -> Figure:
    figure = drawing.get_figure(root=True)
    assert figure is not None
    return figure


def save_figure(drawing: Axes | Figure, path: str | Path) -> None:
    """Save a figure, or the one that holds an axis, as PNG, SVG or PDF by the path's suffix."""
    check_figure_suffix(Path(path))
    with atomic_path(Path(path)) as draft:
        figure_of(drawing).savefig(draft)
