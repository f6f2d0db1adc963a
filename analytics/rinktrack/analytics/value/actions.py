"""What each action added to its team's possession value, or took from it (Murto 2023)."""

import numpy as np
import polars as pl

from rinktrack.analytics.snapshots.holds import IS_MOVE, SHOT, holds_at, later_in
from rinktrack.analytics.snapshots.tracked import TrackedGame
from rinktrack.analytics.value.features import MOVE_S
from rinktrack.analytics.value.model import ValueModel
from rinktrack.analytics.value.outcomes import faces_empty_net, with_success

IMPACTS = ("progressive", "regressive", "lost", "conceded")
MOVE_CAP_PER_S = 0.01  # the most that a carrier is blamed for; others' skating does the rest
_AFTER_S = [0.0, 0.5, 1.0]


def with_values(game: TrackedGame, holds: pl.DataFrame, model: ValueModel) -> pl.DataFrame:
    """Add `value`, `p_goal` and `skaters_seen` at each hold's moment.

    They are null without positions, where the ends are unknown, and before an empty net.
    """
    seen = game.seen_at(holds)
    can_score = pl.col("attack_sign").is_not_null() & ~faces_empty_net()
    is_valued = seen.is_tracked & holds.select(can_score).to_series().to_numpy()
    found = model.evaluate(seen.snapshots[is_valued])
    value, p_goal = np.full((2, len(holds)), np.nan)
    value[is_valued], p_goal[is_valued] = found.value, found.success[:, -1]
    return holds.with_columns(
        value=pl.Series(value, nan_to_null=True),
        p_goal=pl.Series(p_goal, nan_to_null=True),
        skaters_seen=pl.when(pl.Series(seen.is_tracked)).then(
            pl.Series(seen.snapshots.skaters_seen)
        ),
    )


def value_after(
    game: TrackedGame, clock_s: pl.Series, team: pl.Series, model: ValueModel
) -> pl.Series:
    """Return the mean value over the second after each moment, while that team has the puck."""
    asked = pl.DataFrame({"start_s": clock_s, "wanted": team}).with_row_index("query")
    moments = asked.join(pl.DataFrame({"after_s": _AFTER_S}), how="cross").select(
        "query", "wanted", at_s=pl.col("start_s") + pl.col("after_s")
    )
    held = holds_at(game.holds, moments).filter(pl.col("team") == pl.col("wanted"))
    means = with_values(game, held, model).group_by("query").agg(pl.col("value").mean())
    return asked.join(means, "query", "left", maintain_order="left")["value"]


def action_values(game: TrackedGame, model: ValueModel, *kinds: str) -> pl.DataFrame:
    """Return the holds, or those of some kinds, with the four impacts and their sum."""
    holds = with_success(game.holds, game.rink)
    holds = with_values(
        game, holds.filter(pl.col("action").is_in(kinds)) if kinds else holds, model
    )
    succeeds, start, is_shot = pl.col("success"), pl.col("value"), pl.col("action") == SHOT
    is_kept = (pl.col("next_team") == pl.col("team")).fill_null(False)
    is_taken = (pl.col("next_team") != pl.col("team")).fill_null(False)
    matters = ~is_shot & pl.when(succeeds).then(is_kept & ~IS_MOVE).otherwise(is_taken)
    next_s = holds.select(pl.when(matters).then("next_clock_s")).to_series()
    holds = holds.with_columns(after=value_after(game, next_s, holds["next_team"], model)).join(
        _carried(game, holds.filter(IS_MOVE), model), "event_id", "left", maintain_order="left"
    )
    end = (
        pl.when(IS_MOVE)
        .then("carried_to")
        .when(~is_shot)
        .then(pl.when(succeeds & is_kept).then("after").when(~succeeds | is_taken).then(0.0))
    )
    change = (
        pl.when(is_shot)
        .then("p_goal")
        .when(IS_MOVE)
        .then("carried")
        .otherwise((end - start) * succeeds)
    )
    fails = ~is_shot & (~succeeds).fill_null(False)
    forfeit = pl.when(IS_MOVE).then(end.clip(upper_bound=MOVE_CAP_PER_S * MOVE_S)).otherwise(start)
    impacts = {
        "progressive": change.clip(0),
        "regressive": (-change).clip(0),
        "lost": pl.when(fails).then(forfeit.clip(0)).otherwise(0.0),
        "conceded": pl.when(fails & is_taken).then(pl.col("after").clip(0)).otherwise(0.0),
    }
    valued = holds.with_columns(
        **{name: pl.when(change.is_not_null()).then(part.abs()) for name, part in impacts.items()},
        value_start=start,
        value_end=end,
    )
    harm = pl.sum_horizontal(IMPACTS[1:])
    return valued.with_columns(value_added=pl.col("progressive") - harm)


def _carried(game: TrackedGame, spells: pl.DataFrame, model: ValueModel) -> pl.DataFrame:
    """Sum each spell's changes from second to second, so that the frame rate has no say."""
    steps = spells.with_columns(
        step=pl.int_ranges(1, (pl.col("lasts_s") / MOVE_S).ceil().clip(1) + 1)
    )
    offset_s = pl.min_horizontal(pl.col("step") * MOVE_S, "lasts_s")
    later = later_in(steps.explode("step").rename({"value": "first"}), offset_s)
    value = pl.col("value")
    before = pl.when(pl.col("step") == 1).then("first").otherwise(value.shift())
    change = (value - before).clip(-MOVE_CAP_PER_S * (offset_s - (pl.col("step") - 1) * MOVE_S))
    return (
        with_values(game, later, model)
        .with_columns(change=change)
        .group_by("event_id")
        .agg(
            carried=pl.when(pl.col("change").count() > 0).then(pl.col("change").sum()),
            carried_to=value.drop_nulls().last(),
        )
    )
