"""`track`: from one input to its run folder."""

import os
from importlib.metadata import version
from pathlib import Path
from typing import Any

from rinktrack.core.errors import InputError, warn
from rinktrack.cv.video import Source, between, open_source
from rinktrack.pipeline import run
from rinktrack.pipeline.given import read_given
from rinktrack.pipeline.merge import merge_pieces
from rinktrack.pipeline.naming import Told
from rinktrack.pipeline.observing import Observer
from rinktrack.pipeline.on_rink import Mapper
from rinktrack.pipeline.pieces import load_pieces, save_piece, track_pieces
from rinktrack.pipeline.progress import OnProgress, counted, timed
from rinktrack.pipeline.results import describe_merge, draw_video, write_tables
from rinktrack.pipeline.run import Run
from rinktrack.pipeline.settings import load_settings
from rinktrack.pipeline.stored_mapping import save_mappings
from rinktrack.trackers.people.roster import read_roster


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
        told = Told(read_roster(Path(settings.roster)) if settings.roster else ())
        opened = open_source(source, fps)
        folder = Path(output) / run_name(source)
        run.check_free(folder, overwrite)
        given = read_given(opened, detections, camera_motion, rink_points)
        observer = Observer(opened, settings, given)
    info: dict[str, Any] = {
        "rinktrack": version("rinktrack"),
        "source": _describe(opened) | {"given_fps": fps, "start_s": start_s, "end_s": end_s},
        "settings": settings.model_dump(mode="json"),
        "detections": None if detections is None else str(detections),
        "rink_points": None if rink_points is None else str(rink_points),
        "models": {name: runner.digest for name, runner in observer.runners.items()},
        "device": next((runner.device for runner in observer.runners.values()), "cpu"),
        "seconds": seconds,
    }
    with run.new_run_folder(folder, overwrite) as draft:
        pieces = draft / run.PIECES_FOLDER
        with timed(seconds, "analysis"):
            sightings = observer.watch(between(opened, start_s, end_s))
            expected = _expected_frames(opened, start_s, end_s)
            for piece in track_pieces(
                counted(sightings, "Tracking", expected, on_progress), settings
            ):
                save_piece(piece, pieces)
        if not pieces.exists():
            raise InputError(f"{source}: has no frames in that time; check --start and --end")
        with timed(seconds, "merge"):
            mapper = None
            if observer.puck_finder or (given.views and not settings.players_only):
                mapper = Mapper(opened, settings.rink, given.views, load_pieces(pieces))
            merged = merge_pieces(load_pieces(pieces), opened.size, settings, mapper, told)
            write_tables(merged, draft, settings)
            if mapper:
                save_mappings(merged.mappings, pieces)
        info |= describe_merge(merged, told)
        run.write_info(draft, info)
    frames = merged.frames
    if end_s is None and (last := max(given.detections or [0])) > frames["frame"][-1]:
        warn(f"{detections}: goes on to frame {last}, but {source} ends at {frames['frame'][-1]}")

    if settings.video and opened.has_pictures:
        with timed(seconds, "video"):
            draw_video(opened, (start_s, end_s), merged, folder, settings, on_progress)
        run.write_info(folder, info)
    return Run(folder)


def _describe(source: Source) -> dict[str, Any]:
    return {
        "path": str(source.path.absolute()),
        "width_px": source.size[0],
        "height_px": source.size[1],
        "fps": source.fps,
        "frame_count": source.frame_count,
    }


def _expected_frames(source: Source, start_s: float, end_s: float | None) -> int | None:
    if source.frame_count is None:
        return None
    last = source.frame_count if end_s is None else min(source.frame_count, end_s * source.fps)
    return max(round(last - start_s * source.fps), 1)
