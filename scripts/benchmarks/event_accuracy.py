"""How well events are found in trajectories, and how fast. The figures are in docs/events.md."""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching
from simulated_tracking import simulated_tracking

from rinktrack.analytics.ingesting import ingest
from rinktrack.analytics.schema import SHOT_ATTEMPTS

_WITHIN_S = 1.0
_TEST_SEED = 100  # settings were chosen on seeds below this


def agreement(truth: pl.DataFrame, found: pl.DataFrame) -> dict:
    """Pair events of one team, one to one, whose `at_s` are within a second of each other."""
    true, ours = (table.select("team", "at_s").to_numpy() for table in (truth, found))
    fits = (true[:, None, 0] == ours[:, 0]) & (abs(true[:, None, 1] - ours[:, 1]) <= _WITHIN_S)
    paired = int(np.sum(maximum_bipartite_matching(csr_array(fits.astype(bool))) >= 0))
    f1 = 2 * paired / max(len(true) + len(ours), 1)
    return {"true": len(true), "found": len(ours), "paired": paired, "F1": f1}


def by_type(truth: pl.DataFrame, events: pl.DataFrame, clock: str) -> Iterator[dict]:
    kind = pl.col("type").replace(dict.fromkeys(SHOT_ATTEMPTS, "shot"))
    truth, found = truth.with_columns(kind), events.with_columns(kind, at_s=clock)
    for name in ("pass", "shot", "zone_entry"):
        yield {"type": name} | agreement(truth.filter(type=name), found.filter(type=name))


def on_simulated_hour(data: Path, scratch: Path) -> Iterator[dict]:
    positions, truth = simulated_tracking(_TEST_SEED, 3600)
    positions.write_parquet(scratch / "hour.parquet")
    start_s, start_cpu_s = time.perf_counter(), time.process_time()
    events = ingest(scratch / "hour.parquet", scratch / "games").games.events
    took = {"seconds": time.perf_counter() - start_s, "CPU s": time.process_time() - start_cpu_s}
    yield from (row | took for row in by_type(truth, events, "time_s"))


def on_stathletes_tracking(data: Path, scratch: Path) -> Iterator[dict]:
    """Both clocks are in whole seconds."""
    folder = data.parent / "analytics/stathletes"
    tagged = ingest(folder / "events/bdc2026", scratch / "tagged").games.events
    for path in sorted((folder / "tracking/bdc2026").iterdir()):
        tracked = ingest(path, scratch / path.name).games
        moments = tracked.positions.select("game_id", "period", "period_time_s").unique()
        truth = tagged.filter(~pl.col("derived")).join(moments, moments.columns, "semi")
        for row in by_type(
            truth.with_columns(at_s="period_time_s"), tracked.events, "period_time_s"
        ):
            yield {"sample": path.name.partition("_")[2].partition(".")[0]} | row
