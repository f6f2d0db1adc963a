"""The outcome of scoring: metrics, identity switches and their causes."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from rinktrack.core.arrays import Floats, Ints
from rinktrack.evaluation.frame_choice import ScoredFrames
from rinktrack.evaluation.identities import absences
from rinktrack.evaluation.metrics.clear import switch_positions
from rinktrack.evaluation.metrics.overlaps import Overlaps
from rinktrack.evaluation.metrics.sums import Sums

COMBINED = "combined"


@dataclass(frozen=True, eq=False)
class SequenceScores:
    name: str
    rules: str
    frames: ScoredFrames
    sums: Sums
    delta_frames: int
    labelled_frames: Ints
    overlaps: Overlaps  # only the pairs that are close enough to match
    matched: Ints  # CLEAR's choice among them, by true track and then frame

    @cached_property
    def absence_frames(self) -> Ints:
        """For each true box that counts, the length of the gap in the labels that it ends."""
        side = self.overlaps.truth
        boxes = pl.DataFrame({"frame": side.frame, "track_id": side.track_id})
        return absences(boxes, self.labelled_frames).to_numpy()

    @property
    def matches(self) -> pl.DataFrame:
        overlaps = self.overlaps
        true_row, result_row = overlaps.true_row[self.matched], overlaps.result_row[self.matched]
        return self._table(
            frame=overlaps.truth.frame[true_row],
            true_id=overlaps.truth.track_id[true_row],
            track_id=overlaps.result.track_id[result_row],
            iou=overlaps.iou[self.matched],
        )

    @cached_property
    def switches(self) -> pl.DataFrame:
        overlaps, truth = self.overlaps, self.overlaps.truth
        at = switch_positions(overlaps, self.matched)
        now, before = self.matched[at], self.matched[at - 1]
        by_track = np.argsort(truth.track, kind="stable")
        place, absence_frames = np.argsort(by_track), self.absence_frames[by_track]
        spans = zip(
            place[overlaps.true_row[before]] + 1, place[overlaps.true_row[now]] + 1, strict=True
        )
        return self._table(
            frame=truth.frame[overlaps.true_row[now]],
            true_id=truth.track_id[overlaps.true_row[now]],
            old_id=overlaps.result.track_id[overlaps.result_row[before]],
            new_id=overlaps.result.track_id[overlaps.result_row[now]],
            last_matched_frame=truth.frame[overlaps.true_row[before]],
            label_gap_frames=np.array([absence_frames[a:b].max() for a, b in spans], int),
        )

    def _table(self, **columns: Ints | Floats) -> pl.DataFrame:
        table = pl.DataFrame(columns).sort("frame", "true_id")
        return table.insert_column(0, pl.Series("sequence", [self.name] * len(table), pl.String))


@dataclass(frozen=True)
class Scores:
    """One tracker's scores. Ratios are in percent."""

    sequences: dict[str, SequenceScores]

    @cached_property
    def combined(self) -> dict[str, float]:
        return Sums.total([sequence.sums for sequence in self.sequences.values()]).scores()

    def table(self) -> pl.DataFrame:
        """Return a row for each sequence, and a last one called `combined`."""
        rows = [{"sequence": name} | s.sums.scores() for name, s in self.sequences.items()]
        return pl.DataFrame([*rows, {"sequence": COMBINED} | self.combined])

    def as_dict(self) -> dict[str, Any]:
        sequences = {
            name: s.sums.scores() | {"rules": s.rules, "frames": asdict(s.frames)}
            for name, s in self.sequences.items()
        }
        return {COMBINED: self.combined, "sequences": sequences}

    def matches(self) -> pl.DataFrame:
        """Return every pair of a true and a reported box that CLEAR matched."""
        return pl.concat(sequence.matches for sequence in self.sequences.values())

    def switches(self) -> pl.DataFrame:
        """Return every identity switch, with the longest gap in the labels that it spans."""
        return pl.concat(sequence.switches for sequence in self.sequences.values())

    def pan_switches(self, delta_frames: int | None = None) -> pl.DataFrame:
        """Count the switches that come from leaving the view, by sequence and combined.

        `label_gaps` is the estimate of Vats et al. (2022, equations 3 and 4): every gap of more
        than δ in a true track. `pan_switches` are the switches that really span such a gap.
        The shares are in percent of IDSW, and null without switches.
        """
        rows = []
        for name, sequence in self.sequences.items():
            delta = sequence.delta_frames if delta_frames is None else delta_frames
            gaps = (sequence.absence_frames, sequence.switches["label_gap_frames"].to_numpy())
            rows.append((name, delta, len(gaps[1]), *(int((gap > delta).sum()) for gap in gaps)))
        counts = ("IDSW", "label_gaps", "pan_switches")
        table = pl.DataFrame(rows, ("sequence", "delta_frames", *counts), orient="row")
        deltas = pl.col("delta_frames")
        total = table.select(
            pl.lit(COMBINED).alias("sequence"),
            pl.when(deltas.n_unique() == 1).then(deltas.first()).alias("delta_frames"),
            pl.col(counts).sum(),
        )
        shares = pl.col(counts[1:]) * 100 / pl.col("IDSW").replace(0, None)
        return pl.concat([table, total]).with_columns(shares.name.suffix("_share"))

    def pan_curve(self, deltas_frames: Iterable[int] = range(40, 81)) -> pl.DataFrame:
        """Return the combined row of `pan_switches` for each δ."""
        return pl.concat(self.pan_switches(d).tail(1) for d in deltas_frames).drop("sequence")


def comparison_table(scores: dict[str, Scores]) -> pl.DataFrame:
    """Return one row of combined scores for each tracker."""
    return pl.DataFrame([{"tracker": name} | each.combined for name, each in scores.items()])
