"""Finding the files to score, and loading them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from rinktrack.core.arrays import Ints
from rinktrack.core.errors import InputError, unknown_name
from rinktrack.core.files import read_text
from rinktrack.core.sequences import SequenceInfo, find_sequences, read_sequence_info
from rinktrack.core.tables import BOX_COLUMNS
from rinktrack.evaluation.formats.any_format import read_labels


@dataclass(frozen=True, eq=False)
class Loaded:
    path: Path
    boxes: pl.DataFrame  # in order of frame
    labelled_frames: Ints
    info: SequenceInfo


def find_truths(path: Path, sequence_list: Path | None = None) -> dict[str, Path]:
    """Return the labels of each sequence, by name."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    found = _all_truths(path)
    if sequence_list is None:
        return found
    names = [line.strip() for line in read_text(sequence_list).splitlines()]
    names = [name for name in names if name not in ("", "name")]
    if not names:
        raise InputError(f"{sequence_list}: lists no sequences")
    if unknown := [name for name in names if name not in found]:
        raise InputError(f"{sequence_list}: {unknown_name('sequence', unknown[0], found)}")
    return {name: found[name] for name in names}


def _all_truths(path: Path) -> dict[str, Path]:
    for file in (path, path / "gt/gt.txt", path / "gt.txt"):
        if file.is_file():
            folder = _sequence_folder(file)
            return {folder.name if file.stem.startswith("gt") else file.stem: file}
    if sequences := find_sequences(path):
        return {folder.name: folder / "gt/gt.txt" for folder in sequences}
    if splits := [folder.name for folder in sorted(path.iterdir()) if find_sequences(folder)]:
        raise InputError(f"{path}: holds several sets; name one of them: {', '.join(splits)}")
    is_yolo = path.name.startswith("labels") or (path / "labels").is_dir()
    files = [file for file in sorted(path.iterdir()) if file.suffix.lower() in (".txt", ".xml")]
    if is_yolo or not files or (path / "run.json").exists():
        return {path.absolute().name: path}
    return {file.stem: file for file in files}


def find_result(path: Path, sequence: str, is_only_one: bool, needs_table: bool) -> Path:
    """Return a sequence's result: `path` itself, or a file or a run in that folder."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    in_run = "tracks.parquet" if needs_table else "mot.txt"
    places = [path, path / in_run] if is_only_one else []
    places += [path / f"{sequence}{suffix}" for suffix in (".txt", ".csv", ".xlsx", ".parquet")]
    places += [path / "data" / f"{sequence}.txt", path / sequence / in_run]
    for place in places:
        if place.is_file():
            return place
    if path.is_file():
        raise InputError(f"{path}: is one file, but the truth has several sequences")
    raise InputError(f"{path}: has no {sequence}.txt and no run called {sequence}")


def load(path: Path, shift_frames: int | None, is_truth: bool) -> Loaded:
    labels = read_labels(path, is_truth=is_truth)
    frame = pl.col("frame") + (shift_frames or 0)
    absent = {"ignored": pl.lit(False), "class_id": pl.lit(None, pl.Float64)}
    boxes = labels.boxes.with_columns(
        frame, **{name: value for name, value in absent.items() if name not in labels.boxes.columns}
    ).sort("frame", maintain_order=True)
    loaded = Loaded(
        path,
        boxes,
        np.sort(labels.frames.select(frame).to_series().to_numpy()),
        read_sequence_info(_sequence_folder(path)) if is_truth else SequenceInfo(),
    )
    sound = pl.all_horizontal(pl.col(BOX_COLUMNS).is_finite())
    refuse_rows(loaded, boxes.filter(~sound), "a box is NaN or infinite")
    refuse_rows(loaded, boxes.filter(pl.col("frame") < 0), "frames cannot be negative")
    return loaded


def check_ids(loaded: Loaded) -> None:
    counted = loaded.boxes.filter(~pl.col("ignored"))
    if counted["track_id"].has_nulls():
        raise InputError(f"{loaded.path}: has boxes with no id; score those with --detections")
    key = pl.col("track_id").rank("dense").cast(pl.Int64) * 2**32 + pl.col("frame")
    if (keys := counted.select(key).to_series()).n_unique() < len(keys):
        twice = counted.filter(~keys.is_first_distinct())
        refuse_rows(loaded, twice, f"id {twice['track_id'][0]} stands twice in this frame")


def refuse_rows(loaded: Loaded, rows: pl.DataFrame, problem: str) -> None:
    if len(rows):
        line = f", line {rows['line'][0]}" if "line" in rows.columns else ""
        raise InputError(f"{loaded.path}{line}, frame {rows['frame'][0]}: {problem}")


def _sequence_folder(file: Path) -> Path:
    folder = file.absolute().parent
    return folder.parent if folder.name == "gt" else folder
