"""The card that goes with a fitted value model."""

import polars as pl

from rinktrack.analytics.value.model import ValueModel

# Murto (2023), Table 2: log loss, AUC and calibration error.
PAPER = {
    "action": "0.186",
    "pass_success": "0.423, 0.803, 0.037",
    "pass_receiver": "0.422, 0.892, 0.007",
    "pass_for": "0.071, 0.823, 0.018",
    "pass_against": "0.045, 0.757, 0.008",
    "move_success": "0.155, 0.856, 0.008",
    "move_for": "0.053, 0.791, 0.012",
    "move_against": "0.026, 0.764, 0.005",
    "dump_in_success": "0.165, 0.873, 0.006",
    "dump_in_for": "0.029, 0.743, 0.002",
    "dump_in_against": "0.015, 0.750, 0.003",
    "dump_out_success": "0.207, 0.858, 0.008",
    "dump_out_for": "0.019, 0.735, 0.002",
    "dump_out_against": "0.032, 0.755, 0.005",
    "shot_for": "0.174, 0.827, 0.015",
}
_HEADER = "Model | Rows | Positives | Log loss | AUC | ECE | Soft AUC | On camera | Murto"
_METHOD = """\
Moves are one-second pieces of spells of control. Where a source has positions only at events, as
Wisehockey does, a piece's snapshot is interpolated between them, which flatters the action and
move models. Each example is fitted twice: as it is, and with the players hidden whom a broadcast
camera would not show."""
_SCORES = """\
On games that were left out of both the fit and its search. Log loss, AUC and calibration error
(ECE, ten bins of equal size) are against what happened, so for the scoring models they rest on the
few goals under Positives. Soft AUC is against the labels that mix in expected goals, and On camera
is the same with players hidden. Murto's log loss, AUC and ECE come from 872 games."""


def card(
    model: ValueModel,
    games: pl.DataFrame,
    actions: pl.DataFrame,
    kept: list[str],
    scores: pl.DataFrame,
    misses: list[pl.DataFrame],
) -> str:
    counts = actions.group_by("action").len().sort("action").rows()
    sources = ", ".join(games["source"].drop_nulls().unique().sort())
    speed = model.groundwork.speed
    parts = [
        "# A possession value model",
        f"{model.caveat}. Source: {sources}.\n"
        f"Actions: {', '.join(f'{name} {number:,}' for name, number in counts)}.\n"
        f"A pass travels at {speed.base_mps:.2f} m/s, plus {speed.gain_per_s:.3f} for each metre.",
        _METHOD,
    ]
    if kept:
        parts.append(f"Kept from the shipped model, for want of examples: {', '.join(kept)}.")
    if scores.is_empty():
        parts.append("It has no scores: those take a second game to leave out.")
    else:
        parts += ["## Scores", _SCORES, _score_rows(scores)]
    if misses and len(table := pl.concat(misses)):
        network_m, usual_m = table.mean().row(0)
        parts.append(
            f"The dump-in network misses {len(table):,} ends by {network_m:.1f} m on average;"
            f" the usual end misses by {usual_m:.1f} m."
        )
    return "\n\n".join(parts) + "\n"


def _score_rows(scores: pl.DataFrame) -> str:
    lines = [_HEADER, " | ".join(["---"] * len(_HEADER.split("|")))]
    for name, rows, positives, *numbers in scores.rows():
        shown = ("none" if number is None else f"{number:.3f}" for number in numbers)
        lines.append(" | ".join([name, f"{rows:,}", f"{positives:,}", *shown, PAPER[name]]))
    return "\n".join(f"| {line} |" for line in lines)
