"""Which end each team attacks, from where its players stand."""

import polars as pl

_MOMENT = ("game_id", "period", "clip", "scene", "time_s")
_IN_GOAL_X_M, _IN_GOAL_Y_M = 22.0, 4.0
_GOALIE_VOTES = 2.0  # against one for the skaters
_GOAL_SIDE_M = 1.5  # how much nearer its own end a team's skaters usually are than the other's
_MIN_VOTES_S, _MIN_AGREEMENT = 1.0, 0.3
_LONGEST_STEP_S = 0.2


def with_attack_signs(positions: pl.DataFrame) -> pl.DataFrame:
    """Fill `attack_sign` where it is null and the goalies and the play tell it.

    A period, or a clip of one, has one answer. Where periods are unknown, as in video, each scene has its own,
    and scenes that say nothing follow the others if those all agree.
    """
    side = (pl.col("team") == pl.col("team").min().over("game_id")).cast(pl.Int32) * 2 - 1
    part = pl.coalesce(100 * pl.col("period") + pl.col("clip").fill_null(0), -pl.col("scene"), 0)
    rows = positions.with_columns(side=side, part=part)
    step_s = pl.col("time_s").diff().abs().over("game_id", "part").clip(0, _LONGEST_STEP_S)
    votes_s = (pl.col("vote") * pl.col("step_s")).sum()
    is_clear = votes_s.abs() >= pl.max_horizontal(
        _MIN_VOTES_S, _MIN_AGREEMENT * pl.col("step_s").filter(pl.col("vote") != 0).sum()
    )
    known = pl.col("sign").drop_nulls()
    shared = pl.when(known.n_unique() == 1).then(known.first()).over("game_id")
    signs = (
        rows.lazy()
        .group_by(*_MOMENT, "part")
        .agg(vote=_vote())
        .sort(_MOMENT)
        .with_columns(step_s=step_s)
        .group_by("game_id", "part")
        .agg(sign=pl.when(is_clear).then(votes_s.sign().cast(pl.Int32)))
        .with_columns(sign=pl.coalesce("sign", pl.when(pl.col("part") < 0).then(shared)))
        .collect()
    )
    return (
        rows.join(signs, on=["game_id", "part"], how="left", maintain_order="left")
        .with_columns(attack_sign=pl.coalesce("attack_sign", pl.col("sign") * pl.col("side")))
        .select(positions.columns)
    )


def _vote() -> pl.Expr:
    """One moment's evidence that side +1 attacks +x: both goalies and skaters stay goal-side."""
    x_m, side, role = pl.col("x_m"), pl.col("side"), pl.col("role")
    in_goal = (role == "goalie") & (x_m.abs() > _IN_GOAL_X_M) & (pl.col("y_m").abs() < _IN_GOAL_Y_M)
    goalies = pl.when(in_goal).then(-side * x_m.sign()).mean()
    first, second = (pl.when(role == "skater", side == each).then(x_m).mean() for each in (1, -1))
    skaters = ((second - first) / _GOAL_SIDE_M).clip(-1, 1)
    return _GOALIE_VOTES * goalies.fill_null(0) + skaters.fill_null(0)
