"""The speed and memory of `track`, beside YOLO26n with ByteTrack and Faster R-CNN."""

import os
import statistics
import subprocess
import time
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from long_videos import looped
from measuring import REPEATS, RINKTRACK, run_command

from rinktrack.pipeline import Run, stream, track

_CLIPS = ("buf_edm.mp4", "sea_mtl_60fps.mp4", "brief/tbl_col.mp4", "short_1080p.mp4")
Row = dict[str, object]


def frame_rates(data: Path, scratch: Path) -> Iterator[Row]:
    """Frames per second, with decoding and without start-up."""
    for clip in _CLIPS:
        video, turns = data / "clips" / clip, []
        for _ in range(REPEATS):
            run = track(video, scratch, players_only=True, device="cpu", overwrite=True)
            turns.append(
                {
                    "Python": _rate(run, "analysis", "merge"),
                    "with video": _rate(run, "analysis", "merge", "video"),
                    "command": _rate(
                        _by_command(video, scratch, "--no-video", "--players-only")[0],
                        "analysis",
                        "merge",
                    ),
                    "rink and puck": _rate(
                        track(video, scratch, video=False, device="cpu", overwrite=True),
                        "analysis",
                        "merge",
                    ),
                    "stream": _stream_rate(video),
                    "YOLO26n": _peer_rate("yolo", video),
                }
            )
        rates = {name: statistics.median(turn[name] for turn in turns) for name in turns[0]}
        row = {"clip": clip} | rates | {"× YOLO26n": rates["command"] / rates["YOLO26n"]}
        if clip == _CLIPS[0]:
            row["× Faster R-CNN"] = rates["command"] / _peer_rate("faster-rcnn", video)
        yield row


def whole_commands(data: Path, scratch: Path) -> Iterator[Row]:
    """Seconds and peak memory with start-up and the annotated video, once the cache is warm."""
    clip = data / "clips" / _CLIPS[0]
    _by_command(clip, scratch, "--end", "1")
    for options, repeats in product((["--players-only"], []), (1, 10)):
        run, seconds, peak_mb = _by_command(looped(clip, repeats, scratch), scratch, *options)
        yield {
            "options": " ".join(options),
            "frames": len(run.frames),
            "seconds": seconds,
            "peak MB": peak_mb,
        }


def _by_command(video: Path, scratch: Path, *options: str) -> tuple[Run, float, float]:
    fixed = "--overwrite", "--device", "cpu", "-o", scratch
    seconds, peak_mb = run_command(RINKTRACK, "track", video, *fixed, *options)
    return Run(scratch / video.stem), seconds, peak_mb


def _rate(run: Run, *stages: str) -> float:
    return len(run.frames) / sum(run.info["seconds"][stage] for stage in stages)


def _stream_rate(video: Path) -> float:
    ends_s = [time.perf_counter() for _ in stream(video, device="cpu")]
    return (len(ends_s) - 1) / (ends_s[-1] - ends_s[0])


def _peer_rate(peer: str, video: Path) -> float:
    command = [os.environ["PEER_PYTHON"], Path(__file__).with_name("peers.py"), peer, video]
    return float(subprocess.run(command, capture_output=True, check=True).stdout.split()[-1])
