"""What counts as one identity: the labels' own id, a stay in view, or a person."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from rinktrack.core.arrays import Ints
from rinktrack.core.errors import InputError
from rinktrack.core.table_reader import read_table
from rinktrack.evaluation.inputs import Loaded

PEOPLE_FILE, PERSONNEL_FILE = "people.csv", "gt_personnel.txt"
_PAN_GAP_FRAMES, _PAPER_FPS = 40, 30  # Vats et al. (2022)


def default_delta_frames(fps: float | None) -> int:
    """The paper's 40 frames, as the same time at another frame rate."""
    return round(_PAN_GAP_FRAMES * (fps or _PAPER_FPS) / _PAPER_FPS)


def truth_file_by_person(path: Path) -> Path:
    personnel = path.with_name(PERSONNEL_FILE)
    return personnel if path.name == "gt.txt" and personnel.exists() else path


def with_people_file(truth: Loaded) -> Loaded:
    """Add `role`, `team` and `player_id` from a people.csv beside gt.txt, if there is one."""
    path = truth.path.with_name(PEOPLE_FILE)
    if truth.path.name != "gt.txt" or not path.exists():
        return truth
    people = read_table(path, dict.fromkeys(("id", "same_as"), pl.Int64()), ["id"]).unique(
        "id", maintain_order=True
    )
    if "same_as" in people.columns:
        person_of: dict[int, int] = {}
        for track_id, earlier in people.select("id", "same_as").sort("id").rows():
            person_of[track_id] = person_of.get(earlier, earlier or track_id)
        people = people.with_columns(player_id=pl.col("id").replace_strict(person_of))
    added = [name for name in ("role", "team", "player_id") if name in people.columns]
    boxes = truth.boxes.drop(added, strict=False).join(
        people.select(*added, track_id="id"), "track_id", "left", maintain_order="left"
    )
    return replace(truth, boxes=boxes)


def by_person(loaded: Loaded) -> Loaded:
    """Go by `player_id` where it is known. A track without one is a person of its own."""
    if "player_id" not in loaded.boxes.columns or loaded.boxes["player_id"].is_null().all():
        return loaded
    if not loaded.boxes.schema["player_id"].is_integer():
        raise InputError(f"{loaded.path}: player_id must hold whole numbers")
    person = pl.coalesce("player_id", pl.col("track_id") + pl.col("player_id").max() + 1)
    return replace(loaded, boxes=loaded.boxes.with_columns(track_id=person))


def absences(boxes: pl.DataFrame, labelled_frames: Ints) -> pl.Series:
    """Return the frames since each box's id was last seen, or 0 if it missed no labelled frame."""
    place = pl.Series(labelled_frames).search_sorted(boxes["frame"]).cast(pl.Int64)
    gaps = boxes.with_columns(place=place).select(pl.col("frame", "place").diff().over("track_id"))
    return gaps.select(pl.when(pl.col("place") > 1).then("frame").otherwise(0)).to_series()


def by_stay(truth: Loaded, delta_frames: int) -> Loaded:
    """Give a new id after each absence of more than `delta_frames`. First stays keep theirs."""
    returns = absences(truth.boxes, truth.labelled_frames) > delta_frames
    fresh_id = pl.when("returns").then(pl.col("track_id").max() + pl.col("returns").cum_sum())
    boxes = truth.boxes.with_columns(returns=returns).with_columns(fresh_id=fresh_id)
    stay = pl.coalesce(pl.col("fresh_id").forward_fill().over("track_id"), "track_id")
    return replace(truth, boxes=boxes.with_columns(track_id=stay).drop("returns", "fresh_id"))
