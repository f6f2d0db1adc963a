"""The analyses of Radke, Brecht and Radke (2022), from the table of passes."""

import polars as pl

_QUANTILES = (0.1, 0.25, 0.5, 0.75, 0.9)
MEASURES = {
    "distance_m": "Straight distance (m)",
    "length_m": "Length as the puck went (m)",
    "speed_mps": "Speed (m/s)",
    "extra_distance": "Length over straight distance",
    "gamma": "Lane size",
    "gamma_ratio": "Direct lane over bank lane",
    "movement_gain_m": "Error in the reception point saved by expected movement (m)",
}


def completed(passes: pl.DataFrame) -> pl.DataFrame:
    return passes.filter("success").with_columns(
        pl.col("position", "pass_type").fill_null("unknown")
    )


def types_by_position(passes: pl.DataFrame) -> pl.DataFrame:
    """Table 1: completed passes by position and type, and their share of all."""
    counts = completed(passes).group_by("position", "pass_type").agg(passes=pl.len())
    return counts.with_columns(share=pl.col("passes") / pl.col("passes").sum()).sort(pl.nth(0, 1))


def pass_distributions(passes: pl.DataFrame) -> pl.DataFrame:
    """Figures 5 to 7: quantiles of each measure of completed passes, by type."""
    values = completed(passes).select("pass_type", *MEASURES)
    values, value = values.unpivot(index="pass_type", variable_name="measure"), pl.col("value")
    return (
        values.drop_nulls()
        .group_by("measure", "pass_type")
        .agg(
            passes=pl.len(),
            **{f"q{100 * q:.0f}": value.quantile(q, "linear") for q in _QUANTILES},
            share_over_0=(value > 0).mean(),
            share_up_to_1=(value <= 1).mean(),
        )
        .sort("measure", "pass_type")
    )
