"""Fitting the network that tells where a dump-in ends."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from rinktrack.analytics.snapshots.holds import DUMP_IN
from rinktrack.analytics.value.dump_ends import LAYERS, SCALE_M, forward, network_input
from rinktrack.core.arrays import Floats, Ints
from rinktrack.training.value.examples import Examples

_STEPS, _BATCH, _LEARNING_RATE, _DECAY = 400, 128, 0.01, 0.5


def recovered_dumps(games: Sequence[Examples]) -> tuple[Floats, Ints, Floats]:
    """Return the network's input, who recovered each dump-in, and its end as `forward` has it."""
    is_wanted = (
        (pl.col("action") == DUMP_IN) & (pl.col("taker") >= 0) & pl.col("end_x_m").is_finite()
    )
    parts = []
    for examples in games:
        dumps = examples.where(examples.rows.select(is_wanted.fill_null(False))[:, 0].to_numpy())
        now, ends_m = (
            dumps.snapshots,
            dumps.rows.select("end_x_m", "end_y_m").to_numpy(writable=True),
        )
        ends_m[:, 0] -= now.rink.goal_line_x_m
        ends_m[now.own[:, 0].imag < 0, 1] *= -1
        parts.append((network_input(now.on_left_wing()), dumps.rows["taker"], ends_m / SCALE_M))
    players, takers, ends = map(np.concatenate, zip(*parts, strict=True))
    return players, takers, ends.astype(np.float32)


def fit_dump_network(players: Floats, takers: Ints, ends: Floats) -> dict[str, Floats]:
    import torch

    rng = np.random.default_rng(0)
    start = {name: rng.normal(0, shape[0] ** -0.5, shape) for name, shape in LAYERS.items()}
    start |= {"end": np.zeros(LAYERS["end"]), "usual_end": np.median(ends, axis=0)}
    weights = {
        name: torch.tensor(w, dtype=torch.float32).requires_grad_() for name, w in start.items()
    }
    optimiser = torch.optim.AdamW(weights.values(), _LEARNING_RATE, weight_decay=_DECAY)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, _STEPS)
    for batch in rng.integers(len(ends), size=(_STEPS, _BATCH)):
        found = forward(weights, torch.from_numpy(players[batch]))[range(_BATCH), takers[batch]]
        optimiser.zero_grad()
        (found - torch.from_numpy(ends[batch])).norm(dim=1).mean().backward()
        optimiser.step()
        schedule.step()
    return {name: weight.detach().numpy() for name, weight in weights.items()}
