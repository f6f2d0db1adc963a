"""From a job's stored stretches to its tables on disk."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np

from rinktrack.core.errors import InputError, warn
from rinktrack.cv.views import View
from rinktrack.pipeline.job import Job
from rinktrack.pipeline.merge import merge_pieces
from rinktrack.pipeline.naming import Told
from rinktrack.pipeline.on_rink import Mapper
from rinktrack.pipeline.piece_files import load_pieces, saved_stretches
from rinktrack.pipeline.results import describe_merge, write_tables
from rinktrack.pipeline.run import PIECES_FOLDER
from rinktrack.pipeline.stored_mapping import save_mappings
from rinktrack.pipeline.workers import Workers


def finish_run(job: Job, told: Told, draft: Path, workers: Workers | None) -> dict[str, Any]:
    """Write the tables, and return their part of run.json."""
    pieces, settings, mapper = draft / PIECES_FOLDER, job.settings, None
    _check_pieces(pieces, job.source.path)
    if job.networks.puck or (job.given.views and not settings.players_only):
        mapper = Mapper(job.source, settings.rink, job.given.views, pieces, workers)
    merged = merge_pieces(load_pieces(pieces), job.source.size, settings, mapper, told)
    write_tables(merged, draft, settings)
    if mapper:
        save_mappings(merged.mappings, pieces)
    last, last_given = merged.frames["frame"][-1], max(job.given.detections or [0])
    if job.end_s is None and last_given > last:
        warn(f"the detections go on to frame {last_given}, but {job.source.path} ends at {last}")
    return describe_merge(merged, told)


def _check_pieces(folder: Path, source: Path) -> None:
    if not saved_stretches(folder):
        raise InputError(f"{source}: has no frames in that time; check --start and --end")
    views = []
    for piece in load_pieces(folder):
        if piece.tracklets:
            return
        views.append(piece.view)
    if np.isin(np.concatenate(views), (View.NO_ICE, View.CLOSE_UP)).mean() > 0.5:
        shutil.rmtree(folder)
        raise InputError(
            f"{source}: every frame was skipped, as none is a wide view of players on ice; "
            "pass --all-frames to track it anyway"
        )
