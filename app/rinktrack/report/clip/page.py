"""A run's page: the video, the rink in step with it, the timeline and the tables."""

from pathlib import Path
from typing import Any

import polars as pl

from rinktrack.analytics.schema import SHOT_ATTEMPTS
from rinktrack.core.arrays import Floats
from rinktrack.core.errors import InputError
from rinktrack.core.people import TEAMS
from rinktrack.core.rink import Rink
from rinktrack.core.rink_figure import rink_shapes
from rinktrack.report.clip import listings
from rinktrack.report.clip.coverage import Coverage
from rinktrack.report.clip.motion import Motion
from rinktrack.report.clip.source import Clip
from rinktrack.report.clip.valuing import Values
from rinktrack.report.rendering import Column, page_table, render

_MARGIN_M = 0.5
_FOR_THE_SCRIPT = ("person", "group", "title", "symbol")


def clip_page(folder: Path, page: Path) -> str:
    """Return the HTML of a page that will be saved at `page`."""
    clip = Clip.open(folder)
    motion, coverage, players = Motion(clip), Coverage(clip), listings.player_table(clip)
    events = listings.event_table(clip, players)
    notes = list(coverage.notes(players, events))
    try:
        values = Values.of(clip, motion)
    except InputError as error:
        values = None
        notes.append(f"There is no possession value: {error}.")
    if values and len(values.by_person):
        players = players.join(values.by_person, "person", "left", maintain_order="left")
        notes.append(values.caveat)
    first_frame, (width, height) = clip.frames["frame"][0], clip.size_px
    data = motion.data(players["person"]) | {
        "video": clip.video_for(page),
        "width": width,
        "height": height,
        "fps": clip.fps,
        "first_frame": first_frame,
        "teams": TEAMS,
        "gaps": coverage.gaps(),
        "events": _event_marks(events, first_frame),
        "has_curve": False,
        "value": None,
        "lanes": None,
        "tables": {
            "players": _table(players, listings.PLAYER_COLUMNS),
            "events": _table(events, listings.EVENT_COLUMNS) if len(events) else None,
        },
    }
    if values:
        data |= values.data(motion)
    return render(
        "clip.html",
        title=" – ".join(clip.clubs.values()) if len(clip.clubs) == len(TEAMS) else clip.name,
        subtitle=_subtitle(clip),
        facts=coverage.facts() | _counts(clip),
        rink=clip.rink and _drawing(clip.rink),
        groups={g: name for g, name in clip.group_names.items() if g in motion.stays["group"]},
        notes=notes,
        data=data,
    )


def _table(rows: pl.DataFrame, columns: dict[str, Column]) -> dict[str, Any]:
    table = page_table(rows.drop(_FOR_THE_SCRIPT, strict=False), columns)
    return table | {"groups": rows["group"].to_list()}


def _event_marks(events: pl.DataFrame, first_frame: int) -> list[dict[str, Any]]:
    return events.select(
        pl.col("frame") - first_frame,
        "symbol",
        "group",
        "title",
        story=pl.concat_str("event", "player", "outcome", separator=", ", ignore_nulls=True),
        is_sure=(pl.col("confidence") >= listings.SURE).fill_null(True),
    ).to_dicts()


def _subtitle(clip: Clip) -> str:
    length_s, scenes = len(clip.frames) / clip.fps, clip.frames["scene"].n_unique()
    parts = [
        Path(clip.source["path"]).name,
        f"{length_s:.1f} s" if length_s < 120 else f"{length_s / 60:.0f} min",
        f"{len(clip.frames):,} frames" + (f" in {scenes:,} scenes" if scenes > 1 else ""),
    ]
    return " · ".join(part for part in parts if part != clip.name)


def _counts(clip: Clip) -> dict[str, str]:
    kinds = clip.events["type"]
    counts = {"Passes": (kinds == "pass").sum(), "Shots": kinds.is_in(SHOT_ATTEMPTS).sum()}
    return {name: f"{count:,}" for name, count in counts.items() if len(kinds)}


def _drawing(rink: Rink) -> dict[str, Any]:
    def points(xy_m: Floats) -> str:
        return " ".join(f"{x:.2f},{-y:.2f}" for x, y in xy_m)

    width_m, height_m = rink.length_m + 2 * _MARGIN_M, rink.width_m + 2 * _MARGIN_M
    return {
        "view_box": f"{-width_m / 2:.2f} {-height_m / 2:.2f} {width_m:.2f} {height_m:.2f}",
        "boards": points(rink.boards()),
        "shapes": [(points(outline), *paint) for outline, *paint in rink_shapes(rink)],
    }
