"""The speed of `eval` from files to scores, beside TrackEval."""

import shutil
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import official
from measuring import RINKTRACK, median_seconds, run_command, unpacked

from rinktrack.evaluation import evaluate


def scoring_times(data: Path, scratch: Path) -> Iterator[dict[str, object]]:
    mot17 = unpacked(data / "mot17.tar.xz", scratch)
    train = mot17 / "train", mot17 / "results/train/MPNTrack"
    sets = {
        "one sequence": _copies(*train, scratch / "one", 1, "*-09-*"),
        "validation half": (mot17 / "val_half", mot17 / "results/val_half/BoostTrack"),
        "train": train,
        "train × 10": _copies(*train, scratch / "ten", 10, "*"),
    }
    for name, folders in sets.items():
        ours, theirs, our_command, their_command = median_seconds(
            lambda folders=folders: evaluate(*folders, benchmark="MOT17").combined,
            partial(official.official_scores, *folders, "MOT17"),
            partial(run_command, RINKTRACK, "eval", *folders, "--benchmark", "MOT17"),
            partial(run_command, sys.executable, official.__file__, *folders, "MOT17"),
        )
        yield {
            "MOT17": name,
            "Python s": ours,
            "TrackEval s": theirs,
            "× in Python": theirs / ours,
            "command s": our_command,
            "TrackEval command s": their_command,
            "× as a command": their_command / our_command,
        }


def _copies(
    truth: Path, results: Path, folder: Path, count: int, pattern: str
) -> tuple[Path, Path]:
    (folder / "results").mkdir(parents=True)
    for sequence in truth.glob(pattern):
        for copy in range(count):
            name = f"{sequence.name}-{copy}"
            shutil.copytree(sequence, folder / "truth" / name)
            shutil.copy(results / f"{sequence.name}.txt", folder / "results" / f"{name}.txt")
    return folder / "truth", folder / "results"
