"""The command that fills game tables."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from rinktrack.cli.terminal import progress_bars

commands = Typer()


@commands.command()
def ingest(
    paths: Annotated[
        list[Path], Argument(metavar="PATH...", help="Files, folders, archives and runs.")
    ],
    output: Annotated[Path, Option("--output", "-o", help="The games folder to make or add to.")],
    rink: Annotated[
        str, Option(help="Of plain tables of positions: nhl, iihf or metres as in 60x28.")
    ] = "nhl",
    clock: Annotated[
        Path | None, Option(help="When the game clock runs in the runs; joins them to the game.")
    ] = None,
) -> None:
    """Turn NHL, Stathletes, Wisehockey and tracking files into game tables."""
    import polars as pl

    from rinktrack.analytics import ingesting

    with progress_bars() as show:
        result = ingesting.ingest(paths, output, rink=rink, clock=clock, on_progress=show)
    games = result.games
    counts = ", ".join(
        f"{table} {games.scan(table).select(pl.len()).collect().item():,}"
        for table in ("games", "events", "positions", "shifts")
    )
    print(f"Games read: {len(result.game_ids):,}. Rows now in {output}: {counts}.")
    if unlisted := games.games["lineups"].null_count():
        print(f"Games that do not say who was on the ice, so give no players' rates: {unlisted:,}.")
    if result.skipped:
        print(f"Inputs skipped: {len(result.skipped):,}.")
        raise Exit(2)
