"""The commands that make pages and figures."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from rinktrack.cli.options import Overwrite, check_writable

commands = Typer()
Source = Annotated[Path, Argument(metavar="RUN_OR_GAMES", help="A run, or a games folder.")]
Seasons = Annotated[list[str] | None, Option(help="Such as 2018-19. By default, all.")]
GameTypes = Annotated[list[str] | None, Option(help="preseason, regular, playoffs or all.")]
Game = Annotated[str | None, Option(help="The game_id of the first ticker.")]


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


@commands.command()
def figures(
    source: Source,
    output: Annotated[Path, Option("--output", "-o", help="The folder for the figures.")],
    names: Annotated[
        list[str] | None,
        Argument(metavar="[NAME]...", help="rink, or those of `analyze`. By default, all."),
    ] = None,
    file_format: Annotated[str, Option("--format", help="png, svg or pdf.")] = "png",
    frame: Annotated[list[int] | None, Option(help="Draw this frame of a run from above.")] = None,
    player: Annotated[list[int] | None, Option(help="Draw this player_id's heat map.")] = None,
    season: Seasons = None,
    game_type: GameTypes = None,
) -> None:
    """Save the figures of a run or of games as PNG, SVG or PDF."""
    from rinktrack.report import write_figures

    paths = write_figures(
        source,
        output,
        names or (),
        file_format=file_format,
        seasons=season or (),
        game_types=game_type or (),
        frames=frame or (),
        player_ids=player or (),
    )
    print(*paths, sep="\n")


def _is_report(path: Path) -> bool:
    """An earlier report can always be made again, so it needs no --overwrite."""
    if not path.is_file():
        return False
    with path.open("rb") as page:
        return b'<meta name="generator" content="rinktrack">' in page.read(1024)
