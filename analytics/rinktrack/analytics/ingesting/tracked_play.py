"""Passes, carries and transitions from tracking, set among the events of a play-by-play."""

import polars as pl

from rinktrack.analytics import schema
from rinktrack.analytics.play import with_play
from rinktrack.analytics.trajectories import events_from_positions

_PERIOD = ["game_id", "period"]
_OWN_NUMBERS = 10_000  # the tracking's sequences and possessions count on from here
_CLOCK_ERROR_S = 2.0
_KIND, _CLOCK_S = pl.col("type"), pl.col("period_time_s")


def with_tracked_play(
    events: pl.DataFrame, positions: pl.DataFrame, games: pl.DataFrame
) -> pl.DataFrame:
    """Shots stay the feed's, so that none counts twice. Its events get their video frames."""
    lacking = (
        events.group_by("game_id").agg(_KIND.is_in(["pass", "puck_control"]).any()).filter(~_KIND)
    )
    positions = positions.join(lacking, "game_id", "semi", maintain_order="left")
    positions = positions.drop_nulls(["period", "period_time_s"])
    if positions.is_empty():
        return events
    found = with_play(
        events_from_positions(positions, games, set(games["game_id"])), positions, games
    )
    found = found.filter(~_KIND.is_in(schema.SHOT_ATTEMPTS)).with_columns(
        pl.col("sequence", "possession") + _OWN_NUMBERS
    )
    told = _in_possessions(_with_frames(events, positions), found)
    merged = pl.concat([told, _with_state(found, events)])
    return merged.sort(*_PERIOD, "period_time_s", maintain_order=True).with_columns(
        event_id=pl.int_range(pl.len(), dtype=pl.Int32).over("game_id")
    )


def _nearest(
    rows: pl.DataFrame, others: pl.DataFrame, by: list[str], **how: object
) -> pl.DataFrame:
    """Return, in the order of `rows`, the one of `others` that is next to each by the clock."""
    found = (
        rows.select(*by, _CLOCK_S)
        .with_row_index("row")
        .sort(_CLOCK_S)
        .join_asof(
            others.sort(_CLOCK_S, maintain_order=True),
            on="period_time_s",
            by=by,
            check_sortedness=False,
            **how,  # type: ignore[arg-type]
        )
    )
    return found.sort("row")


def _with_frames(events: pl.DataFrame, positions: pl.DataFrame) -> pl.DataFrame:
    """A whistle and the next face-off share their second, but lie on either side of a stoppage."""
    nudged = events.with_columns(_CLOCK_S + pl.when(_KIND == "faceoff").then(0.5).otherwise(-0.01))
    moments = positions.select(*_PERIOD, _CLOCK_S, "frame", "scene").unique(maintain_order=True)
    found = _nearest(nudged, moments, _PERIOD, strategy="nearest", tolerance=_CLOCK_ERROR_S / 2)
    return events.with_columns(pl.coalesce(found[name], name) for name in ("frame", "scene"))


def _in_possessions(events: pl.DataFrame, found: pl.DataFrame) -> pl.DataFrame:
    """Each shot of the feed joins the tracked possession that it came from."""
    key = [*_PERIOD, "team"]
    starts = found.filter(type="possession").select(
        *key, _CLOCK_S - 1, "possession", until_s=_CLOCK_S + pl.col("duration_s") + _CLOCK_ERROR_S
    )
    latest = _nearest(events, starts, key, strategy="backward")
    is_inside = _KIND.is_in(schema.SHOT_ATTEMPTS) & (pl.lit(latest["until_s"]) >= _CLOCK_S)
    return events.with_columns(
        possession=pl.when(is_inside).then(latest["possession"]).otherwise("possession")
    )


def _with_state(found: pl.DataFrame, events: pl.DataFrame) -> pl.DataFrame:
    """The score is that before the feed's next event; strength is known if its neighbours agree."""
    score = ["home_score", "away_score"]
    counts = ["home_skaters", "away_skaters", "home_net_empty", "away_net_empty"]
    states = events.drop_nulls("team").select(*_PERIOD, _CLOCK_S, *score, *counts)
    last, coming = (_nearest(found, states, _PERIOD, strategy=s) for s in ("backward", "forward"))
    scores = events.select(*_PERIOD, _CLOCK_S, *score)
    return found.with_columns(
        *_nearest(found, scores, _PERIOD, strategy="forward").select(score),
        *(pl.when(last[name] == coming[name]).then(last[name]) for name in counts),
    )
