"""A clip's tables of players and of events."""

import polars as pl

from rinktrack.analytics.schema import SHOT_ATTEMPTS
from rinktrack.core.tables import IS_LIVE
from rinktrack.report.clip.source import GROUP, PERSON, Clip
from rinktrack.report.rendering import Column

SURE = 0.5  # an event of lower confidence is drawn hollow
PLAYER_COLUMNS = {
    "player": Column("Player"),
    "team": Column("Team"),
    "seen_s": Column("Seen (s)", "number", 1, "Time in view during live play"),
    "distance_m": Column("Distance (m)", "number", 0, "While in view and on the map"),
    "top_speed_kmh": Column("Top speed (km/h)", "number", 1),
    "passes": Column("Passes", "number"),
    "completed": Column("Completed", "number"),
    "value_added": Column(
        "Value added", "signed", 3, "In goals, by passing, carrying and shooting"
    ),
}
EVENT_COLUMNS = {
    "time_s": Column("Time", "clock", 1),
    "event": Column("Event"),
    "player": Column("Player"),
    "other_player": Column("To"),
    "outcome": Column("Outcome"),
    "confidence": Column("Confidence", "percent"),
}
_STATES = ("puck_control", "possession")


def player_table(clip: Clip) -> pl.DataFrame:
    """Return a row for each person but the officials, by team and time seen."""
    live = clip.tracks["frame"].is_in(clip.frames.filter(IS_LIVE)["frame"].implode())
    people = (
        clip.tracks.with_columns(PERSON, is_live=live)
        .group_by("person")
        .agg(
            pl.col("player_id", "jersey", "name", "role", "team").drop_nulls().first(),
            track_ids=pl.col("track_id").unique().sort().cast(pl.String).str.join(" "),
            track_id=pl.col("track_id").min(),
            seen_s=pl.col("is_live").sum() / clip.fps,
        )
        .filter(pl.col("role").ne_missing("official"))
    )
    if clip.skating is not None:
        skated = clip.skating.drop_nulls("distance_m").group_by(PERSON)
        totals = skated.agg(pl.sum("distance_m"), top_speed_kmh=3.6 * pl.max("top_speed_mps"))
        people = people.join(totals, "person", "left")
    if clip.rink and clip.puck is not None and clip.puck["x_m"].count():
        passes = clip.events.filter(type="pass").group_by(PERSON)
        people = people.join(
            passes.agg(passes=pl.len(), completed=pl.sum("success")), "person", "left"
        ).with_columns(pl.col("passes", "completed").fill_null(0))
    known = pl.concat_str(pl.format("#{}", "jersey"), "name", separator=" ", ignore_nulls=True)
    role = pl.col("role").fill_null("track").str.to_titlecase()
    label = pl.when(known != "").then(known).otherwise(pl.format("{} {}", role, "track_id"))
    return (
        people.sort("team", -pl.col("seen_s"), "person", nulls_last=True)
        .select(label.alias("player"), pl.exclude("track_id"), group=GROUP)
        .with_columns(pl.col("team").replace(clip.group_names))
    )


def event_table(clip: Clip, players: pl.DataFrame) -> pl.DataFrame:
    """Return what happened, in order, with the players named as in their own table."""

    def name_of(prefix: str) -> pl.Expr:
        person = pl.coalesce(f"{prefix}player_id", -pl.col(f"{prefix}track_id"))
        return person.replace_strict(
            players["person"], players["player"], default=None, return_dtype=pl.String
        )

    kind, words = pl.col("type"), pl.col("type").str.replace_all("_", " ")
    title = words.str.slice(0, 1).str.to_uppercase() + words.str.slice(1)
    symbol = (
        pl.when(kind.is_in(SHOT_ATTEMPTS))
        .then(pl.lit("shot"))
        .when(kind.is_in(["pass", "turnover"]))
        .then(kind)
    )
    ended = pl.col("success").replace_strict({True: "kept", False: "lost"}, default=None)
    events = clip.events.filter(~kind.is_in(_STATES), pl.col("frame").is_not_null())
    return events.sort("frame", maintain_order=True).select(
        "time_s",
        "frame",
        event=pl.coalesce(pl.format("{} ({})", title, "detail"), title),
        team=pl.col("team").replace(clip.group_names),
        player=name_of(""),
        other_player=name_of("other_"),
        outcome=pl.coalesce("outcome", ended),
        confidence="confidence",
        title=title,
        symbol=symbol.fill_null("other"),
        group=pl.col("team").fill_null("unknown"),
    )
