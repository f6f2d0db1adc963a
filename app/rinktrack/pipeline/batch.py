"""Several inputs in one go: tracking each, and packing their results for MOTChallenge."""

import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any

from rinktrack.core.errors import USER_MISTAKES, InputError
from rinktrack.core.files import atomic_path
from rinktrack.core.sequences import find_sequences, is_sequence
from rinktrack.pipeline.cluster import ray_workers
from rinktrack.pipeline.progress import OnProgress
from rinktrack.pipeline.run import MOT_FILE, Run
from rinktrack.pipeline.tracking import run_name, track
from rinktrack.pipeline.workers import Workers


def track_all(
    inputs: Sequence[str | Path],
    output: str | Path = "runs",
    *,
    ray: str | None = None,
    on_progress: OnProgress | None = None,
    **options: Any,
) -> Iterator[tuple[Path, Run | Exception]]:
    """Yield each input, as it ends, with its run or with the mistake that stopped it.

    `ray` is "local" or a cluster's address. The other arguments are those of `track`.
    """
    sources = _expand(list(map(Path, inputs)))
    own_files = options.get("camera_motion") or options.get("detections") not in (None, "public")
    if own_files and len(sources) > 1:
        raise InputError("a file of detections or camera motion goes with one input only")

    def attempt(source: Path, workers: Workers | None = None) -> tuple[Path, Run | Exception]:
        def show(stage: str, done: int, expected: int | None) -> None:
            if on_progress:
                on_progress(f"{stage} {run_name(source)}", done, expected)

        try:
            return source, track(source, output, workers=workers, on_progress=show, **options)
        except USER_MISTAKES as error:
            return source, error

    if ray is None:
        yield from map(attempt, sources)
        return
    with (
        ray_workers(ray, options.get("device") or "auto") as workers,
        ThreadPool(min(workers.count, len(sources))) as pool,  # whose threads Ctrl-C abandons
    ):
        yield from pool.imap_unordered(partial(attempt, workers=workers), sources)


def _expand(paths: Sequence[Path]) -> list[Path]:
    """Replace each folder of sequences with its sequences, and check that run names differ."""
    inputs = [found for path in paths for found in find_sequences(path) or [path]]
    name, count = Counter(map(run_name, inputs)).most_common(1)[0]
    if count > 1:
        raise InputError(f"{count} inputs would share the run folder '{name}'; track them apart")
    return inputs


def pack_for_motchallenge(runs: Sequence[Run], output: Path) -> Path | None:
    """If the runs are of several sequences, zip their results as the benchmark's server wants."""
    if len(runs) < 2 or not all(is_sequence(Path(run.info["source"]["path"])) for run in runs):
        return None
    path = output / "motchallenge.zip"
    with atomic_path(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
        for run in sorted(runs, key=lambda run: run.folder):
            archive.write(run.folder / MOT_FILE, f"{run.folder.name}.txt")
    return path
