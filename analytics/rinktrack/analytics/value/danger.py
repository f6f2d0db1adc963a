"""How dangerous each kind of entry and of pass is (Murto 2023, Tables 3 and 4)."""

import polars as pl

from rinktrack.analytics.snapshots.holds import PASS
from rinktrack.analytics.snapshots.tracked import TrackedGame
from rinktrack.analytics.value.actions import value_after
from rinktrack.analytics.value.model import ValueModel
from rinktrack.analytics.value.outcomes import scoring_chance
from rinktrack.core.rink import Rink

_SLOT_DEPTH_M, _SLOT_HALF_WIDTH_M = 5.2, 3.5  # out to the nearer hash marks


def pass_kind(rink: Rink) -> pl.Expr:
    """Name a completed pass by the first of these that fits; one within a zone may fit none."""
    start, end, blue_m = pl.col("x_m"), pl.col("end_x_m"), rink.blue_line_x_m
    in_zone = (start > blue_m) & (end > blue_m)
    kinds = {
        "slot": (rink.goal_line_x_m - end).is_between(0, _SLOT_DEPTH_M)
        & (pl.col("end_y_m").abs() < _SLOT_HALF_WIDTH_M),
        "entry": (start <= blue_m) & (end > blue_m),
        "outlet": (start < -blue_m) & (end >= -blue_m),
        "behind_the_net": in_zone & (start > rink.goal_line_x_m),
        "lateral": in_zone & (pl.col("y_m") * pl.col("end_y_m") < 0),
        "low_to_high": in_zone & (end < start),
        "high_to_low": in_zone,
    }
    is_completed = (pl.col("action") == PASS) & pl.col("success")
    return pl.coalesce(
        pl.when(is_completed & fits).then(pl.lit(name)) for name, fits in kinds.items()
    )


def with_goals(game: TrackedGame, moments: pl.DataFrame) -> pl.DataFrame:
    """Add whether the team scored within eight seconds."""
    goals = game.events.filter(type="goal").with_columns(chance=1.0)
    return moments.with_columns(goal_follows=scoring_chance(moments, goals, own=True) > 0)


def entries_of(game: TrackedGame, model: ValueModel) -> pl.DataFrame:
    """Return controlled entries, each with its mean value over the second after the blue line."""
    # An entry that counts no attacker was out of view.
    entries = game.events.filter(
        pl.col("type") == "zone_entry", pl.col("detail") != "dump", pl.col("attackers") > 0
    )
    return with_goals(game, entries).select(
        "strength",
        "goal_follows",
        kind=pl.format("{}-on-{}", "attackers", "defenders"),
        danger=value_after(game, entries["clock_s"], entries["team"], model),
    )


def danger_by_kind(moments: pl.DataFrame) -> pl.DataFrame:
    danger = pl.col("danger")
    return (
        moments.drop_nulls(["kind", "danger"])
        .group_by("kind")
        .agg(
            count=pl.len(),
            danger=danger.mean(),
            danger_se=danger.std() / pl.len().sqrt(),
            goal_share=pl.col("goal_follows").mean(),
        )
        .sort(-danger, "kind")
    )
