"""How much of the play a run saw, and what it is unsure of."""

from collections.abc import Iterator
from typing import SupportsFloat

import polars as pl

from rinktrack.core.tables import IS_LIVE
from rinktrack.report.clip.listings import SURE
from rinktrack.report.clip.source import Clip

_IS_PLAY = IS_LIVE & (pl.col("view") == "play").fill_null(True)


class Coverage:
    """Shares are of the frames of live play."""

    def __init__(self, clip: Clip) -> None:
        self._clip, self._frames = clip, clip.frames.with_columns(is_play=_IS_PLAY)
        if clip.puck is not None:
            puck = clip.puck.select("frame", puck_seen=~pl.col("interpolated"), puck_x_m="x_m")
            self._frames = self._frames.join(puck, "frame", "left", maintain_order="left")
        self._play = self._frames.filter("is_play")
        players = clip.tracks.filter(pl.col("role").ne_missing("official"))
        self._in_view = self._share(len(players.join(self._play, "frame", "semi")))

    def _share(self, count: SupportsFloat) -> float:
        return float(count) / max(len(self._play), 1)

    def facts(self) -> dict[str, str]:
        facts = {"Players in view": f"{self._in_view:.1f}"}
        if len(self._play) < len(self._frames):
            facts["Live play"] = f"{len(self._play) / len(self._frames):.0%}"
        if self._clip.puck is not None:
            facts["Rink mapped"] = f"{self._share(self._play['image_to_rink'].count()):.0%}"
            facts["Puck seen"] = f"{self._share(self._play['puck_seen'].sum()):.0%}"
        return facts

    def gaps(self) -> list[tuple[float, float, str]]:
        """Return the start, end and cause of each stretch in which nothing can be valued."""
        if self._clip.puck is None:
            return []
        why = (
            pl.when("replay")
            .then(pl.lit("replay"))
            .when(~pl.col("is_play"))
            .then(pl.lit("not play"))
            .when(pl.col("image_to_rink").is_null())
            .then(pl.lit("not mapped"))
            .when(pl.col("puck_x_m").is_null())
            .then(pl.lit("puck lost"))
        )
        stretches = self._frames.with_columns(why=why).group_by(
            run=pl.col("why").rle_id(), maintain_order=True
        )
        end_s = (pl.max("time_s") + 1 / self._clip.fps).round(3).alias("end_s")
        spans = stretches.agg(pl.min("time_s").round(3), end_s, pl.first("why"))
        return spans.drop("run").drop_nulls().rows()

    def notes(self, players: pl.DataFrame, events: pl.DataFrame) -> Iterator[str]:
        yield (
            f"The camera shows {self._in_view:.1f} players on average. Every figure covers only "
            "the time that a player was in view."
        )
        if left_out := len(self._frames) - len(self._play):
            yield f"{left_out:,} frames are replays, warm-ups or other views, and are not counted."
        if unnamed := len(players.filter(pl.col("jersey").is_null(), pl.col("name").is_null())):
            yield (
                f"{unnamed:,} of {len(players):,} players have no number that could be read. They "
                "go by the track id in the video, and one who left the view may be listed twice."
            )
        if self._clip.puck is None:
            yield "There is no map, value or events: this run tracked people only."
        elif self._clip.rink is None:
            yield "There is no map, value or events: no frame could be mapped. Try --rink-points."
        else:
            yield from self._notes_on_play(events)

    def _notes_on_play(self, events: pl.DataFrame) -> Iterator[str]:
        if unmapped := self._share(self._play["image_to_rink"].null_count()):
            yield f"{unmapped:.1%} of the play could not be mapped, and has no places or speeds."
        seen = self._play["puck_seen"]
        yield (
            f"The puck was seen in {self._share(seen.sum()):.0%} of the play, inferred in "
            f"{self._share((~seen).sum()):.0%} (drawn hollow) and lost in "
            f"{self._share(seen.null_count()):.0%}. No event is found while it is lost."
        )
        if doubtful := (events["confidence"] < SURE).sum():
            yield f"Events of under {SURE:.0%} confidence are drawn hollow: {doubtful:,} here."
        directions = self._clip.events.drop_nulls("team")["direction"]
        if "inferred" in directions:
            yield "Which way each team attacks was inferred from the goalies and the play."
        elif len(directions) and not self._clip.events["attack_sign"].count():
            yield "It is unknown which way the teams attack. Track with --attacks-right to say."
