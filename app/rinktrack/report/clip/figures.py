"""The page's map and heat map, on a matplotlib axis."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from rinktrack.core import figures
from rinktrack.core.errors import InputError
from rinktrack.core.figures import plain_text
from rinktrack.core.rink import Rink
from rinktrack.core.rink_figure import clip_to_rink, draw_rink
from rinktrack.core.tables import IS_LIVE
from rinktrack.report.clip.source import GROUP, TAG, Clip

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MARKS = {
    "dark": (figures.BLUE, "o"),
    "light": (figures.ORANGE, "o"),
    "official": (figures.GREY, "X"),
    "unknown": (figures.GREEN, "D"),
}
_CELL_M, _BLUR_M = 0.25, 1.3


def draw_frame(run: str | Path, frame: int, ax: Axes | None = None) -> Axes:
    """Draw where the people and the puck are in one frame of a run."""
    clip = Clip.open(run)
    rink, now = _rink_of(clip), clip.frames.filter(frame=frame)
    if not now["image_to_rink"].count():
        first, last = clip.frames["frame"].gather([0, -1])
        raise InputError(
            f"{run}: frame {frame} is not a mapped one of the frames {first} to {last}"
        )
    ax, people = draw_rink(ax, rink), clip.tracks.filter(frame=frame).drop_nulls("x_m")
    for group, (colour, marker) in _MARKS.items():
        if len(own := people.filter(GROUP == group)):  # noqa: SIM300
            label = plain_text(clip.group_names[group])
            ax.scatter(own["x_m"], own["y_m"], 130, colour, marker=marker, ec="white", label=label)
    for x_m, y_m, tag in people.select("x_m", "y_m", TAG).rows():
        ax.text(x_m, y_m + 1.1, tag, ha="center", size=9)
    if clip.puck is not None:
        puck = clip.puck.filter(frame=frame).drop_nulls("x_m")
        ax.scatter(puck["x_m"], puck["y_m"], 25, "black", label="Puck")
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=5, frameon=False)
    ax.set_title(f"Frame {frame}, at {now['time_s'][0]:.1f} s", pad=16)
    return ax


def draw_heat_map(run: str | Path, player_id: int | None = None, ax: Axes | None = None) -> Axes:
    """Draw where one player, or else all the skaters, were while in view during live play."""
    from matplotlib.colors import LinearSegmentedColormap, PowerNorm
    from scipy.ndimage import gaussian_filter

    clip = Clip.open(run)
    rink = _rink_of(clip)
    rows = clip.tracks.join(clip.frames.filter(IS_LIVE), "frame", "semi").drop_nulls("x_m")
    if player_id is None:
        rows, who = rows.filter(pl.col("role").fill_null("skater") == "skater"), "the skaters were"
    elif len(rows := rows.filter(player_id=player_id)):
        who = f"{rows['name'].max() or f'player {player_id}'!s} was"
    else:
        raise InputError(f"{run}: no player_id {player_id} is on the rink; see tracks.parquet")
    x_m, y_m = rink.length_m / 2, rink.width_m / 2
    cells = [round(2 * half_m / _CELL_M) for half_m in (y_m, x_m)]
    counts, *_ = np.histogram2d(rows["y_m"], rows["x_m"], cells, [(-y_m, y_m), (-x_m, x_m)])
    seconds = gaussian_filter(counts, _BLUR_M / _CELL_M) / clip.fps / _CELL_M**2
    ax = figures.axes_or_new(ax, (10, 4.4))
    shades = LinearSegmentedColormap.from_list("heat", ["white", figures.BLUE, figures.INK])
    extent = (-x_m, x_m, -y_m, y_m)
    image = ax.imshow(seconds, shades, PowerNorm(0.5, 0), origin="lower", extent=extent)
    image.set_interpolation("bilinear")
    clip_to_rink(ax, image, rink)
    ax.figure.colorbar(image, ax=ax, shrink=0.6, label="Seconds per m²")
    draw_rink(ax, rink).set_title(plain_text(f"Where {who} while in view"))
    return ax


def _rink_of(clip: Clip) -> Rink:
    if clip.rink is None:
        raise InputError(f"{clip.folder}: has no places on the rink")
    return clip.rink
