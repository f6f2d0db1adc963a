"""The `compare` command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rinktrack.cli.options import Device, Overwrite
from rinktrack.cli.terminal import progress_bars

_NOTE = """\
By stay, whoever returns to view counts as somebody new; by person, as in Vats et al., they do not.
label_gaps_share is the paper's estimate of the percent of switches that pans cause, and
pan_switches_share is the percent that really span an absence."""


def compare(
    labelled_set: Annotated[Path, Argument(help="A label file, a sequence or a folder of them.")],
    tracker: Annotated[
        list[str] | None, Option(help="Give it once for each; by default, all that can run.")
    ] = None,
    video: Annotated[Path | None, Option(help="The video, if it is not beside the labels.")] = None,
    detector: Annotated[str | None, Option(help="One detector for all trackers.")] = None,
    detections: Annotated[str | None, Option(help="A file of boxes, or `public`.")] = None,
    reid: Annotated[str | None, Option(help="default, or a folder from `train reid`.")] = None,
    solver: Annotated[Path | None, Option(help="A folder from `train solver`.")] = None,
    frames: Annotated[str | None, Option(help="all or labelled, as for `eval`.")] = None,
    preset: Annotated[str | None, Option(help="pedestrians or sports.")] = None,
    config: Annotated[Path | None, Option(help="A TOML file of settings.")] = None,
    fps: Annotated[float | None, Option(help="The frame rate, if the set states none.")] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="Keep the runs here.")] = None,
    as_csv: Annotated[bool, Option("--csv", help="Print CSV.")] = False,
    device: Device = "auto",
    overwrite: Overwrite = False,
) -> None:
    """Run several trackers on a labelled set, and score them side by side."""
    from rinktrack import pipeline
    from rinktrack.cli.tables import print_table

    with progress_bars() as show:
        table = pipeline.compare(
            labelled_set,
            tracker or (),
            video=video,
            output=output,
            frames=frames,
            detections=detections,
            on_progress=show,
            detector=detector,
            reid=reid,
            solver=solver,
            preset=preset,
            config=config,
            fps=fps,
            device=device,
            overwrite=overwrite,
        )
    print_table(table, as_csv, _NOTE)
