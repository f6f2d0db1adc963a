"""The `analyze` command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

commands = Typer()

_NAMES = "xg, teams, players, ampp, gpiv, gim, transitions, turnovers, passes or value."


@commands.command()
def analyze(
    name: Annotated[str, Argument(help=_NAMES)],
    games: Annotated[Path, Argument(help="A games folder or a run.")],
    output: Annotated[
        Path | None, Option("--output", "-o", help="A .parquet or .csv file; else CSV is printed.")
    ] = None,
    by: Annotated[
        str | None, Option("--by", "--table", help="Which of its tables, such as player or game.")
    ] = None,
    figures: Annotated[Path | None, Option(help="Draw its figures into this folder.")] = None,
    model: Annotated[Path | None, Option(help="A folder from `rinktrack train`.")] = None,
    season: Annotated[list[str] | None, Option(help="As in 2018-19; may be repeated.")] = None,
    game_type: Annotated[
        list[str] | None, Option(help="preseason, regular, playoffs or all; may be repeated.")
    ] = None,
    game: Annotated[list[str] | None, Option(help="A game_id; may be repeated.")] = None,
    strength: Annotated[str | None, Option(help="all, ev, pp, pk, or skaters as in 5v5.")] = None,
    points: Annotated[
        str | None, Option(help="gpiv: points for a win, a tie and a loss, as in 3,1.5,0.")
    ] = None,
    raw_counts: Annotated[
        bool, Option("--raw-counts", help="gpiv: the paper's counts, without smoothing.")
    ] = False,
    route: Annotated[str | None, Option(help="gim: recurrent, markov or classifier.")] = None,
    success: Annotated[
        str | None,
        Option(help="gim: next-goal, win, goal-in-60s, goal-in-5-actions, next-penalty."),
    ] = None,
) -> None:
    """Work out a metric for a season, a game or a clip."""
    from rinktrack import analytics
    from rinktrack.cli.tables import print_table
    from rinktrack.core.tables import check_table_suffix, write_table

    if output:
        check_table_suffix(output)
    table = analytics.analyze(
        name,
        games,
        season=season or (),
        game_type=game_type or (),
        game=game or (),
        figures=figures,
        by=by,
        model=model,
        strength=strength,
        points=points,
        raw_counts=raw_counts or None,
        route=route,
        success=success,
    )
    if output:
        write_table(table, output)
        print(f"Rows written to {output}: {len(table):,}.")
    else:
        print_table(table, as_csv=True)
