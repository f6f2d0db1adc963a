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
# A child's peak memory starts at its parent's size, so a small process stands between.
_LAUNCHER = """
import resource, subprocess, sys, time
start_s = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start_s, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def run_command(*words: object) -> tuple[float, float]:
    """Return a command's seconds and its peak memory in MB."""
    launcher = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, words)]
    seconds, peak = subprocess.run(launcher, stdout=subprocess.PIPE, check=True).stdout.split()
    return float(seconds), int(peak) / (1e6 if sys.platform == "darwin" else 1e3)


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
