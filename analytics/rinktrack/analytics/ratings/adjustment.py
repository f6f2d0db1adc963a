"""Score and venue adjustment (Ramqaj and Châtel 2022), for any kind of event."""

import polars as pl

from rinktrack.analytics.ratings.people import per_60, ratio

CONTEXT = ["venue", "score_state"]
_GAMES_TO_TRUST = 100


def with_context(rows: pl.DataFrame) -> pl.DataFrame:
    states = {-1: "trailing", 0: "tied", 1: "leading"}
    return rows.with_columns(
        venue=pl.col("is_home").replace_strict({True: "home", False: "away"}, default=None),
        score_state=pl.col("score_lead").sign().replace_strict(states, default=None),
    )


def coefficients(amounts: pl.DataFrame, time: pl.DataFrame) -> pl.DataFrame:
    """Divide each kind's overall rate by its rate at one venue and score state.

    `amounts` has `kind`, `venue`, `score_state` and `amount` (counts, or expected goals), and
    `time` has `venue`, `score_state` and `time_s`. Both may have many rows for one context.
    """
    amount, time_s = pl.col("amount"), pl.col("time_s")
    time = time.drop_nulls(CONTEXT).group_by(CONTEXT).agg(time_s.sum())
    amounts = amounts.drop_nulls(CONTEXT).group_by("kind", *CONTEXT).agg(amount.sum())
    overall = (amount.sum() / time_s.sum()).over("kind")
    return (
        time.join(amounts.select("kind").unique(), how="cross")
        .join(amounts, ["kind", *CONTEXT], "left")
        .with_columns(amount.fill_null(0))
        .select(
            *("kind", *CONTEXT, "amount", "time_s"),
            per_60=per_60(amount),
            coefficient=ratio(overall * time_s, amount),
        )
        .sort("kind", *CONTEXT)
    )


def adjusted(amounts: pl.DataFrame, time: pl.DataFrame) -> pl.Series:
    """Weigh each row of `amounts` by its coefficient; null where score or venue is unknown.

    In a few games, the home side is a particular team, and the full adjustment would erase its
    merit. So below 100 games the coefficients move towards 1 in proportion.
    """
    trust = min(time["game_id"].n_unique() / _GAMES_TO_TRUST, 1)
    key = ["kind", *CONTEXT]
    table = coefficients(amounts, time).select(*key, "coefficient")
    rows = amounts.select(*key, "amount").join(table, key, "left", maintain_order="left")
    weight = 1 + trust * (pl.col("coefficient").fill_null(1) - 1)
    is_known = pl.all_horizontal(pl.col(CONTEXT).is_not_null())
    return rows.select(pl.when(is_known).then(pl.col("amount") * weight)).to_series()


def total(column: pl.Expr) -> pl.Expr:
    """A sum that is unknown if every part of it is."""
    return pl.when(column.count() > 0).then(column.sum()).when(column.len() == 0).then(0)
