"""Timing commands and calls."""

import os
import statistics
import subprocess
import sys
import tarfile
import time
from collections.abc import Callable
from pathlib import Path

RINKTRACK = Path(sys.executable).with_name("rinktrack")
REPEATS = int(os.environ.get("REPEATS", 3))


def run_command(*words: object) -> tuple[float, float]:
    """Return a command's seconds and its peak memory in MB."""
    start_s = time.perf_counter()
    process = subprocess.Popen(list(map(str, words)), stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {' '.join(map(str, words))}")
    return time.perf_counter() - start_s, usage.ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e3
    )


def median_seconds(*jobs: Callable[[], object]) -> list[float]:
    """Time the jobs in turns, so that a busy spell hits all of them alike."""
    seconds: list[list[float]] = [[] for _ in jobs]
    for _ in range(REPEATS):
        for job, times in zip(jobs, seconds, strict=True):
            start_s = time.perf_counter()
            job()
            times.append(time.perf_counter() - start_s)
    return list(map(statistics.median, seconds))


def unpacked(archive: Path, scratch: Path) -> Path:
    with tarfile.open(archive) as tar:
        tar.extractall(scratch, filter="data")
    return scratch / archive.name.partition(".")[0]
