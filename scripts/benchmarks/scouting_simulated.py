"""Simulated rankings with known abilities, and simulated players with planted links."""

from datetime import date, timedelta

import numpy as np
import polars as pl

from rinktrack.analytics.scouting.draft import PAPER, Rankings
from rinktrack.analytics.scouting.habits import HABITS, MICROSTATS

# Rough rates of a skater per 60 minutes, in the order of MICROSTATS.
USUAL_RATES = np.array([45, 15, 2, 7, 5, 3, 6, 6, 5, 14, 14, 14, 25, 2, 11, 55, 55])


def ranked_players(seed, players=100, periods=3, lists_a_period=12, depth=64):
    """Return rankings drawn from the paper's model, and the last period's abilities."""
    random = np.random.default_rng(seed)
    ability, rows, dates = random.normal(0, 3, players), [], []
    for period in range(periods):
        ability = 0.95 * ability + random.normal(0, 0.7, players) if period else ability
        ranks = (-ability - random.gumbel(size=(lists_a_period, players))).argsort().argsort() + 1
        rows.append(np.where(ranks <= depth, ranks, np.nan))
        dates += [date(2023, 1, 1) + timedelta(period * PAPER.period_days)] * lists_a_period
    names = [f"Player {number}" for number in range(players)]
    return Rankings(names, np.concatenate(rows), dates), ability - ability.mean()


def scouted_players(seed, players=262, effect=0.3, links_a_habit=5):
    """Return habits, microstats and the planted (microstat, habit) links.

    Better players have more habits. A link multiplies a rate by about exp(effect); each player's
    rates also vary by 15% on their own, and are counted over 60 to 300 minutes.
    """
    random = np.random.default_rng(seed)
    skill = random.normal(0, 0.4, (players, 1)) + random.normal(0.1, 0.3, len(HABITS))
    has = skill + random.normal(size=skill.shape) > 0
    order = random.random((len(MICROSTATS), len(HABITS))).argsort(0)
    planted = order < links_a_habit
    harmful = np.isin(MICROSTATS, ["inaccurate_passes", "puck_battles_lost", "puck_losses", "ca"])
    effects = (
        planted * random.uniform(0.7, 1.3, planted.shape) * effect * (1 - 2 * harmful[:, None])
    )
    own = random.normal(0, 0.15, (players, len(MICROSTATS)))
    minutes = random.uniform(60, 300, (players, 1))
    counts = random.poisson(USUAL_RATES * np.exp((has - 0.5) @ effects.T + own) * minutes / 60)
    names = pl.Series("player", [f"Player {number}" for number in range(players)])
    habits = pl.DataFrame(has.astype(np.int8), list(HABITS), orient="row").insert_column(0, names)
    rates = pl.DataFrame(60 * counts / minutes, [f"{m}_per_60" for m in MICROSTATS], orient="row")
    links = {(MICROSTATS[m], list(HABITS)[h]) for m, h in np.argwhere(planted)}
    return habits, rates.with_columns(names, minutes=pl.Series(minutes[:, 0])), links
