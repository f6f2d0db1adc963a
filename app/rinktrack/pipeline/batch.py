"""Several inputs in one go: finding them, and packing their results for MOTChallenge."""

import zipfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from rinktrack.core.errors import InputError
from rinktrack.core.files import atomic_path
from rinktrack.core.sequences import find_sequences, is_sequence
from rinktrack.pipeline.run import MOT_FILE, Run
from rinktrack.pipeline.tracking import run_name


def expand_inputs(paths: Sequence[Path]) -> list[Path]:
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
        for run in runs:
            archive.write(run.folder / MOT_FILE, f"{run.folder.name}.txt")
    return path
