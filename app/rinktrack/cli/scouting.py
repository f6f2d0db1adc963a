"""The scouting commands."""

from typer import Typer

commands = Typer()
