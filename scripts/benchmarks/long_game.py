"""Long broadcasts: the time and memory of all but the networks, and the last frame's clock.

The video repeats one clip. Its first and last stretch are tracked, those between get copies of the
first one's pieces, and the command resumes from there.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import av
import numpy as np
from long_videos import looped
from measuring import RINKTRACK, run_command

from rinktrack.cv.video import Source, open_source
from rinktrack.pipeline import Run, track
from rinktrack.pipeline.piece_files import load_pieces, save_stretch
from rinktrack.pipeline.pieces import Piece


def time_and_memory(data: Path, scratch: Path) -> Iterator[dict[str, object]]:
    clip = open_source(data / "clips/buf_edm.mp4")
    length = 6 * (clip.frame_count // 6)  # of a stretch: about the clip, in whole looks
    for minutes, players_only in ((12, True), (120, True), (6, False)):
        video = looped(clip.path, round(60 * minutes * clip.fps / clip.frame_count), scratch)
        source = open_source(video)
        (config := scratch / "short.toml").write_text(f"piece_s = {length / source.fps}")
        folder = _pieces_after_stopping(video, length + 2, config=config, players_only=players_only)
        first = list(load_pieces(folder))
        for stretch in range(1, source.frame_count // length):
            copies = [_later(piece, stretch * length, source) for piece in first]
            save_stretch(stretch, copies, folder)
        options = ["--no-video", "--config", config] + ["--players-only"] * players_only
        seconds, peak_mb = run_command(RINKTRACK, "track", video, "-o", scratch, *options)
        run = Run(scratch / video.stem)
        yield {
            "players only": players_only,
            "frames": len(run.frames),
            "scenes": run.frames["scene"].max(),
            "last time off by, s": run.frames["time_s"][-1] - _last_stamp_s(video),
            "merge, s": run.info["seconds"]["merge"],
            "seconds": seconds,
            "peak MB": peak_mb,
            "report MB": (run.folder / "report.html").stat().st_size / 1e6,
        }


def _pieces_after_stopping(video: Path, frame: int, **options: object) -> Path:
    def stop(_stage: str, done: int, _expected: int | None) -> None:
        if done == frame:
            raise KeyboardInterrupt

    with suppress(KeyboardInterrupt):
        track(video, video.parent, on_progress=stop, **options)
    (folder,) = video.parent.glob(f".{video.stem}.unfinished/*/pieces")
    return folder


def _last_stamp_s(video: Path) -> float:
    with av.open(str(video)) as container:
        first_s = next(container.decode(video=0)).time
        container.seek(container.duration)
        return list(container.decode(video=0))[-1].time - first_s


def _later(piece: Piece, frames: int, source: Source) -> Piece:
    tracklets = [
        replace(t, frame=t.frame + frames, readings=np.add(t.readings, (frames, 0, 0)))
        for t in piece.tracklets
    ]
    moved = {name: getattr(piece, name) + frames for name in ("frame", "key_frame", "puck_frame")}
    time_s = np.array(list(map(source.time_of, moved["frame"])))
    return replace(piece, time_s=time_s, tracklets=tracklets, **moved)
