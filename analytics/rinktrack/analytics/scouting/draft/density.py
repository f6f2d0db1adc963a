"""The log posterior of Kumagai et al. (2022), and its gradient, compiled for the sampler.

A point holds one coordinate for each period and player, then logit(nu), log(tau) and log(sigma):

    ability[0] ~ Normal(0, sigma)             ability[t] ~ Normal(nu * ability[t - 1], tau)
    nu ~ Uniform(0, 1)                        tau, sigma ~ InverseGamma(2, 1)

The likelihood ignores a shift of a whole period, and under these priors a period's mean is
independent of the rest. Subtracting it from each draw is thus exactly the sum-to-zero constraint.
"""

from typing import NamedTuple

import numpy as np

from rinktrack.core.arrays import Bools, Floats, Ints
from rinktrack.core.compiled import compiled


class Lists(NamedTuple):
    """All rankings end to end, each from its best player down. A tier is the players at a rank."""

    player: Ints  # (entries,)
    first_entry: Ints  # (tiers + 1,)
    emphasis: Floats  # (tiers,), the power to which each one's likelihood is raised
    first_tier: Ints  # (rankings + 1,)
    period: Ints  # (rankings,)
    unranked: Floats  # (rankings, players), 1 or 0
    # (periods, players). A coordinate is the ability itself where rankings pin it down, and its
    # standardised step where only the prior does: each mixes well in its own case.
    standardised: Bools


def pack_lists(ranks: Floats, period: Ints, deep_weights: tuple[float, float]) -> Lists:
    """Take ranks (rankings, players), NaN where unranked, and each ranking's period from 0."""
    ranked = ~np.isnan(ranks)
    tiers = [
        [np.flatnonzero(row == rank) for rank in np.unique(row[named])]
        for row, named in zip(ranks, ranked, strict=True)
    ]
    flat = [tier for ranking in tiers for tier in ranking]
    ahead = np.concatenate([np.cumsum([0, *map(len, ranking)])[:-1] for ranking in tiers])
    times_ranked = np.array([ranked[period == t].sum(0) for t in range(period.max() + 1)])
    return Lists(
        np.concatenate(flat),
        np.cumsum([0, *map(len, flat)]),
        np.array([1.0, *deep_weights])[np.minimum(ahead // 32, 2)],
        np.cumsum([0, *map(len, tiers)]),
        period,
        1.0 - ranked,
        times_ranked < 4,
    )


def log_posterior(point: Floats, lists: Lists) -> tuple[float, Floats]:
    ability, nu, tau, sigma = unpack(point, lists.standardised)
    likelihood, by_ability = log_likelihood(np.exp(ability), lists)
    prior, gradient = _add_prior(ability, by_ability, lists.standardised, nu, tau, sigma)
    return likelihood + prior, gradient


@compiled
def unpack(point: Floats, standardised: Bools) -> tuple[Floats, float, float, float]:
    """Return the abilities (periods, players), nu, tau and sigma."""
    nu, tau, sigma = 1 / (1 + np.exp(-point[-3])), np.exp(point[-2]), np.exp(point[-1])
    ability = point[:-3].copy().reshape(standardised.shape)
    for t in range(standardised.shape[0]):
        for i in range(standardised.shape[1]):
            if standardised[t, i]:
                step = ability[t, i]
                ability[t, i] = nu * ability[t - 1, i] + tau * step if t else sigma * step
    return ability, nu, tau, sigma


@compiled
def log_likelihood(weights: Floats, lists: Lists) -> tuple[float, Floats]:
    """Equation 4 at exp(ability), with Efron's rule for ties, and its gradient by ability."""
    player, first_entry, emphasis, first_tier, period, unranked, _ = lists
    gradient = np.zeros_like(weights)
    # For each tier: the sum of 1 / denominator, and the part of it that its own members escape.
    hazard, escaped = np.zeros(len(first_entry)), np.zeros(len(first_entry))
    total = 0.0
    for ranking in range(len(period)):
        weight, slope = weights[period[ranking]], gradient[period[ranking]]
        below = unranked[ranking] @ weight
        for tier in range(first_tier[ranking + 1] - 1, first_tier[ranking] - 1, -1):
            start, size, tied = first_entry[tier], first_entry[tier + 1] - first_entry[tier], 0.0
            for k in range(size):
                tied += weight[player[start + k]]
            for k in range(size):
                gone = k / size if k else 0.0
                inverse = 1 / (below + (1 - gone) * tied)
                hazard[tier] += emphasis[tier] * inverse
                escaped[tier] += emphasis[tier] * gone * inverse
                total += emphasis[tier] * np.log(weight[player[start + k]] * inverse)
            below += tied
        so_far = 0.0
        for tier in range(first_tier[ranking], first_tier[ranking + 1]):
            so_far += hazard[tier]
            for entry in range(first_entry[tier], first_entry[tier + 1]):
                i = player[entry]
                slope[i] += emphasis[tier] - weight[i] * (so_far - escaped[tier])
        for i in range(len(weight)):
            slope[i] -= unranked[ranking, i] * weight[i] * so_far
    return total, gradient


@compiled
def _add_prior(
    ability: Floats, by_ability: Floats, standardised: Bools, nu: float, tau: float, sigma: float
) -> tuple[float, Floats]:
    """Return the log prior of the point, and the posterior's gradient by the point."""
    total = np.log(nu * (1 - nu)) - 2 * np.log(tau * sigma) - 1 / tau - 1 / sigma
    gradient = np.empty(ability.size + 3)
    gradient[-3], gradient[-2], gradient[-1] = 1 - 2 * nu, 1 / tau - 2, 1 / sigma - 2
    periods, players = ability.shape
    for t in range(periods - 1, -1, -1):
        scale, scale_at = (tau, -2) if t else (sigma, -1)
        log_scale = np.log(scale)
        for i in range(players):
            before = ability[t - 1, i] if t else 0.0
            step = (ability[t, i] - nu * before) / scale
            total -= step**2 / 2
            if standardised[t, i]:
                by_mean = by_ability[t, i]
                gradient[t * players + i] = by_mean * scale - step
                gradient[scale_at] += by_mean * scale * step
            else:
                by_mean = step / scale
                total -= log_scale
                gradient[t * players + i] = by_ability[t, i] - by_mean
                gradient[scale_at] += step**2 - 1
            if t:
                by_ability[t - 1, i] += nu * by_mean
                gradient[-3] += by_mean * before * nu * (1 - nu)
    return total, gradient
