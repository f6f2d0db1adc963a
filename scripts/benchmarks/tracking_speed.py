"""The speed and memory of `track`, beside YOLO26n with ByteTrack."""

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

_CLIPS = ("buf_edm.mp4", "sea_mtl_60fps.mp4", "short_1080p.mp4")
Row = dict[str, object]


def frame_rates(data: Path, scratch: Path) -> Iterator[Row]:
    """Frames per second, with decoding and without start-up."""
    for clip in _CLIPS:
        turns = [_one_turn(data / "clips" / clip, scratch) for _ in range(REPEATS)]
        rates = {name: statistics.median(turn[name] for turn in turns) for name in turns[0]}
        yield {"clip": clip} | rates | {"× OpenVINO": rates["command"] / rates["on OpenVINO"]}


def _one_turn(video: Path, scratch: Path) -> dict[str, float]:
    options = {"report": False, "device": "cpu", "overwrite": True}
    run = track(video, scratch, players_only=True, **options)
    return {
        "Python": _rate(run),
        "with video": _rate(run, "video"),
        "command": _rate(_by_command(video, scratch, "--no-video", "--players-only")[0]),
        "whole": _rate(track(video, scratch, video=False, **options)),
        "stream": _stream_rate(video),
        "YOLO26n": _peer_rate("yolo", video, scratch),
        "on OpenVINO": _peer_rate("yolo-openvino", video, scratch),
    }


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
    return len(run.frames) / sum(
        run.info["seconds"][stage] for stage in ("analysis", "merge", *stages)
    )


def _stream_rate(video: Path) -> float:
    ends_s = [time.perf_counter() for _ in stream(video, device="cpu")]
    return (len(ends_s) - 1) / (ends_s[-1] - ends_s[0])


def _peer_rate(peer: str, video: Path, scratch: Path) -> float:
    command = [
        os.environ["PEER_PYTHON"],
        Path(__file__).absolute().with_name("peers.py"),
        peer,
        video,
    ]
    printed = subprocess.run(command, capture_output=True, check=True, cwd=scratch).stdout
    return float(printed.split()[-1])
