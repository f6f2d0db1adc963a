"""Fitting the rates behind a game's chances of a win, a tie and a loss."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from rinktrack.analytics import Games
from rinktrack.analytics.gpiv.contexts import MAX_LEAD, MAX_MANPOWER, REGULATION_S, context_spells
from rinktrack.analytics.gpiv.outcomes import fit_rates, smoothed_chances
from rinktrack.analytics.stored import save_arrays
from rinktrack.core.arrays import Floats, expand_ranges
from rinktrack.training.game_split import whole_games


def train_gpiv(
    data: str | Path | Games,
    output: str | Path,
    *,
    on_progress: Callable[[int, int], None] = lambda *_: None,
) -> dict[str, float]:
    """Fit on the first four fifths of the games, and return the log loss on the rest."""
    fitting, held_out = whole_games(data)
    rates = fit_rates(fitting)
    scores = {
        "games fitted": len(fitting.games),
        "log loss": outcome_log_loss(smoothed_chances(rates), held_out, with_extra_attacker=False),
    }
    save_arrays(rates, Path(output), "gpiv", scores)
    on_progress(1, 1)
    return scores


def outcome_log_loss(chances: Floats, games: Games, with_extra_attacker: bool) -> float:
    """The mean over every second of the games. A context without an estimate gets even chances."""
    spells = context_spells(games, with_extra_attacker)
    edges_s = spells.select("start_s", "end_s").to_numpy().T.clip(0, REGULATION_S)
    spell, second = expand_ranges(*np.ceil(edges_s).astype(int))
    lead, manpower, result = spells.select("lead", "manpower", "result").to_numpy()[spell].T
    right = chances[second, lead + MAX_LEAD, manpower + MAX_MANPOWER, 1 - result]
    return float(-np.log(np.nan_to_num(right, nan=1 / 3).clip(1e-3)).mean())
