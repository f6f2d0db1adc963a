"""`demo`: the real pipeline on a simulated clip."""

from itertools import count
from pathlib import Path

from rinktrack.pipeline.progress import OnProgress
from rinktrack.pipeline.run import Run
from rinktrack.pipeline.tracking import track
from rinktrack.simulation import Broadcast, write_clip

_SEED, _DURATION_S = 7, 6.0


def demo(output: str | Path = "runs", *, on_progress: OnProgress | None = None) -> Run:
    """Render a clip and its labels into `output/clips/demo/`, and track it into `output/demo/`.

    If that name is taken, it goes on to demo-2 and so on.
    """
    output = Path(output)
    names = ("demo" if number == 1 else f"demo-{number}" for number in count(1))
    name = next(
        n for n in names if not (output / n).exists() and not (output / "clips" / n).exists()
    )
    if on_progress:
        on_progress("Simulating", 0, None)
    write_clip(Broadcast(_SEED, _DURATION_S), output / "clips" / name)
    if on_progress:
        on_progress("Simulating", 1, 1)
    return track(output / "clips" / name, output, on_progress=on_progress)
