"""The last step of a run: events from its trajectories."""

from pathlib import Path

import polars as pl

from rinktrack.analytics.runs import run_events
from rinktrack.core.rink import Rink
from rinktrack.core.tables import write_table

EVENTS_FILE = "events.parquet"


def write_events(
    folder: Path,
    frames: pl.DataFrame,
    tracks: pl.DataFrame,
    puck: pl.DataFrame,
    rink: Rink | None,
    attacks_right: str | None,
) -> None:
    """Write the run's events; without a rink there are none.

    `attacks_right` is "light" or "dark", or None to tell it from the goalies and the play.
    """
    write_table(run_events(frames, tracks, puck, rink, attacks_right), folder / EVENTS_FILE)
