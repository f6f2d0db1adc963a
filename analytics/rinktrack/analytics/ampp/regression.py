"""Least squares and ridge regression on who was on the ice."""

import numpy as np
from scipy.sparse import csr_array

from rinktrack.core.arrays import Floats, Ints

FOLDS = 5
_PENALTIES = 10 ** np.arange(1, 6.1, 0.5)
_NULL_SHARE = 1e-10  # eigenvalues below this share of the largest are zero


def regress(on_ice: csr_array, response: Floats, game: Ints) -> dict[str, Floats]:
    """Return both estimates for each column of `on_ice`, with their standard errors.

    Where players cannot be told apart, least squares gives the solution of smallest norm.
    `game` numbers each play's game from 0.
    """
    folds = [game % FOLDS == fold for fold in range(FOLDS)]
    parts = [(on_ice[rows], response[rows]) for rows in folds]
    grams = [(x.T @ x).toarray() for x, _ in parts]
    moments = [x.T @ y for x, y in parts]
    gram, moment = np.sum(grams, axis=0), np.sum(moments, axis=0)
    errors = np.zeros(len(_PENALTIES))
    for held_gram, held_moment in zip(grams, moments, strict=True):
        sizes, axes = np.linalg.eigh(gram - held_gram)
        fits = axes @ ((axes.T @ (moment - held_moment))[:, None] / (sizes[:, None] + _PENALTIES))
        errors += np.sum(fits * (held_gram @ fits - 2 * held_moment[:, None]), axis=0)
    penalty = _PENALTIES[errors.argmin()]
    sizes, axes = np.linalg.eigh(gram)
    plain = np.divide(1, sizes, out=np.zeros_like(sizes), where=sizes > _NULL_SHARE * sizes[-1])
    inverses = {"ampp": plain, "ridge": 1 / (sizes + penalty)}
    fits = {name: axes @ (inverse * (axes.T @ moment)) for name, inverse in inverses.items()}
    noise = _noise(on_ice, response - on_ice @ fits["ridge"], game)
    columns: dict[str, Floats] = {}
    for name, inverse in inverses.items():
        columns |= {name: fits[name], f"{name}_se": np.sqrt(noise * (axes**2 @ inverse))}
    return columns | {"ridge_penalty": np.full(len(gram), penalty)}


def _noise(on_ice: csr_array, residuals: Floats, game: Ints) -> float:
    """The variance for each play, counting that all plays before one goal share its luck."""
    by_game = csr_array((residuals, (game, np.arange(len(game))))) @ on_ice
    return float(np.sum(by_game.data**2) / on_ice.nnz)
