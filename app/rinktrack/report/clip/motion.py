"""Everyone's place in each frame, packed for the page. web/moments.js unpacks it."""

import math
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from rinktrack.core.tables import BOX_COLUMNS, IS_LIVE, PUCK, conform
from rinktrack.report.clip.source import GROUP, PERSON, TAG, Clip
from rinktrack.report.rendering import packed

# With these, a broadcast of any length makes a page of under 25 MB.
MAX_SAMPLES, MAX_SIGHTINGS = 45_000, 450_000
_UNKNOWN = -(2**15)
_STAY = ["track_id", "jersey"]  # a number may hold for only part of a track


class Motion:
    """Keeps every frame of a clip, and every few frames of a long video."""

    def __init__(self, clip: Clip) -> None:
        frames = clip.frames.with_row_index("index")
        is_seen = pl.col("frame").is_in(clip.tracks["frame"].unique().implode())
        has_content = is_seen | pl.col("image_to_rink").is_not_null()
        count = frames.select(has_content.sum()).item()
        self.stride = math.ceil(max(count / MAX_SAMPLES, len(clip.tracks) / MAX_SIGHTINGS, 1))
        is_sampled = has_content & (pl.col("index") % self.stride == 0)
        self.samples = frames.filter(is_sampled | pl.col("scene").is_first_distinct())
        self.stays = (
            clip.tracks.unique(_STAY, keep="first", maintain_order=True)
            .select(*_STAY, "role", PERSON, group=GROUP)
            .with_row_index("stay")
        )
        self._clip = clip

    def data(self, people: pl.Series) -> dict[str, Any]:
        """`people` gives the person in each row of the players' table."""
        clip, samples = self._clip, self.samples
        puck = self.at_samples(conform(samples, PUCK) if clip.puck is None else clip.puck)
        tracks = clip.tracks.join(samples, "frame", "semi", maintain_order="left")
        stay = tracks.join(self.stays, _STAY, nulls_equal=True, maintain_order="left")["stay"]
        cameras = samples["image_to_rink"].fill_null([math.nan] * 9).list.to_array(9)
        stays = self.stays.select(
            "track_id",
            "group",
            is_goalie=pl.col("role").eq_missing("goalie"),
            tag=TAG,
            person=pl.col("person").replace_strict(people, range(len(people)), default=None),
        )
        return {
            "stride": self.stride,
            "stays": stays.to_dicts(),
            "frames": packed(times=clip.frames["time_s"].to_numpy().astype(np.float32)),
            "samples": packed(
                frame=samples["index"].to_numpy().astype(np.int32),
                scene=samples["scene"].to_numpy().astype(np.uint8),  # only changes matter
                is_live=samples.select(IS_LIVE).to_numpy().astype(np.uint8),
                camera=cameras.to_numpy().astype(np.float32),
                puck=centimetres(puck.select("x_m", "y_m")),
                puck_hidden=puck["interpolated"].fill_null(False).to_numpy().astype(np.uint8),
            ),
            "sightings": packed(
                starts=self.starts(tracks),
                stay=stay.to_numpy().astype(np.int32),
                place=centimetres(tracks.select("x_m", "y_m")),
                box=_whole(tracks.select(BOX_COLUMNS).to_numpy()),
            ),
        }

    def at_samples(self, by_frame: pl.DataFrame) -> pl.DataFrame:
        """Return a row for each sample, of nulls where the table lacks its frame."""
        return self.samples.select("frame").join(by_frame, "frame", "left", maintain_order="left")

    def starts(self, rows: pl.DataFrame) -> NDArray[np.int32]:
        """Return where each sample's rows begin, and their end. They are in order of frame."""
        starts = np.searchsorted(rows["frame"].to_numpy(), self.samples["frame"].to_numpy())
        return np.append(starts, len(rows)).astype(np.int32)


def centimetres(metres: pl.DataFrame) -> NDArray[np.int16]:
    return _whole(100 * metres.cast(pl.Float64).to_numpy())


def _whole(values: NDArray[Any]) -> NDArray[np.int16]:
    return np.nan_to_num(values.round().clip(-32_000, 32_000), nan=_UNKNOWN).astype(np.int16)
