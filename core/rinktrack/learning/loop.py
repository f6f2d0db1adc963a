"""The training loop: seeded, resumable, on a CPU or CUDA."""

import copy
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt
from torch import Tensor, nn
from torch.optim.swa_utils import get_ema_multi_avg_fn
from torch.utils._pytree import tree_map_only

from rinktrack.core.settings import Settings, Share
from rinktrack.learning.balance import PlainSum
from rinktrack.learning.checkpoints import Checkpoint
from rinktrack.learning.precision import prepare_bfloat16
from rinktrack.learning.workers import map_on_all_cores

CHECKPOINT_FILE = "checkpoint.safetensors"
Batch = Mapping[str, NDArray[Any]]


class Schedule(Settings):
    steps: PositiveInt = 1000
    learning_rate: PositiveFloat = 5e-4  # at its peak, after the warm-up
    warmup_steps: NonNegativeInt = 100
    cosine_share: Share = 1.0  # how much of a half cosine it falls along
    cooldown_share: Share = 0.0  # of the steps, at the end, in which it also fades to nothing
    weight_decay: NonNegativeFloat = 0.03
    frozen: tuple[str, ...] = ()  # names of the modules that keep their starting weights
    checkpoint_every_steps: PositiveInt = 100
    compile: bool = False  # torch.compile: faster steps, after minutes with a C++ compiler
    seed: NonNegativeInt = 0

    def learning_rate_at(self, step: int) -> float:
        warmup = min(1, (step + 1) / (self.warmup_steps + 1))
        cosine = (1 + math.cos(math.pi * self.cosine_share * step / self.steps)) / 2
        cooldown = min(1, (self.steps - step) / max(self.cooldown_share * self.steps, 1))
        return self.learning_rate * warmup * cooldown * (0.02 + 0.98 * cosine)


@dataclass(frozen=True)
class Task:
    """What to learn. A batch depends on its step and generator alone, so resuming is exact."""

    network: nn.Module
    make_batch: Callable[[int, np.random.Generator], Batch]
    losses: Callable[[Any, dict[str, Tensor]], dict[str, Tensor]]  # of the output and the batch
    recipe_text: str  # a checkpoint resumes only under the same text
    inputs: tuple[str, ...] = ("input",)  # the entries of a batch that go to the network
    balance: nn.Module = field(default_factory=PlainSum)  # makes one loss of them all


@dataclass(frozen=True)
class Report:
    steps_done: int
    losses: dict[str, float]
    averaged: nn.Module  # the running average of the weights: the network to use
    checkpointed: bool


def train(
    task: Task, schedule: Schedule, folder: Path, device: str, on_step: Callable[[Report], None]
) -> nn.Module:
    """Train with AdamW, from the checkpoint in `folder` if there is one. Return the average."""
    network = task.network.to(device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    averaged = copy.deepcopy(network).eval().requires_grad_(False)
    for name in schedule.frozen:
        network.get_submodule(name).eval().requires_grad_(False)
    state = nn.ModuleDict({"trained": network, "averaged": averaged, "balance": task.balance})
    optimiser = _make_optimiser(state.to(device), schedule)
    checkpoint = Checkpoint(folder / CHECKPOINT_FILE, task.recipe_text, state, optimiser)
    weights, averages = _floats_of(network), _floats_of(averaged)
    in_bfloat16 = prepare_bfloat16(network, device)
    forward = torch.compile(network, dynamic=False) if schedule.compile else network
    on_cuda = device != "cpu"

    def batch_at(step: int) -> Batch:
        return task.make_batch(step, np.random.default_rng([schedule.seed, step]))

    steps = range(checkpoint.restore(), schedule.steps)
    batches = map_on_all_cores(batch_at, steps) if on_cuda else map(batch_at, steps)
    for step, arrays in zip(steps, batches, strict=True):
        batch = {name: torch.from_numpy(array).to(device) for name, array in arrays.items()}
        with torch.autocast("cuda" if on_cuda else "cpu", torch.bfloat16, enabled=in_bfloat16):
            output = forward(*(batch[name] for name in task.inputs))
        losses = task.losses(tree_map_only(Tensor, Tensor.float, output), batch)
        optimiser.zero_grad()
        task.balance(losses).backward()
        nn.utils.clip_grad_norm_(weights, 10.0, foreach=True)
        for group in optimiser.param_groups:
            group["lr"] = schedule.learning_rate_at(step)
        optimiser.step()
        # The average spans about the last tenth of the steps, and at most 500.
        get_ema_multi_avg_fn(min(step / (step + 10), 499 / 500))(averages, weights, step)
        done = step + 1
        checkpointed = done % schedule.checkpoint_every_steps == 0 or done == schedule.steps
        if checkpointed:
            checkpoint.save(done)
        values = {name: loss.item() for name, loss in losses.items()}
        on_step(Report(done, values, averaged, checkpointed))
    return averaged


def _make_optimiser(network: nn.Module, schedule: Schedule) -> torch.optim.Optimizer:
    learned = [parameter for parameter in network.parameters() if parameter.requires_grad]
    kernels = [parameter for parameter in learned if parameter.ndim > 1]
    scales_and_biases = [parameter for parameter in learned if parameter.ndim <= 1]
    groups: list[dict[str, Any]] = [
        {"params": kernels, "weight_decay": schedule.weight_decay},
        {"params": scales_and_biases, "weight_decay": 0.0},
    ]
    return torch.optim.AdamW(groups, fused=True)


def _floats_of(network: nn.Module) -> list[Tensor]:
    return [t for t in (*network.parameters(), *network.buffers()) if t.is_floating_point()]
