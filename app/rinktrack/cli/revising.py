"""The `revise` command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from rinktrack.cli.terminal import progress_bars

commands = Typer()


@commands.command()
def revise(
    run: Annotated[Path, Argument(help="A run folder.")],
    corrections: Annotated[
        Path | None,
        Argument(help="A table of action, track_id, and other_id, frame, name or number."),
    ] = None,
    roster: Annotated[Path | None, Option(help="A table of team, number and name.")] = None,
    attacks_right: Annotated[
        str | None, Option(help="light or dark: the team that shoots at the right-hand goal.")
    ] = None,
    start_over: Annotated[
        bool, Option("--start-over", help="Drop the corrections made so far.")
    ] = False,
    no_video: Annotated[bool, Option("--no-video", help="Leave annotated.mp4 as it is.")] = False,
) -> None:
    """Name, merge, separate or split tracks, and redo the run without detecting again."""
    from rinktrack.cli.summary import summarise
    from rinktrack.pipeline import revising

    with progress_bars() as show:
        revised = revising.revise(
            run,
            corrections,
            roster=roster,
            attacks_right=attacks_right,
            start_over=start_over,
            video=not no_video,
            on_progress=show,
        )
    print(summarise(revised))
