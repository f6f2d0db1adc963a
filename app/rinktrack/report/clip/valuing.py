"""A clip's possession value and passing lanes, for the page."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import polars as pl

from rinktrack.analytics import open_games
from rinktrack.analytics.passing.frames import game_lanes
from rinktrack.analytics.snapshots.holds import holds_at
from rinktrack.analytics.snapshots.tracked import tracked_games
from rinktrack.analytics.value.actions import action_values
from rinktrack.analytics.value.curve import game_curve
from rinktrack.analytics.value.model import open_value_model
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
    def of(cls, clip: Clip, motion: Motion) -> Self | None:
        """Value the frames that the page keeps. Return None if nobody was seen with the puck."""
        if clip.puck is None or "controlled" not in clip.events["detail"]:
            return None
        game, model = next(tracked_games(open_games(clip.folder))), open_value_model()
        actions = action_values(game, model).drop_nulls("value_added")
        kept = game.frames.join(motion.samples, "frame", "semi")
        carriers = holds_at(game.holds, kept.select("at_s"))
        # A line through a time when the puck was lost would look like a measurement.
        is_followed = pl.col("frame").is_in(clip.puck.drop_nulls("x_m")["frame"].implode())
        return cls(
            game_curve(game, carriers, model).filter(pl.col("held") | is_followed),
            game_lanes(game, carriers, outlines=False),
            actions.group_by(PERSON).agg(pl.sum("value_added")),
            f"{model.caveat}, and sees only the players in view. Take its values as rough.",
        )

    def data(self, motion: Motion) -> dict[str, Any]:
        stays = motion.stays.unique("track_id").select("stay", "track_id")
        curve = motion.at_samples(self.curve.join(stays, "track_id", "left"))
        team = curve["team"].replace_strict(TEAMS, range(len(TEAMS)), default=0)
        lanes = self.lanes.drop_nulls("gamma").sort("frame")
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
                receiver=lanes["receiver_track_id"].cast(pl.Int32).fill_null(-1).to_numpy(),
                gamma=lanes["gamma"].cast(pl.Float32).to_numpy(),
            ),
        }
