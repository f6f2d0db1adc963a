"""The commands that fill and analyse game tables."""

from typer import Typer

commands = Typer()
