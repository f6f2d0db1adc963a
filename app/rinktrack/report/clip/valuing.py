"""A clip's possession value and passing lanes, for the page."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import polars as pl

from rinktrack.analytics import open_games
from rinktrack.core.people import TEAMS
from rinktrack.report.clip.motion import Motion, centimetres
from rinktrack.report.clip.source import PERSON, Clip
from rinktrack.report.rendering import packed


@dataclass(frozen=True, eq=False)
class Values:
    curve: pl.DataFrame
    lanes: pl.DataFrame
    by_person: pl.DataFrame
    caveat: str

    @classmethod
    def of(cls, clip: Clip) -> Self | None:
        """Return None if nobody was seen with the puck."""
        if clip.puck is None or "controlled" not in clip.events["detail"]:
            return None
        from rinktrack.analytics import passing, value

        games, model = open_games(clip.folder), value.open_value_model(None)
        actions = value.analyze_value(games, model=model).drop_nulls("value")
        # A line through a time when the puck was lost would look like a measurement.
        is_followed = pl.col("frame").is_in(clip.puck.drop_nulls("x_m")["frame"].implode())
        return cls(
            value.value_curve(games, model).filter(pl.col("held") | is_followed),
            passing.lanes_by_frame(games, outlines=False),
            actions.group_by(PERSON).agg(value_added=pl.sum("value")),
            f"{model.caveat}, and sees only the players in view. Take its values as rough.",
        )

    def data(self, motion: Motion) -> dict[str, Any]:
        stays = motion.stays.unique("track_id").select("stay", "track_id")
        curve = motion.at_samples(self.curve.join(stays, "track_id", "left"))
        team = curve["team"].replace_strict(TEAMS, range(len(TEAMS)), default=0)
        lanes = self.lanes.drop_nulls("gamma").join(motion.samples, "frame", "semi").sort("frame")
        return {
            "has_curve": curve["value"].count() > 0,
            "value": packed(
                value=curve["value"].cast(pl.Float32).to_numpy(),
                team=team.to_numpy().astype(np.uint8),
                carrier=curve["stay"].cast(pl.Int32).fill_null(-1).to_numpy(),
            ),
            "lanes": packed(
                starts=motion.starts(lanes),
                ends=centimetres(lanes.select("x_m", "y_m", "end_x_m", "end_y_m")),
                gamma=lanes["gamma"].cast(pl.Float32).to_numpy(),
            ),
        }
