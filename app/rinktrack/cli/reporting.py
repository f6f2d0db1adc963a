"""The commands that make pages and figures."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from rinktrack.cli.options import Overwrite, check_writable

commands = Typer()
Source = Annotated[Path, Argument(metavar="RUN_OR_GAMES", help="A run, or a games folder.")]
Seasons = Annotated[list[str] | None, Option(help="Such as 2018-19. By default, all.")]
GameTypes = Annotated[list[str] | None, Option(help="preseason, regular, playoffs or all.")]
Game = Annotated[str | None, Option(help="The ticker's game_id. By default, the latest game.")]


@commands.command()
def report(
    source: Source,
    output: Annotated[
        Path | None, Option("--output", "-o", help="By default, report.html in that folder.")
    ] = None,
    season: Seasons = None,
    game_type: GameTypes = None,
    game: Game = None,
    overwrite: Overwrite = False,
) -> None:
    """Make one page for a coach to open, from a run or from games."""
    from rinktrack.report import write_report

    if output and not _is_report(output):
        check_writable(output, overwrite)
    path = write_report(source, output, seasons=season or (), game_types=game_type or (), game=game)
    print(f"Written: {path}")


def _is_report(path: Path) -> bool:
    """An earlier report can always be made again, so it needs no --overwrite."""
    if not path.is_file():
        return False
    with path.open("rb") as page:
        return b'<meta name="generator" content="rinktrack">' in page.read(1024)
