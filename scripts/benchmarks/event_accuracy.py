"""How well events are found in trajectories. The figures are in docs/events.md."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching
from simulated_tracking import simulated_tracking

from rinktrack.analytics import open_games
from rinktrack.analytics.ingesting import ingest
from rinktrack.analytics.schema import DUMPS, SHOT_ATTEMPTS
from rinktrack.pipeline import track

_CLIPS = {"sea_mtl_60fps": "sea_mtl_labels", "buf_edm": "buf_edm_labels"}
_WITHIN_S = 1.0
_SIMULATED_S = 1800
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


def on_simulated_play(data: Path, scratch: Path) -> Iterator[dict]:
    positions, truth = simulated_tracking(_TEST_SEED, _SIMULATED_S)
    positions.write_parquet(scratch / "play.parquet")
    events = ingest(scratch / "play.parquet", scratch / "games").games.events
    yield from by_type(truth, events, "time_s")


def on_stathletes_tracking(data: Path, scratch: Path) -> Iterator[dict]:
    """Both clocks are in whole seconds."""
    folder = data.parent / "analytics/stathletes"
    tagged = ingest(folder / "events/bdc2026", scratch / "tagged").games.events
    for path in sorted((folder / "tracking/bdc2026").iterdir()):
        tracked = ingest(path, scratch / path.name).games
        moments = tracked.positions.select("game_id", "period", "period_time_s").unique()
        truth = tagged.filter(~pl.col("derived")).join(moments, moments.columns, "semi")
        truth = truth.with_columns(at_s="period_time_s")
        players = (
            t.with_columns(team=pl.col("player_id").fill_null(0)) for t in (truth, tracked.events)
        )
        sample = {"sample": path.name.partition("_")[2].partition(".")[0]}
        for row, strict in zip(
            by_type(truth, tracked.events, "period_time_s"),
            by_type(*players, "period_time_s"),
            strict=True,
        ):
            yield sample | row | {"by the same player": strict["paired"]}


def from_pixels(data: Path, scratch: Path) -> Iterator[dict]:
    """List the passes, shots and last carrier of each labelled clip, under the labels' own ids."""
    for clip, labels in _CLIPS.items():
        run = track(data / f"clips/{clip}.mp4", scratch, video=False, report=False)
        ids = _labelled_ids(run.folder, data / f"clips/{labels}/gt.txt")
        events = open_games(run.folder).events
        last_carrier = events.filter(detail="controlled").tail(1)
        acts = events.filter(pl.col("type").is_in(["pass", *DUMPS, *SHOT_ATTEMPTS]))
        yield from (
            pl.concat([acts, last_carrier])
            .select(
                pl.lit(clip).alias("clip"),
                *("type", "outcome", "frame", "end_frame"),
                pl.col("track_id", "other_track_id").replace_strict(ids, default=None),
            )
            .iter_rows(named=True)
        )


def _labelled_ids(run: Path, truth: Path) -> dict[int, int]:
    """Give each track the id of the labelled box that is most often nearest to it."""
    rows = np.loadtxt(truth, delimiter=",", usecols=range(4)).astype(int)
    labels = pl.DataFrame(rows, ["frame", "id", "left", "top"], orient="row")
    pairs = pl.read_parquet(run / "tracks.parquet").join(labels, "frame")
    apart_px = (pl.col("x1_px") - pl.col("left")).abs() + (pl.col("y1_px") - pl.col("top")).abs()
    nearest = pairs.sort(apart_px).unique(["frame", "track_id"], keep="first")
    return dict(nearest.group_by("track_id").agg(pl.col("id").mode().min()).rows())
