"""Which end each team attacks, from where its players stand."""

import math

import polars as pl

_PART = ("game_id", "period", "clip")
_MOMENT = (*_PART, "scene", "time_s")
_IN_GOAL_X_M, _IN_GOAL_Y_M = 22.0, 4.0
_GOALIE_VOTES = 2.0  # against one for the skaters
_GOAL_SIDE_M = 1.5  # how much nearer its own end a team's skaters usually are than the other's
_MIN_VOTES_S, _MIN_AGREEMENT = 1.0, 0.3
_LONGEST_STEP_S = 0.2
_PAUSE_S, _TURNED_S, _INTERMISSION_S = 30.0, 120.0, 300.0


def _stretch_of_play() -> pl.Expr:
    """Number from 0 the stretches between intermissions, in rows that are in order of time."""
    return (pl.col("time_s").diff() > _INTERMISSION_S).fill_null(False).cum_sum()


def first_change_of_ends_s(positions: pl.DataFrame, stated_sign: pl.Expr) -> float:
    """Return when a statement about a video's start stops holding, given rows with inferred signs.

    That is the first intermission or, where it was cut out or filled with highlights, the point
    from which the play, having agreed with the statement, goes against it for minutes.
    """
    time_s, agrees = pl.col("time_s"), pl.col("agrees")
    spans = (
        positions.select(time_s, agrees=pl.col("attack_sign") == stated_sign)
        .drop_nulls()
        .group_by(agrees.rle_id().alias("span"), maintain_order=True)
        .agg(agrees.first(), time_s.first(), length_s=time_s.diff().clip(0, _LONGEST_STEP_S).sum())
    )
    turned = spans.filter(~agrees, agrees.cum_max(), pl.col("length_s") > _TURNED_S)
    changes = (turned["time_s"], positions.filter(_stretch_of_play() > 0)["time_s"])
    return min((times_s[0] for times_s in changes if len(times_s)), default=math.inf)


def with_attack_signs(positions: pl.DataFrame) -> pl.DataFrame:
    """Fill `attack_sign` where it is null and the goalies and the play tell it.

    A period, or a clip of one, has one answer. Where periods are unknown, as in video, each scene
    has its own. One that says nothing follows its neighbours in its stretch of play, if they agree.
    """
    side = (pl.col("team") == pl.col("team").min().over("game_id")).cast(pl.Int32) * 2 - 1
    rows, gap_s = positions.with_columns(side=side), pl.col("time_s").diff().abs()
    has_no_period = pl.col("period").is_null()
    piece = pl.when(has_no_period).then(pl.struct("scene", (gap_s > _PAUSE_S).cum_sum()))
    moments = (
        rows.lazy()
        .group_by(_MOMENT)
        .agg(vote=_vote())
        .sort(*_PART, "time_s")
        .with_columns(
            part=pl.struct(*_PART, piece=piece).rle_id(),
            stretch=pl.when(has_no_period).then(_stretch_of_play().over(_PART)),
        )
    )
    step_s = gap_s.fill_null(0).clip(0, _LONGEST_STEP_S)
    votes_s = (pl.col("vote") * step_s).sum()
    is_clear = votes_s.abs() >= pl.max_horizontal(
        _MIN_VOTES_S, _MIN_AGREEMENT * step_s.filter(pl.col("vote") != 0).sum()
    )
    sign = pl.col("sign")
    before, after = (
        filled.over(*_PART, "stretch") for filled in (sign.forward_fill(), sign.backward_fill())
    )
    agreed = pl.when((before == after).fill_null(True)).then(pl.coalesce(before, after))
    signs = moments.with_columns(
        sign=pl.when(is_clear).then(votes_s.sign().cast(pl.Int32)).over("part")
    ).select(*_MOMENT, sign=agreed)
    return (
        rows.join(signs.collect(), _MOMENT, "left", nulls_equal=True, maintain_order="left")
        .with_columns(attack_sign=pl.coalesce("attack_sign", sign * pl.col("side")))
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
