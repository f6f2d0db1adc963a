"""Fitting all three routes to the chance of success, and comparing them."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl
import torch
from torch import Tensor, nn

from rinktrack.analytics import Games
from rinktrack.analytics.gim.actions import actions_of
from rinktrack.analytics.gim.recurrent import OUTPUTS, inputs_of
from rinktrack.analytics.gim.routes import ROUTES, held_out_log_loss
from rinktrack.analytics.gim.success import SUCCESSES
from rinktrack.analytics.stored import Arrays, save_arrays, under
from rinktrack.core.arrays import Floats
from rinktrack.core.errors import InputError
from rinktrack.training.game_split import whole_games

_MEMORY, _HEAD, _PERIODS_PER_BATCH = 24, 48, 32
_LAMBDA, _TRACE_ACTIONS = 0.95, 40


def train_gim(
    data: str | Path | Games,
    output: str | Path,
    *,
    steps: int = 24,
    on_progress: Callable[[int, int], None] = lambda *_: None,
) -> dict[str, float]:
    """Fit on the first four fifths of the games, and return each route's log loss on the rest.

    A step is one pass of the recurrent network over the games.
    """
    if steps < 1:
        raise InputError("--steps must be 1 or more")
    fitting, held_out = map(actions_of, whole_games(data))
    routes = {"recurrent": _fit_recurrent(fitting, steps, on_progress)}
    for name in ("markov", "classifier"):
        fits = (ROUTES[name].fit(fitting, success) for success in SUCCESSES)
        routes[name] = {key: array for arrays in fits for key, array in arrays.items()}
    scores = {
        f"{success} {route}": held_out_log_loss(arrays, held_out, route, success)
        for success in SUCCESSES
        for route, arrays in routes.items()
    }
    named = {k: array for route in routes for k, array in under(route, routes[route]).items()}
    save_arrays(named, Path(output), "gim", scores)
    return scores


class SuccessNetwork(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.memory = nn.GRU(inputs, _MEMORY, batch_first=True)
        self.hidden = nn.Linear(inputs + _MEMORY, _HEAD)
        self.last = nn.Linear(_HEAD, max(each.stop for each in OUTPUTS.values()))

    def forward(self, inputs: Tensor) -> Tensor:
        return self.last(self.hidden(torch.cat([inputs, self.memory(inputs)[0]], dim=-1)).relu())

    def arrays(self) -> Arrays:
        """The weights as `gim.recurrent` reads them."""
        arrays = under("memory", {k: v.numpy() for k, v in self.memory.state_dict().items()})
        for depth, layer in enumerate((self.hidden, self.last)):
            arrays[f"head.weight{depth}"] = layer.weight.detach().numpy().T
            arrays[f"head.bias{depth}"] = layer.bias.detach().numpy()
        return arrays


def _fit_recurrent(
    actions: pl.DataFrame, epochs: int, on_progress: Callable[[int, int], None]
) -> Arrays:
    """TD(λ), with the targets of each pass worked out from the values of the pass before."""
    torch.manual_seed(0)
    inputs = torch.from_numpy(inputs_of(actions))
    periods = torch.arange(len(actions)).split(actions["stretch"].rle().struct["len"].to_list())
    equations = {name: notion.bellman(actions) for name, notion in SUCCESSES.items()}
    network = SuccessNetwork(inputs.shape[1])
    means = [notion.labels(actions).mean() for notion in SUCCESSES.values()]
    values = np.repeat(means, [each.stop - each.start for each in OUTPUTS.values()])
    values = np.tile(values.astype(np.float32), (len(actions), 1))
    network.last.bias.data = torch.logit(torch.tensor(values[0]), 1e-3)
    optimiser = torch.optim.AdamW(network.parameters(), 1e-2, weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, epochs)
    for epoch in range(epochs):
        returns = [_returns(values[:, OUTPUTS[name]], *equations[name]) for name in SUCCESSES]
        targets = torch.from_numpy(np.hstack(returns))
        for batch in torch.randperm(len(periods)).split(_PERIODS_PER_BATCH):
            padded = nn.utils.rnn.pad_sequence([periods[i] for i in batch], True, -1)
            rows, outputs = padded[padded >= 0], network(inputs[padded])[padded >= 0]
            optimiser.zero_grad()
            nn.functional.binary_cross_entropy_with_logits(outputs, targets[rows]).backward()
            optimiser.step()
            values[rows] = outputs.detach().sigmoid().numpy()
        schedule.step()
        on_progress(epoch + 1, epochs)
    return network.arrays()


def _returns(values: Floats, rewards: Floats, onwards: Floats) -> Floats:
    estimate = returns = values.ravel()
    for _ in range(_TRACE_ACTIONS if values.shape[1] == 2 else _TRACE_ACTIONS // 5):
        returns = rewards + onwards @ ((1 - _LAMBDA) * estimate + _LAMBDA * returns)
    return returns.reshape(values.shape).clip(0, 1)
