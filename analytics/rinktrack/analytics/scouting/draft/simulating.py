"""Simulated drafts, and the tables that they give."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from rinktrack.analytics.scouting.draft.fitting import Fit
from rinktrack.analytics.scouting.draft.settings import DEFAULT, DraftSettings
from rinktrack.core.arrays import Floats, Ints

PICKS = 224
_SWEEPS = 20


@dataclass(frozen=True, eq=False)
class Drafts:
    players: list[str]
    ability: Floats  # (draws, players)
    pick: Ints  # (simulations, players), from 1; the order runs on until everyone is taken
    picks_made: int = 0

    def on_board(self) -> list[int]:
        """Return the players who are not yet taken, in the order in which they are expected."""
        return [i for i in self.pick.mean(0).argsort() if self.pick[0, i] > self.picks_made]

    def chances(self, picks: int = PICKS) -> Floats:
        """Return (players, picks): the chance that each player goes at each pick."""
        counts = [np.bincount(own, minlength=picks + 1)[1 : picks + 1] for own in self.pick.T]
        return np.array(counts) / len(self.pick)

    def available_at(self, pick: int) -> Floats:
        """Return each player's chance of being there when this pick is made."""
        return (self.pick >= pick).mean(0)

    def consensus(self, at_picks: Sequence[int] = ()) -> pl.DataFrame:
        """One row a player: the pick with its 80% interval, and the ability with its 95% one."""
        low, median, high = np.quantile(self.pick, (0.1, 0.5, 0.9), axis=0, method="inverted_cdf")
        ability_low, ability_high = np.quantile(self.ability, (0.025, 0.975), axis=0)
        table = pl.DataFrame(
            {"player": self.players, "expected_pick": self.pick.mean(0), "median_pick": median}
            | {"pick_low": low, "pick_high": high, "ability": self.ability.mean(0)}
            | {"ability_low": ability_low, "ability_high": ability_high}
            | {f"available_at_{pick}": self.available_at(pick) for pick in at_picks}
        )
        return table.sort("expected_pick", "player").with_row_index("rank", 1)

    def distributions(self, picks: int = PICKS) -> pl.DataFrame:
        """One row for each player and pick: the chance of going at it, by it, and lasting to it."""
        picks = min(picks, int(self.pick.max()))
        order = np.argsort(self.pick.mean(0), kind="stable")
        chances = self.chances(picks)[order]
        taken_by = chances.cumsum(1)
        return pl.DataFrame(
            {
                "player": pl.Series(self.players).gather(order.repeat(picks)),
                "pick": np.tile(np.arange(1, picks + 1), len(order)),
                "probability": chances.ravel(),
                "taken_by": taken_by.round(9).ravel(),
                "available": (1 - taken_by + chances).clip(0, 1).round(9).ravel(),
            }
        )


def simulate_drafts(
    players: list[str],
    fit: Fit,
    settings: DraftSettings = DEFAULT,
    taken: Sequence[int | None] = (),
) -> Drafts:
    """Draw whole drafts by the paper's equation 5, each from a posterior draw, trend and noise.

    `taken` gives the index of the player at each pick so far, or None for one outside the pool.
    """
    random = np.random.default_rng(settings.seed)
    known = [player for player in taken if player is not None]
    on_the_day = (fit.ability + settings.trend * fit.rise).astype(np.float32)
    drawn = on_the_day[np.arange(settings.simulations) % len(on_the_day)]
    valued = _values_given(known, drawn, settings.noise, random)
    # Sorting by value plus Gumbel noise is the same as drawing the picks one by one.
    score = valued + random.gumbel(size=valued.shape)
    score[:, known] = -np.inf
    pick = np.empty(score.shape, np.int32)
    np.put_along_axis(pick, np.argsort(-score), len(taken) + 1 + np.arange(len(players)), axis=1)
    pick[:, known] = [at for at, player in enumerate(taken, 1) if player is not None]
    return Drafts(players, fit.ability, pick, len(taken))


def _values_given(
    known: list[int], ability: Floats, noise: float, random: np.random.Generator
) -> Floats:
    """Draw the clubs' values given the picks so far: being passed over hints at a low one.

    A draft is a race of exponential clocks with rates exp(value). Given the times of the picks,
    players are independent, so this alternates the times with a Metropolis step for every player.
    """

    def propose() -> Floats:
        return ability + noise * random.standard_normal(ability.shape, np.float32)

    value = propose()
    gone = np.isin(np.arange(ability.shape[1]), known)
    for _ in range(_SWEEPS if known and noise else 0):
        rate = np.exp(value, dtype=np.float64)
        on_board = rate[:, known[::-1]].cumsum(1)[:, ::-1] + rate[:, ~gone].sum(1, keepdims=True)
        times = (random.exponential(size=on_board.shape) / on_board).cumsum(1)
        waited = np.repeat(times[:, -1:], len(gone), axis=1)
        waited[:, known] = times
        other = propose()
        gain = gone * (other - value) - waited * (np.exp(other, dtype=np.float64) - rate)
        value = np.where(gain > -random.standard_exponential(gain.shape, np.float32), other, value)
    return value
