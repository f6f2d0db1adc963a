"""The `rinktrack` command. Each command imports its library code only when it runs."""

import sys
import warnings

import typer

from rinktrack.cli import (
    analyzing,
    comparing,
    games,
    labelling,
    reporting,
    revising,
    scoring,
    scouting,
    tracking,
    training,
)
from rinktrack.cli.terminal import show_error, show_warning
from rinktrack.core.errors import USER_MISTAKES, InputWarning

app = typer.Typer(
    help="Trajectories from ice-hockey video, scores for any tracker, and metrics for a season.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
app.command()(tracking.demo)
app.command()(tracking.track)
app.command()(tracking.detect)
app.command("eval")(scoring.evaluate)
app.command()(comparing.compare)
app.command()(labelling.convert)
app.command()(labelling.split)
app.command()(training.train)
for group in (revising, games, analyzing, reporting, scouting):
    app.add_typer(group.commands)


def main(arguments: list[str] | None = None) -> None:
    with warnings.catch_warnings(action="always", category=InputWarning):
        warnings.showwarning = show_warning
        try:
            app(arguments)
        except USER_MISTAKES as error:
            show_error(error)
            sys.exit(2)
