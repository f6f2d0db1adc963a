"""The scouting commands."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from rinktrack.cli.options import Overwrite, check_writable
from rinktrack.cli.terminal import progress_bars

if TYPE_CHECKING:
    import polars as pl

commands = Typer()
habits = Typer(help="Score players' habits, and rate them from microstats.", no_args_is_help=True)
commands.add_typer(habits, name="habits")
Folder = Annotated[Path, Option("--output", "-o", help="The folder for the results.")]
File = Annotated[Path | None, Option("--output", "-o", help="Write a .csv or .parquet file.")]
Scores = Annotated[Path, Argument(help="A filled scoring sheet.")]
Microstats = Annotated[Path, Argument(help="A sheet of microstats, or a games folder.")]
Seed = Annotated[int, Option(min=0)]


@commands.command()
def draft(
    rankings: Annotated[Path, Argument(help="A sheet of rankings, or a folder of lists.")],
    output: Folder,
    pick: Annotated[
        list[int] | None, Option(min=1, help="Add each player's chance of lasting to this pick.")
    ] = None,
    taken: Annotated[Path | None, Option(help="The picks so far, one name a line.")] = None,
    player: Annotated[list[str] | None, Option(help="Draw this player's distribution.")] = None,
    aliases: Annotated[Path | None, Option(help="A table of `name` and `same_as`.")] = None,
    day_first: Annotated[
        bool | None, Option("--day-first/--month-first", help="How to read 3/4/2023.")
    ] = None,
    paper: Annotated[bool, Option("--paper", help="Start from the paper's settings.")] = False,
    period_days: Annotated[int | None, Option(help="Abilities hold still for this long.")] = None,
    trend: Annotated[float | None, Option(help="How much of a recent rise goes on.")] = None,
    noise: Annotated[float | None, Option(help="How far clubs stray from rankers.")] = None,
    draws: Annotated[int | None, Option(help="For each chain.")] = None,
    simulations: int = 10_000,
    seed: Seed = 0,
    overwrite: Overwrite = False,
) -> None:
    """Turn published rankings into a consensus and each player's chances at each pick."""
    from rinktrack.analytics.scouting.draft import DEFAULT, PAPER, forecast_draft
    from rinktrack.cli.tables import print_table
    from rinktrack.core.settings import override

    options = {"period_days": period_days, "trend": trend, "noise": noise, "draws": draws}
    options |= {"simulations": simulations, "seed": seed}
    given = {name: value for name, value in options.items() if value is not None}
    with progress_bars() as progress:
        fit, drafts = forecast_draft(
            rankings,
            output,
            override(PAPER if paper else DEFAULT, given, "options"),
            taken=taken,
            at_picks=pick or (),
            players=player or (),
            aliases=aliases,
            day_first=day_first,
            overwrite=overwrite,
            progress=progress,
        )
    note = (
        "{players} players, {rankings} rankings, {periods} period(s); R-hat {r_hat:.3f}, "
        "{effective_draws} effective draws or more; written to {output}"
    ).format(players=len(drafts.players), output=output, **fit.summary)
    table = drafts.consensus(pick or ()).drop("^ability.*$")
    print_table(table.slice(drafts.picks_made, 32), False, note)


@habits.command("list")
def list_habits() -> None:
    """Show the 30 habits, and what to look for."""
    from rinktrack.analytics.scouting.habits import SKILL_SETS

    for skill_set, members in SKILL_SETS.items():
        print(skill_set, *(f"  {habit:<31}{sign}" for habit, sign in members.items()), sep="\n")


@habits.command()
def sheet(
    players: Annotated[Path | None, Option(help="A sheet whose players each get a row.")] = None,
    output: File = None,
    overwrite: Overwrite = False,
) -> None:
    """Make a blank scoring sheet."""
    from rinktrack.analytics.scouting.habits import blank_sheet
    from rinktrack.analytics.scouting.sheets import read_player_sheet

    names = read_player_sheet(players)["player"].unique(maintain_order=True) if players else ()
    _deliver(blank_sheet(list(names)), output, overwrite, as_csv=True)


@habits.command()
def score(scores: Scores, output: File = None, overwrite: Overwrite = False) -> None:
    """Rank players by how many of the habits they have."""
    from rinktrack.analytics.scouting.habits import habit_scores, read_habits

    _deliver(habit_scores(read_habits(scores)), output, overwrite)


@habits.command()
def microstats(source: Microstats, output: File = None, overwrite: Overwrite = False) -> None:
    """Give each player's 17 microstats per 60 minutes."""
    from rinktrack.analytics.scouting.habits import read_microstats

    _deliver(read_microstats(source), output, overwrite, as_csv=True)


@habits.command()
def rate(
    scores: Scores,
    microstats: Microstats,
    output: Folder,
    player: Annotated[list[str] | None, Option(help="Draw this player's matrix.")] = None,
    threshold: Annotated[float, Option(min=0, max=1, help="A link's least importance.")] = 0.0325,
    seed: Seed = 0,
    overwrite: Overwrite = False,
) -> None:
    """Link habits to microstats, rate every player's habits, and validate that."""
    from rinktrack.analytics.scouting.habits import rate_habits
    from rinktrack.cli.tables import print_table

    ratings = rate_habits(
        scores,
        microstats,
        output,
        players=player or (),
        threshold=threshold,
        seed=seed,
        overwrite=overwrite,
    )
    note = f"{ratings.links['linked'].sum()} links; written to {output}"
    print_table(ratings.validation, False, note)


@commands.command()
def datasets(
    words: Annotated[
        list[str] | None, Argument(metavar="[WORD]...", help="All must occur.")
    ] = None,
    category: Annotated[str | None, Option(help="Such as 'raw data' or website.")] = None,
    league: Annotated[str | None, Option(help="Such as NHL or SDHL.")] = None,
    gender: Annotated[str | None, Option(help="women or men.")] = None,
    year: int | None = None,
    readable: Annotated[bool, Option("--readable", help="Only what a command reads.")] = False,
    catalogue: Annotated[list[Path] | None, Option(help="A file of entries to add.")] = None,
    count: Annotated[
        str | None, Option(help="Count by category, year, league, gender or keyword.")
    ] = None,
    duplicates: Annotated[bool, Option("--duplicates", help="List repeated entries.")] = False,
    csv: Annotated[bool, Option("--csv", help="Print CSV.")] = False,
    output: File = None,
    overwrite: Overwrite = False,
) -> None:
    """Search the catalogue of public hockey data and tools."""
    from rinktrack.analytics.scouting import catalogue as shelf

    found = shelf.search_catalogue(
        shelf.read_catalogue(*catalogue or ()),
        words or (),
        category=category,
        league=league,
        gender=gender,
        year=year,
        readable=readable,
    )
    if duplicates:
        found = shelf.find_duplicates(found)
    elif count:
        found = shelf.count_entries(found, count)
    if csv or output or (len(found) and (duplicates or count)):
        _deliver(found, output, overwrite, as_csv=csv)
        return
    for entry in found.iter_rows(named=True):
        title = entry.pop("title")
        print(title, *(f"  {k:<10}{v}" for k, v in entry.items() if v is not None), "", sep="\n")
    print(f"{'Duplicates' if duplicates else 'Entries'} found: {len(found)}")


def _deliver(
    table: pl.DataFrame, output: Path | None, overwrite: bool, as_csv: bool = False
) -> None:
    from rinktrack.cli.tables import print_table
    from rinktrack.core.tables import write_table

    if output is None:
        print_table(table, as_csv)
        return
    check_writable(output, overwrite)
    write_table(table, output)
    print(f"{len(table):,} rows written to {output}")
