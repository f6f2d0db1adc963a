"""Writing what follows from the merge: a run's tables and their record."""

from collections.abc import Mapping
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import polars as pl

from rinktrack.evaluation.formats.mot import write_mot
from rinktrack.pipeline import run
from rinktrack.pipeline.events import write_events
from rinktrack.pipeline.job import Job
from rinktrack.pipeline.merge import Merged
from rinktrack.pipeline.naming import Told
from rinktrack.pipeline.settings import RunSettings
from rinktrack.pipeline.skating import skating_table


def write_tables(merged: Merged, folder: Path, settings: RunSettings) -> None:
    merged.frames.write_parquet(folder / run.FRAMES_FILE)
    merged.tracks.write_parquet(folder / run.TRACKS_FILE)
    in_mot = pl.col("role").ne_missing("official") | settings.officials_in_mot
    write_mot(merged.tracks.filter(in_mot), folder / run.MOT_FILE)
    if merged.puck is not None:
        merged.puck.write_parquet(folder / run.PUCK_FILE)
        skating_table(merged.tracks, merged.frames).write_parquet(folder / run.SKATING_FILE)
        tables = merged.frames, merged.tracks, merged.puck
        write_events(folder, *tables, merged.rink, settings.attacks_right)


def describe_job(job: Job, fps: float | None, files: Mapping[str, object]) -> dict[str, Any]:
    """Return the part of run.json that is known at the start."""
    source = job.source
    return {
        "rinktrack": version("rinktrack"),
        "source": {
            "path": str(source.path.absolute()),
            "width_px": source.size[0],
            "height_px": source.size[1],
            "fps": source.fps,
            "frame_count": source.frame_count,
            "has_pictures": source.has_pictures,
            "given_fps": fps,
            "start_s": job.start_s,
            "end_s": job.end_s,
        },
        "settings": job.settings.model_dump(mode="json"),
        **{name: path and str(path) for name, path in files.items()},
        "models": job.networks.digests(),
    }


def describe_merge(merged: Merged, told: Told) -> dict[str, Any]:
    """Return the merge's part of run.json, which lets `revise` do without the user's files."""
    return {
        "on_rink": merged.puck is not None,
        "rink": asdict(merged.rink) if merged.rink else None,
        "clubs": merged.clubs,
        "tracks_digest": merged.digest,
        "roster": [asdict(player) for player in told.roster],
        "corrections": [
            {name: value for name, value in asdict(correction).items() if value is not None}
            for correction in told.corrections
        ],
    }
