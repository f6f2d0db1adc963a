"""`track`: from one input to its run folder."""

import os
import shutil
from importlib.metadata import version
from pathlib import Path
from threading import BoundedSemaphore
from typing import Any

import numpy as np

from rinktrack.core.errors import InputError, warn
from rinktrack.cv.video import Source, open_source
from rinktrack.cv.views import View
from rinktrack.pipeline import run
from rinktrack.pipeline.given import read_given
from rinktrack.pipeline.job import Job
from rinktrack.pipeline.merge import merge_pieces
from rinktrack.pipeline.naming import Told
from rinktrack.pipeline.networks import Networks, choose_networks
from rinktrack.pipeline.on_rink import Mapper
from rinktrack.pipeline.piece_files import load_pieces, saved_stretches
from rinktrack.pipeline.presenting import present
from rinktrack.pipeline.progress import OnProgress, timed
from rinktrack.pipeline.request import describe_request
from rinktrack.pipeline.results import describe_merge, write_tables
from rinktrack.pipeline.run import Run
from rinktrack.pipeline.settings import load_settings
from rinktrack.pipeline.stored_mapping import save_mappings
from rinktrack.pipeline.stretches import track_stretches
from rinktrack.pipeline.workers import Workers, gpu_workers
from rinktrack.pipeline.workspace import Workspace
from rinktrack.trackers.people.roster import read_roster

_MERGING = BoundedSemaphore(2)  # a game's merge holds all its tracks, and a season has many games
_STRETCHES_WORTH_WORKERS = 2


def run_name(source: str | Path) -> str:
    path = Path(os.path.abspath(source))  # noqa: PTH100 (resolve() would follow links)
    return path.name if path.is_dir() else path.stem


def track(
    source: str | Path,
    output: str | Path = "runs",
    *,
    fps: float | None = None,
    start_s: float = 0,
    end_s: float | None = None,
    detections: str | Path | None = None,
    camera_motion: str | Path | None = None,
    rink_points: str | Path | None = None,
    overwrite: bool = False,
    workers: Workers | None = None,
    on_progress: OnProgress | None = None,
    **options: Any,
) -> Run:
    """Track a video, a folder of pictures or a MOTChallenge sequence into `output/<its name>/`.

    `options` are `preset`, `config` and the fields of RunSettings, such as `tracker="online"`
    or `video=False`. `detections` is a file, or "public" for a sequence's det/det.txt. The same
    call resumes a run that was stopped, and returns one that is finished.
    """
    if not Path(source).exists():
        raise InputError(f"{source}: no such file or folder")
    settings, folder = load_settings(**options), Path(output) / run_name(source)
    files = {"detections": detections, "camera_motion": camera_motion, "rink_points": rink_points}
    numbers = {"fps": fps and float(fps), "start": float(start_s), "end": end_s and float(end_s)}
    request, workspace = (
        describe_request(settings, {"input": source} | files, numbers),
        Workspace(folder),
    )
    with workspace.held():
        if (done := workspace.finished(request, overwrite)) is None:
            seconds: dict[str, float] = {}
            with timed(seconds, "start-up"):
                told = Told(read_roster(Path(settings.roster)) if settings.roster else ())
                opened = open_source(source, fps)
                job = Job(opened, settings, read_given(opened, **files), start_s, end_s)
                networks = choose_networks(settings, opened, job.given)
                info = _describe(job, fps, files, networks) | {"request": request}
                info["device"] = "ray" if workers else job.device()
                workers = workers or _own_workers(job)
                helper = workers or job.observer()
                draft = workspace.draft_for(
                    request | info["models"] | {"version": info["rinktrack"]}
                )
            with timed(seconds, "analysis"):
                track_stretches(job, draft / run.PIECES_FOLDER, helper, on_progress)
            _check_pieces(job, draft / run.PIECES_FOLDER)
            with _MERGING, timed(seconds, "merge"):
                info |= _merge(job, networks, told, draft, workers)
            run.write_info(draft, info | {"seconds": seconds})
            workspace.publish(draft)
            done = Run(folder)
        present(done, settings, source, on_progress)
    return done


def _describe(
    job: Job, fps: float | None, files: dict[str, str | Path | None], networks: Networks
) -> dict[str, Any]:
    return {
        "rinktrack": version("rinktrack"),
        "source": _describe_source(job.source)
        | {"given_fps": fps, "start_s": job.start_s, "end_s": job.end_s},
        "settings": job.settings.model_dump(mode="json"),
        **{name: path and str(path) for name, path in files.items()},
        "models": networks.digests(),
    }


def _describe_source(source: Source) -> dict[str, Any]:
    return {
        "path": str(source.path.absolute()),
        "width_px": source.size[0],
        "height_px": source.size[1],
        "fps": source.fps,
        "frame_count": source.frame_count,
        "has_pictures": source.has_pictures,
    }


def _own_workers(job: Job) -> Workers | None:
    is_long = len(job.frames or ()) > _STRETCHES_WORTH_WORKERS * job.pace.stretch
    return gpu_workers(job.device()) if is_long and job.device() != "cpu" else None


def _check_pieces(job: Job, folder: Path) -> None:
    path = job.source.path
    if not saved_stretches(folder):
        raise InputError(f"{path}: has no frames in that time; check --start and --end")
    views = []
    for piece in load_pieces(folder):
        if piece.tracklets or (piece.view <= View.PLAY).any():
            return
        views.append(piece.view)
    if (np.concatenate(views) != View.EMPTY).mean() > 0.5:
        shutil.rmtree(folder)
        raise InputError(
            f"{path}: every frame was skipped, as none is a wide view of players on ice; "
            "pass --all-frames to track it anyway"
        )


def _merge(
    job: Job, networks: Networks, told: Told, draft: Path, workers: Workers | None
) -> dict[str, Any]:
    """Write the tables, and return their part of run.json."""
    pieces, settings, mapper = draft / run.PIECES_FOLDER, job.settings, None
    if networks.puck or (job.given.views and not settings.players_only):
        mapper = Mapper(job.source, settings.rink, job.given.views, pieces, workers)
    merged = merge_pieces(load_pieces(pieces), job.source.size, settings, mapper, told)
    write_tables(merged, draft, settings)
    if mapper:
        save_mappings(merged.mappings, pieces)
    last, last_given = merged.frames["frame"][-1], max(job.given.detections or [0])
    if job.end_s is None and last_given > last:
        warn(f"the detections go on to frame {last_given}, but {job.source.path} ends at {last}")
    return describe_merge(merged, told)
