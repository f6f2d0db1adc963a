"""The commands that look at video."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from rinktrack.cli.options import Device, Overwrite, check_writable, parse_time_s
from rinktrack.cli.terminal import progress_bars, show_error

RunsFolder = Annotated[Path, Option("--output", "-o", help="Each run gets a folder in here.")]
_DETECTOR_HELP = "centre-point, faster-rcnn, faster-rcnn-r50, a trained folder or FILE.py:NAME."
_TRACKER_HELP = (
    "offline (the default), online, sort, deepsort, tracktor, fairmot, neural-solver or "
    "FILE.py:NAME."
)


def demo(output: RunsFolder = Path("runs")) -> None:
    """Render a short simulated clip and track it."""
    from rinktrack import pipeline
    from rinktrack.cli.summary import summarise

    with progress_bars() as show:
        run = pipeline.demo(output, on_progress=show)
    print(summarise(run))


def track(
    inputs: Annotated[list[Path], Argument(help="Videos, picture folders or MOT sequences.")],
    output: RunsFolder = Path("runs"),
    tracker: Annotated[str | None, Option(help=_TRACKER_HELP)] = None,
    detector: Annotated[str | None, Option(help=_DETECTOR_HELP)] = None,
    reid: Annotated[str | None, Option(help="default, or a folder from `train reid`.")] = None,
    solver: Annotated[Path | None, Option(help="A folder from `train solver`.")] = None,
    device: Annotated[str | None, Option(help="auto (the default), cpu, cuda or cuda:N.")] = None,
    detections: Annotated[
        str | None, Option(help="A file of boxes, or `public` for a sequence's det/det.txt.")
    ] = None,
    camera_motion: Annotated[Path | None, Option(help="A file of affine transforms.")] = None,
    fps: Annotated[float | None, Option(help="The input's frame rate; pictures need it.")] = None,
    preset: Annotated[str | None, Option(help="pedestrians or sports.")] = None,
    config: Annotated[Path | None, Option(help="A TOML file of settings.")] = None,
    roster: Annotated[Path | None, Option(help="A table of team, number and name.")] = None,
    attacks_right: Annotated[
        str | None, Option(help="The kit, light or dark, that attacks to the right.")
    ] = None,
    rink: Annotated[
        str | None, Option(help="auto (the default), nhl, iihf, or as in 60x28.")
    ] = None,
    rink_points: Annotated[Path | None, Option(help="Pixels and their metres, to map by.")] = None,
    draw_rink: Annotated[bool, Option("--draw-rink", help="Draw the fitted lines too.")] = False,
    no_video: Annotated[bool, Option("--no-video", help="Skip annotated.mp4.")] = False,
    no_report: Annotated[bool, Option("--no-report", help="Skip report.html.")] = False,
    players_only: Annotated[
        bool, Option("--players-only", help="Skip rink, puck, numbers and events.")
    ] = False,
    no_officials: Annotated[
        bool, Option("--no-officials", help="Leave officials out of mot.txt.")
    ] = False,
    all_frames: Annotated[
        bool, Option("--all-frames", help="Do not skip adverts and close-ups.")
    ] = False,
    ray: Annotated[
        str | None, Option(help="Spread the work: local, or a cluster's address.")
    ] = None,
    start: Annotated[str, Option(help="Begin at this time, as 90 or 1:30.")] = "0",
    end: Annotated[str | None, Option(help="Stop before this time.")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Give everybody on the ice a trajectory, a role and a team. Repeat it to resume."""
    from rinktrack.cli.summary import summarise, summarise_batch
    from rinktrack.pipeline.batch import pack_for_motchallenge, track_all
    from rinktrack.pipeline.settings import load_settings

    settings = load_settings(
        preset,
        config,
        tracker=tracker,
        detector=detector,
        device=device,
        reid=reid,
        solver=solver,
        attacks_right=attacks_right,
        roster=roster,
        video=False if no_video else None,
        report=False if no_report else None,
        players_only=players_only or None,
        all_frames=all_frames or None,
        rink=({"size": rink, "dimensions": None} if rink else {})
        | ({"draw_lines": True} if draw_rink else {}),
        officials_in_mot=False if no_officials else None,
    )
    start_s, end_s = parse_time_s(start), None if end is None else parse_time_s(end)
    files = {"detections": detections, "camera_motion": camera_motion, "rink_points": rink_points}
    arguments = files | {"fps": fps, "start_s": start_s, "end_s": end_s, "overwrite": overwrite}
    runs, failed = [], []
    with progress_bars() as show:
        options = arguments | settings.model_dump()
        for source, outcome in track_all(inputs, output, ray=ray, on_progress=show, **options):
            if isinstance(outcome, Exception):
                show_error(outcome)
                failed.append(source)
            else:
                print(summarise(outcome), flush=True)
                runs.append(outcome)
    if len(runs) + len(failed) > 1:
        print(summarise_batch(runs, failed))
    if failed:
        raise Exit(2)
    if archive := pack_for_motchallenge(runs, output):
        print(f"To upload: {archive}")


def detect(
    source: Annotated[Path, Argument(metavar="INPUT", help="A video or a folder of pictures.")],
    output: Annotated[Path, Option("--output", "-o", help="A .parquet or .csv file.")],
    detector: Annotated[str, Option(help=_DETECTOR_HELP)] = "default",
    device: Device = "auto",
    overwrite: Overwrite = False,
) -> None:
    """Find the people in every frame, without tracking them."""
    from rinktrack import pipeline
    from rinktrack.core.tables import check_table_suffix, write_table

    check_table_suffix(output)
    check_writable(output, overwrite)
    with progress_bars() as show:
        table = pipeline.detect(source, detector=detector, device=device, on_progress=show)
    write_table(table, output)
    print(f"{len(table):,} boxes written to {output}")
