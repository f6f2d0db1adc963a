"""The `revise` command."""

from typer import Typer

commands = Typer()
