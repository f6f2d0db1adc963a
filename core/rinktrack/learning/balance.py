"""Adding up the losses of a network that learns several things at once."""

from collections.abc import Collection, Sequence

import torch
from torch import Tensor, nn


class PlainSum(nn.Module):
    def forward(self, losses: dict[str, Tensor]) -> Tensor:
        return torch.stack(list(losses.values())).sum()


class LearnedBalance(nn.Module):
    """Weighs each group of losses by its learned uncertainty (Kendall et al. 2018)."""

    def __init__(self, groups: Sequence[Collection[str]]) -> None:
        super().__init__()
        self._groups = groups
        self.log_variance = nn.Parameter(torch.zeros(len(groups)))

    def forward(self, losses: dict[str, Tensor]) -> Tensor:
        sums = torch.stack([torch.stack([losses[name] for name in g]).sum() for g in self._groups])
        return (sums * torch.exp(-self.log_variance) + self.log_variance).sum() / 2
