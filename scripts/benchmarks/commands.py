"""The commands that no other section times, and their Python functions."""

import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from long_videos import looped
from measuring import RINKTRACK, median_seconds, run_command, unpacked

from rinktrack.labelling import convert, split_by_game
from rinktrack.pipeline import compare, detect, revise, track

Row = dict[str, object]


def times(data: Path, scratch: Path) -> Iterator[Row]:
    yield {"command": "--help", "command s": run_command(RINKTRACK, "--help")[0]}
    sequences = unpacked(data / "hockey_tracks.tar.xz", scratch) / "val"
    for size in (1, 10):
        video = looped(data / "clips/brief/tbl_col.mp4", size, scratch)
        run = track(video, scratch, video=False).folder
        labelled = scratch / f"set-{size}"
        for copy in range(size):
            shutil.copytree(min(sequences.iterdir()), labelled / f"game{copy}_001")
        labels = _joined(labelled, scratch / f"labels-{size}.txt")
        output = "-o", scratch / "out.csv", "--overwrite"
        yield _row(size, partial(detect, video), "detect", video, *output)
        yield _row(size, partial(revise, run), "revise", run)
        yield _row(
            size, partial(compare, labelled, ["sort"]), "compare", labelled, "--tracker", "sort"
        )
        yield _row(
            size,
            partial(split_by_game, labelled, shares=(1, 0, 0)),
            "split",
            labelled,
            "--shares",
            1,
            0,
            0,
            "--overwrite",
            "-o",
            scratch,
        )
        target, shape = scratch / "out.xml", (1280, 720)
        call = partial(convert, labels, target, size=shape, overwrite=True)
        yield _row(size, call, "convert", labels, target, "--size", *shape, "--overwrite")


def _row(size: int, call: Callable[[], object], *words: object) -> Row:
    seconds, peak_mb = run_command(RINKTRACK, *words)
    row = {"command": words[0], "size": size, "command s": seconds, "peak MB": peak_mb}
    return row | {"Python s": median_seconds(call)[0]}


def _joined(sequences: Path, path: Path) -> Path:
    """Write the sequences' labels one after another in time."""
    with path.open("w") as joined:
        for index, truth in enumerate(sorted(sequences.glob("*/gt/gt.txt"))):
            for frame, rest in (line.split(",", 1) for line in truth.read_text().splitlines()):
                print(int(frame) + 10_000 * index, rest, sep=",", file=joined)
    return path
