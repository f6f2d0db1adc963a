"""The chances of a win, a tie and a loss at the end of regulation time, in every context.

A table of chances has the axes second, lead + 7, manpower + 2, and outcome.
"""

import numpy as np
import polars as pl

from rinktrack.analytics.games import Games
from rinktrack.analytics.gpiv.contexts import (
    MAX_LEAD,
    MAX_MANPOWER,
    REGULATION_S,
    context_spells,
    goal_contexts,
)
from rinktrack.analytics.stored import Arrays
from rinktrack.core.arrays import Floats

OUTCOMES = ("win", "tie", "loss")
_LEADS, _MANPOWERS = 2 * MAX_LEAD + 1, 2 * MAX_MANPOWER + 1
_SECONDS = REGULATION_S + 1
# Scoring changes fastest at the end, when goalies are pulled.
_PHASE = np.searchsorted([1200, 2400, 3000, 3300, 3420, 3480, 3540], np.arange(_SECONDS), "right")
_PRIOR_GOALS = 10.0


def counted_chances(games: Games) -> Floats:
    """The paper's estimate: each outcome's share of the times a context arose; NaN if never."""
    counts = _occurrences(context_spells(games, with_extra_attacker=True))
    totals = counts.sum(axis=-1, keepdims=True)
    return np.divide(counts, totals, out=np.full(counts.shape, np.nan), where=totals > 0)


def _occurrences(spells: pl.DataFrame) -> Floats:
    """A goal's second belongs to both the context before it and the one after."""
    edges = np.zeros((_SECONDS + 1, _LEADS, _MANPOWERS, len(OUTCOMES)))
    lead, manpower, result = spells.select("lead", "manpower", "result").to_numpy().T
    start_s, end_s = spells.select("start_s", "end_s").to_numpy().T.clip(0, REGULATION_S)
    for second, step in ((np.ceil(start_s), 1), (np.floor(end_s) + 1, -1)):
        np.add.at(
            edges, (second.astype(int), lead + MAX_LEAD, manpower + MAX_MANPOWER, 1 - result), step
        )
    home = edges.cumsum(axis=0)[:-1]
    return home + home[:, ::-1, ::-1, ::-1]


def fit_rates(games: Games) -> Arrays:
    """Estimate how often, each second, a team scores in each context, and manpower changes.

    The rate of goals is one for the manpower times a factor for the lead and the phase of the game.
    """
    games = games.only(games.games.filter("complete")["game_id"])
    spells = context_spells(games, with_extra_attacker=False)
    exposure_s = np.zeros((_PHASE[-1] + 1, _LEADS, _MANPOWERS))
    np.add.at(exposure_s, _PHASE, _occurrences(spells).sum(axis=-1))
    scored = goal_contexts(games, with_extra_attacker=False).drop_nulls("lead")
    second, lead, manpower = scored.select("clock_s", "lead", "manpower").to_numpy().T
    goals = np.zeros_like(exposure_s)
    np.add.at(goals, (_PHASE[second], lead + MAX_LEAD, manpower + MAX_MANPOWER), 1)
    mean = goals.sum() / exposure_s.sum()
    by_manpower = (goals.sum(axis=(0, 1)) + 1) / (exposure_s.sum(axis=(0, 1)) + 1 / mean)
    factor = (goals.sum(axis=-1) + _PRIOR_GOALS) / (exposure_s @ by_manpower + _PRIOR_GOALS)
    is_same_score = (pl.col("lead").diff() == 0) & (pl.col("game_id") == pl.col("game_id").shift())
    pairs = spells.select(pl.col("manpower").shift().alias("was"), "manpower").filter(
        spells.select(is_same_score).to_series()
    )
    changes = np.zeros((_MANPOWERS, _MANPOWERS))
    np.add.at(changes, tuple(pairs.to_numpy().T + MAX_MANPOWER), 1)
    changes = (changes + changes[::-1, ::-1]) / (exposure_s.sum(axis=(0, 1))[:, None] + 60)
    return {"goals": factor[..., None] * by_manpower, "changes": changes}


def smoothed_chances(rates: Arrays) -> Floats:
    """Work back from the final whistle, second by second, through the Markov chain of contexts."""
    chances = np.empty((_SECONDS, _LEADS, _MANPOWERS, len(OUTCOMES)))
    leads, manpowers = np.arange(_LEADS), np.arange(_MANPOWERS)
    chances[-1] = np.eye(len(OUTCOMES))[1 - np.sign(leads - MAX_LEAD)][:, None]
    advantage = np.sign(manpowers - MAX_MANPOWER)
    ahead = np.ix_((leads + 1).clip(max=_LEADS - 1), manpowers - (advantage > 0))
    behind = np.ix_((leads - 1).clip(0), manpowers + (advantage < 0))
    drift = rates["changes"] - np.diag(rates["changes"].sum(axis=1))
    for second in reversed(range(REGULATION_S)):
        later, scoring = chances[second + 1], rates["goals"][_PHASE[second], ..., None]
        chances[second] = (
            later
            + scoring * (later[ahead] - later)
            + scoring[::-1, ::-1] * (later[behind] - later)
            + drift @ later
        )
    return chances
