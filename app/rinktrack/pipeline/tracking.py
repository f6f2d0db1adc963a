"""`track`: from one input to its run folder."""

import os
from pathlib import Path
from threading import BoundedSemaphore
from typing import Any

from rinktrack.core.errors import InputError
from rinktrack.cv.video import open_source
from rinktrack.pipeline.finishing import finish_run
from rinktrack.pipeline.given import read_given
from rinktrack.pipeline.job import Job
from rinktrack.pipeline.naming import Told
from rinktrack.pipeline.presenting import present
from rinktrack.pipeline.progress import OnProgress, timed
from rinktrack.pipeline.request import describe_request
from rinktrack.pipeline.results import describe_job
from rinktrack.pipeline.run import PIECES_FOLDER, Run, write_info
from rinktrack.pipeline.settings import load_settings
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
    request = describe_request(settings, {"input": source} | files, numbers)
    with Workspace(folder).held() as workspace:
        if (run := workspace.finished(request, overwrite)) is None:
            roster = read_roster(Path(settings.roster)) if settings.roster else ()
            opened = open_source(source, fps)
            job = Job(opened, settings, read_given(opened, **files), start_s, end_s)
            info: dict[str, Any] = describe_job(job, fps, files) | {"request": request}
            draft = workspace.draft_for(request | info["models"] | {"version": info["rinktrack"]})
            write_info(draft, info | _make_tables(job, Told(roster), draft, workers, on_progress))
            workspace.publish(draft)
            run = Run(folder)
        present(run, settings, source, on_progress)
    return run


def _make_tables(
    job: Job, told: Told, draft: Path, workers: Workers | None, on_progress: OnProgress | None
) -> dict[str, Any]:
    """Take both steps of a run, and return their part of run.json."""
    seconds: dict[str, float] = {}
    with timed(seconds, "start-up"):
        info = {"device": "ray" if workers else job.device(), "seconds": seconds}
        is_long = len(job.frames or ()) > _STRETCHES_WORTH_WORKERS * job.pace.stretch
        if workers is None and is_long and job.device() != "cpu":
            workers = gpu_workers(job.device())
        helper = workers or job.observer()
    with timed(seconds, "analysis"):
        track_stretches(job, draft / PIECES_FOLDER, helper, on_progress)
    with _MERGING, timed(seconds, "merge"):
        return info | finish_run(job, told, draft, workers)
