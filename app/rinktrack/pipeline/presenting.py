"""What a run has for people to look at: the annotated video and the report."""

from pathlib import Path
from typing import Any

from rinktrack.core.errors import InputError
from rinktrack.core.rink import LARGEST
from rinktrack.cv.video import Source, between, open_source
from rinktrack.pipeline.progress import OnProgress, counted, timed
from rinktrack.pipeline.run import VIDEO_FILE, Run, write_info
from rinktrack.pipeline.settings import RunSettings
from rinktrack.report.video import Annotations, write_annotated_video
from rinktrack.report.writing import REPORT_FILE, write_report


def present(
    run: Run, settings: RunSettings, source: str | Path, on_progress: OnProgress | None
) -> None:
    """Make what the settings ask for and the folder still lacks."""
    if not run.info["source"]["has_pictures"]:
        return
    if settings.video and not (run.folder / VIDEO_FILE).exists():
        (run.folder / REPORT_FILE).unlink(missing_ok=True)  # it would play the source instead
        with timed(run.info["seconds"], "video"):
            draw_video(run, source, settings.rink.draw_lines, on_progress)
        write_info(run.folder, run.info)
    if settings.report and not (run.folder / REPORT_FILE).exists():
        write_report(run.folder)


def draw_video(
    run: Run, source: str | Path, draw_lines: bool, on_progress: OnProgress | None
) -> None:
    stated = run.info["source"]
    opened = _reopen(source, stated)
    frames = between(opened, stated["start_s"], stated["end_s"])
    tables = run.frames, run.tracks, run.puck
    shown = Annotations(*tables, run.rink or LARGEST, draw_lines, run.info["clubs"])
    pictures = counted(frames, "Drawing", len(run.frames), on_progress)
    write_annotated_video(opened, pictures, shown, run.folder / VIDEO_FILE)


def _reopen(path: str | Path, stated: dict[str, Any]) -> Source:
    source = open_source(path, stated["given_fps"])
    was = (stated["width_px"], stated["height_px"]), stated["fps"], stated["frame_count"]
    if (source.size, source.fps, source.frame_count) != was:
        raise InputError(f"{source.path}: is no longer the video that was tracked")
    return source
