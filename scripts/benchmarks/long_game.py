"""Long broadcasts: the time and memory of all but the networks, and the last frame's clock.

The first and the last minute are tracked. The minutes between get copies of the first one's pieces,
and the command resumes from there. The networks' own memory is level; see the section `memory`.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from long_videos import looped
from measuring import RINKTRACK, run_command

from rinktrack.cv.video import open_source
from rinktrack.pipeline import Run, track
from rinktrack.pipeline.piece_files import load_pieces, save_stretch
from rinktrack.pipeline.pieces import Piece


def time_and_memory(data: Path, scratch: Path) -> Iterator[dict[str, object]]:
    clip = open_source(data / "clips/buf_edm.mp4")
    length = 2 * round(30 * clip.fps)  # of a stretch
    for minutes in (12, 120):
        video = looped(clip.path, minutes * length // clip.frame_count + 1, scratch)
        folder = _pieces_after_stopping(video, scratch, length + 2)
        first_minute = list(load_pieces(folder))
        for stretch in range(minutes):
            copies = [_later(piece, stretch * length, clip.fps) for piece in first_minute]
            save_stretch(stretch, copies, folder)
        seconds, peak_mb = run_command(RINKTRACK, "track", video, "-o", scratch, "--no-video")
        run = Run(scratch / video.stem)
        yield {
            "frames": len(run.frames),
            "scenes": run.frames["scene"].max(),
            "last time off by, s": run.frames["time_s"][-1] - (len(run.frames) - 1) / clip.fps,
            "merge, s": run.info["seconds"]["merge"],
            "seconds": seconds,
            "peak MB": peak_mb,
            "report MB": (run.folder / "report.html").stat().st_size / 1e6,
        }


def _pieces_after_stopping(video: Path, scratch: Path, frame: int) -> Path:
    def stop(_stage: str, done: int, _expected: int | None) -> None:
        if done == frame:
            raise KeyboardInterrupt

    with suppress(KeyboardInterrupt):
        track(video, scratch, on_progress=stop)
    (folder,) = scratch.glob(f".{video.stem}.unfinished/*/pieces")
    return folder


def _later(piece: Piece, frames: int, fps: float) -> Piece:
    tracklets = [
        replace(t, frame=t.frame + frames, readings=np.add(t.readings, (frames, 0, 0)))
        for t in piece.tracklets
    ]
    moved = {name: getattr(piece, name) + frames for name in ("frame", "key_frame", "puck_frame")}
    return replace(piece, time_s=piece.time_s + frames / fps, tracklets=tracklets, **moved)
