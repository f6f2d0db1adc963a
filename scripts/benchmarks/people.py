"""Knowing players again, and their numbers: on real clips, simulated ones and a whole game."""

import time
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl
from ideal_stays import ideal_stays

from rinktrack.core.people import UNKNOWN
from rinktrack.evaluation import evaluate
from rinktrack.pipeline import Run, track
from rinktrack.simulation import Broadcast, write_clip
from rinktrack.trackers.people.assignment import Known, identify
from rinktrack.trackers.people.numbers import ANY_NUMBER

_CLIPS = {"buf_edm": "buf_edm_labels", "sea_mtl_60fps": "sea_mtl_labels"}
_SIMULATED = ((9101, 1.0, 15),)  # seed, zoom and frames/s
Row = dict[str, object]


def on_labelled_clips(data: Path, scratch: Path) -> Iterator[Row]:
    for clip, labels in _CLIPS.items():
        run = track(data / f"clips/{clip}.mp4", scratch, video=False, report=False)
        yield {"clip": clip} | score_labelled(data / "clips" / labels, run)


def on_simulated_clips(_data: Path, scratch: Path) -> Iterator[Row]:
    for seed, zoom, fps in _SIMULATED:
        clip = write_clip(Broadcast(seed, 120, zoom=zoom), scratch / f"clips/{seed}", fps).parent
        yield {"seed": seed} | score_simulated(
            clip, track(clip, scratch, video=False, report=False)
        )


def on_long_games(_data: Path, _scratch: Path) -> Iterator[Row]:
    """The assignment alone, on faultless tracks."""
    for minutes in (6, 60):
        broadcast = Broadcast(9100, 60 * minutes)
        stays, people = ideal_stays(broadcast, np.random.default_rng(0))
        start_s = time.process_time()
        found = identify(stays, lambda team, role: ANY_NUMBER, Known())
        seconds = time.process_time() - start_s
        pairs = pairwise(zip(people, found, strict=True))
        returns = [before[0] is now[0] for (a, before), (b, now) in pairs if a == b]
        shown = [(p, n) for p, (_, n) in zip(people, found, strict=True) if n != UNKNOWN]
        yield {
            "minutes": minutes,
            "stays": len(stays),
            "CPU s": seconds,
            "returns known %": 100 * np.mean(returns),
            "numbered": len(shown),
            "wrong numbers": sum(broadcast.outfits[p].number != n for p, n in shown),
        }


def score_labelled(labels: Path, run: Run) -> Row:
    people = pl.read_csv(labels / "people.csv", schema_overrides={"same_as": pl.Int64})
    truth = people.select(
        "role", true_id="id", person=pl.coalesce("same_as", "id"), worn=pl.col("jersey")
    ).with_columns(pl.col("worn").max().over("person"))
    matches = evaluate(labels, run.folder, frames="labelled").matches()
    pairs = matches.join(truth, "true_id").join(_who(run), ["frame", "track_id"]).sort("frame")
    stays = pairs.group_by("true_id").agg(
        pl.col("person", "role").first(), came=pl.first("player_id"), went=pl.last("player_id")
    )
    returns = stays.filter(pl.col("true_id") != pl.col("person"))
    returns = returns.join(stays, left_on="person", right_on="true_id")
    known = returns.filter(pl.col("came") == pl.col("went_right"))
    counts = {"returns": people["same_as"].count(), "known": len(known)}
    return counts | {"of them officials": (known["role"] == "official").sum()} | _mistakes(pairs)


def score_simulated(clip: Path, run: Run) -> Row:
    by_track = evaluate(clip, run.folder / "mot.txt", by="person")
    by_player = evaluate(clip, run.folder, by="person")
    before, after = (s.pan_switches()["pan_switches"][-1] for s in (by_track, by_player))
    truth = pl.read_parquet(clip / "gt/tracks.parquet").unique("player_id")
    truth = truth.select(true_id="player_id", person="player_id", worn="jersey")
    pairs = by_track.matches().join(truth, "true_id").join(_who(run), ["frame", "track_id"])
    return {
        "pan switches, track_id": before,
        "player_id": after,
        "removed %": 100 * (1 - after / before),
        "IDF1, track_id": by_track.combined["IDF1"],
        "IDF1, player_id": by_player.combined["IDF1"],
    } | _mistakes(pairs)


def _who(run: Run) -> pl.DataFrame:
    return run.tracks.select("frame", "track_id", "player_id", "jersey")


def _mostly_followed(pairs: pl.DataFrame) -> pl.DataFrame:
    """A track counts as the person whom it follows longest."""
    return pairs.sort(pl.len().over("track_id", "person"), "person").unique("track_id", keep="last")


def _mistakes(pairs: pl.DataFrame) -> Row:
    tracks = _mostly_followed(pairs)
    numbered = _mostly_followed(pairs.drop_nulls("jersey"))
    player_ids = tracks["player_id"].n_unique()
    return {
        "merges": len(tracks) - player_ids,
        "wrong merges": tracks.select("player_id", "person").n_unique() - player_ids,
        "numbered": len(numbered),
        "wrong numbers": (numbered["jersey"] != numbered["worn"]).sum(),
        "not checkable": numbered["worn"].null_count(),
        "boxes numbered %": 100 * pairs["jersey"].is_not_null().mean(),
        "of them wrong %": 100 * ((pairs["jersey"] != pairs["worn"]).mean() or 0),
    }
