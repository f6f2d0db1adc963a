"""Boxes, tracks, roles and teams on the labelled clips."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl
from official import official_scores

from rinktrack.core.tables import write_table
from rinktrack.evaluation import Scores, evaluate, evaluate_detections
from rinktrack.evaluation.formats.mot import write_mot
from rinktrack.pipeline import Run, detect, track

_CLIPS = {"buf_edm": "buf_edm_labels", "sea_mtl_60fps": "sea_mtl_labels"}
_TRACKERS = ("sort", "online", "offline")
_SHOWN = ("HOTA", "MOTA", "IDF1", "IDSW")
Row = dict[str, object]


def from_pixels(data: Path, scratch: Path) -> Iterator[Row]:
    for clip, folder in _CLIPS.items():
        video, labels = data / f"clips/{clip}.mp4", data / "clips" / folder
        write_table(detect(video), scratch / "boxes.parquet")
        precision = evaluate_detections(labels, scratch / "boxes.parquet", frames="labelled")
        yield {"clip": clip, "stage": "detector"} | precision.drop("role", "boxes").row(
            0, named=True
        )
        for tracker in _TRACKERS:
            run = track(
                video,
                scratch / tracker,
                tracker=tracker,
                video=False,
                report=False,
                players_only=True,
            )
            official = _official_on_labelled_frames(labels, run, scratch)
            matches = evaluate(labels, run.folder, frames="labelled")
            row = {"clip": clip, "stage": tracker} | {name: official[name] for name in _SHOWN}
            yield row | _roles_and_teams(matches, labels, run)


def _official_on_labelled_frames(labels: Path, run: Run, scratch: Path) -> dict[str, float]:
    sequence = scratch / "truth/clip"
    (sequence / "gt").mkdir(parents=True, exist_ok=True)
    (sequence / "gt/gt.txt").write_bytes((labels / "gt.txt").read_bytes())
    (sequence / "seqinfo.ini").write_text(f"[Sequence]\nseqLength={len(run.frames)}\n")
    labelled = pl.read_csv(labels / "gt.txt", has_header=False).to_series(0).implode()
    write_mot(run.tracks.filter(pl.col("frame").is_in(labelled)), scratch / "result/clip.txt")
    return official_scores(sequence.parent, scratch / "result", "MOT15")["combined"]


def _roles_and_teams(scores: Scores, labels: Path, run: Run) -> Row:
    """Percent right among matched boxes, under the better naming of the teams. Null is wrong."""
    people = pl.read_csv(labels / "people.csv").select(true_id="id", true_role="role", club="team")
    ours = run.tracks.select("track_id", "role", "team").unique()
    pairs = scores.matches().join(people, "true_id").join(ours, "track_id")
    players = pairs.drop_nulls("club")
    agrees = (players["team"] == "dark") == (players["club"] == players["club"][0])
    return {
        "role": 100 * pairs["role"].eq_missing(pairs["true_role"]).mean(),
        "team": 100 * max(agrees.sum(), (~agrees).sum()) / len(players),
    }
