"""The value of a possession as the expectation over the carrier's options (Murto 2023, 1 to 6)."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from rinktrack.analytics.snapshots.arrays import SLOTS
from rinktrack.analytics.snapshots.holds import ACTIONS, DUMP_IN, DUMP_OUT, MOVE, PASS, SHOT
from rinktrack.analytics.value.dump_ends import SIDES
from rinktrack.analytics.value.features import Tables
from rinktrack.analytics.value.scorer import Scorer
from rinktrack.core.arrays import Floats

OPTIONS = (MOVE, *[PASS] * (SLOTS - 1), DUMP_IN, DUMP_OUT, SHOT)
# The table of features that each model reads. Five scorers, one for each action, make one model.
MODELS = {f"action_{action}": "carrier" for action in ACTIONS} | {
    "pass_success": "pass",
    "pass_receiver": "pass",
    "pass_for": "pass",
    "pass_against": "pass",
    "move_success": "move",
    "move_for": "move",
    "move_against": "move",
    "dump_in_success": "dump_in",
    "dump_in_for": "dump_in",
    "dump_in_against": "dump_in",
    "dump_out_success": "interception",
    "dump_out_for": "dump_out",
    "dump_out_against": "interception",
    "shot_for": "carrier",
}


@dataclass(frozen=True, eq=False)
class Valuation:
    """Each array is (N, 9), in the order of OPTIONS; passes follow the teammates' slots."""

    chance: Floats  # that the carrier takes this option; 0 where there is none
    success: Floats
    reward: Floats  # the chance of scoring within 8 s, after a success
    risk: Floats  # the chance of conceding within 8 s, after a failure

    @property
    def expected(self) -> Floats:
        """Equation 2, to which 4 and 6 also come once players are summed over."""
        return self.success * self.reward - (1 - self.success) * self.risk

    @property
    def value(self) -> Floats:
        """Equations 1 and 3, in goals; NaN without a carrier."""
        total = (self.chance * self.expected).sum(axis=1)
        return np.where(self.chance.any(axis=1), total, np.nan)


def valuation(scorers: Mapping[str, Scorer], tables: Tables) -> Valuation:
    def p(name: str) -> Floats:
        return scorers[name].on(tables[MODELS[name]])

    carrier = tables["carrier"]
    odds = {
        action: p(f"action_{action}") * tables[action].exists.any(axis=1, keepdims=True)
        for action in ACTIONS
        if action != SHOT
    }
    recovers, intercepts, is_own = p("dump_in_success"), p("dump_out_success"), SIDES > 0
    # What is left over stands for players out of view, who on a dump-in are the opponents.
    total = _sum(recovers)
    is_all_seen = tables.opposing_unseen[:, None] == 0
    recovers = recovers / np.where(is_all_seen, total.clip(1e-12), total.clip(1))
    # A sliver for each chaser gives a risk even where no opponent is seen.
    to_rivals = recovers * np.where(is_own, 1e-6, 1)
    one = np.ones(carrier.exists.shape)
    options = [
        (odds[MOVE], p("move_success"), p("move_for"), p("move_against")),
        (
            odds[PASS] * _shares(p("pass_receiver")),
            p("pass_success"),
            p("pass_for"),
            p("pass_against"),
        ),
        (
            odds[DUMP_IN],
            _sum(recovers * is_own),
            _sum(_shares(recovers * is_own) * p("dump_in_for")),
            _sum(_shares(to_rivals) * p("dump_in_against")),
        ),
        (
            odds[DUMP_OUT],
            (1 - _sum(intercepts)).clip(0),
            p("dump_out_for"),
            _sum(_shares(intercepts) * p("dump_out_against")),
        ),
        (p(f"action_{SHOT}"), p("shot_for"), one, 0 * one),
    ]
    chance, success, reward, risk = map(np.hstack, zip(*options, strict=True))
    return Valuation(_shares(chance), success, reward, risk)


def _sum(values: Floats) -> Floats:
    return values.sum(axis=1, keepdims=True)


def _shares(values: Floats) -> Floats:
    return values / _sum(values).clip(1e-300)
