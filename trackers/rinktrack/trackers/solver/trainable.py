"""The solver's network in torch, which only training needs."""

from functools import partial

import torch
from torch import Tensor, nn

from rinktrack.trackers.solver.network import SolverArchitecture, pass_messages


class TrainableSolver(nn.ModuleDict):
    def __init__(self, architecture: SolverArchitecture) -> None:
        super().__init__({name: nn.Linear(*shape) for name, shape in architecture.layers().items()})
        self._steps = architecture.steps

    def forward(self, nodes: Tensor, edges: Tensor, earlier: Tensor, later: Tensor) -> Tensor:
        """Return (steps, edges) log-odds."""

        def total(node: Tensor, rows: Tensor) -> Tensor:
            return rows.new_zeros(len(nodes), rows.shape[1]).index_add_(0, node, rows)

        take = (
            lambda rows: rows.index_select(0, earlier),
            lambda rows: rows.index_select(0, later),
        )
        totals = partial(total, earlier), partial(total, later)
        with torch.autocast(nodes.device.type, enabled=False):  # too small to gain from it
            layers = dict(self.items())
            return torch.stack(
                pass_messages(layers, self._steps, (nodes, edges), take, totals, torch.relu)
            )
