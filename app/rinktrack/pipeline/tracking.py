"""`track`: from one input to its run folder."""

import os
from importlib.metadata import version
from pathlib import Path
from typing import Any

import polars as pl

from rinktrack.core.errors import InputError, warn
from rinktrack.cv.video import Source, between, open_source
from rinktrack.evaluation.formats.mot import write_mot
from rinktrack.pipeline import run
from rinktrack.pipeline.given import read_given
from rinktrack.pipeline.merge import merge_pieces
from rinktrack.pipeline.observing import Observer
from rinktrack.pipeline.pieces import load_pieces, save_piece, track_pieces
from rinktrack.pipeline.progress import OnProgress, counted, timed
from rinktrack.pipeline.run import Run
from rinktrack.pipeline.settings import load_settings
from rinktrack.report.video import write_annotated_video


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
    overwrite: bool = False,
    on_progress: OnProgress | None = None,
    **options: Any,
) -> Run:
    """Track a video, a folder of pictures or a MOTChallenge sequence into `output/<its name>/`.

    `options` are `preset`, `config` and the fields of RunSettings, such as `tracker="online"`
    or `video=False`. `detections` is a file, or "public" for a sequence's det/det.txt.
    """
    seconds: dict[str, float] = {}
    with timed(seconds, "start-up"):
        settings = load_settings(**options)
        opened = open_source(source, fps)
        folder = Path(output) / run_name(source)
        run.check_free(folder, overwrite)
        given = read_given(opened, detections, camera_motion)
        observer = Observer(opened, settings, given)
    info = {
        "rinktrack": version("rinktrack"),
        "source": _describe(opened) | {"start_s": start_s, "end_s": end_s},
        "settings": settings.model_dump(),
        "detections": None if detections is None else str(detections),
        "models": {"detector": observer.detector.digest} if observer.detector else {},
        "device": observer.detector.device if observer.detector else "cpu",
        "seconds": seconds,
    }
    with run.new_run_folder(folder, overwrite) as draft:
        with timed(seconds, "analysis"):
            sightings = observer.watch(between(opened, start_s, end_s))
            expected = _expected_frames(opened, start_s, end_s)
            for piece in track_pieces(
                counted(sightings, "Tracking", expected, on_progress), settings
            ):
                save_piece(piece, draft / run.PIECES_FOLDER)
        if not (draft / run.PIECES_FOLDER).exists():
            raise InputError(f"{source}: has no frames in that time; check --start and --end")
        with timed(seconds, "merge"):
            pieces = load_pieces(draft / run.PIECES_FOLDER)
            frames, tracks = merge_pieces(pieces, opened.size, settings)
            frames.write_parquet(draft / run.FRAMES_FILE)
            tracks.write_parquet(draft / run.TRACKS_FILE)
            in_mot = pl.col("role").ne_missing("official") | settings.officials_in_mot
            write_mot(tracks.filter(in_mot), draft / run.MOT_FILE)
        run.write_info(draft, info)
    if end_s is None and (last := max(given.detections or [0])) > frames["frame"][-1]:
        warn(f"{detections}: goes on to frame {last}, but {source} ends at {frames['frame'][-1]}")

    if settings.video and opened.has_pictures:
        with timed(seconds, "video"):
            pictures = counted(between(opened, start_s, end_s), "Drawing", len(frames), on_progress)
            write_annotated_video(opened, pictures, frames, tracks, folder / run.VIDEO_FILE)
        run.write_info(folder, info)
    return Run(folder)


def _describe(source: Source) -> dict[str, Any]:
    width, height = source.size
    path = str(source.path.absolute())
    return {"path": path, "width_px": width, "height_px": height, "fps": source.fps}


def _expected_frames(source: Source, start_s: float, end_s: float | None) -> int | None:
    if source.frame_count is None:
        return None
    last = source.frame_count if end_s is None else min(source.frame_count, end_s * source.fps)
    return max(round(last - start_s * source.fps), 1)
