"""Eight-bit convolutions, for the networks that lose nothing by them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np
import torch
from torch import Tensor, nn

Ranges = Mapping[str, tuple[float, float]]  # of each convolution's input
_MAX_WEIGHT = 63  # with an eighth bit, AVX2's 16-bit sums of two products can overflow


@torch.no_grad()
def measure_ranges(network: nn.Module, batches: Iterable[Tensor]) -> Ranges:
    """Return each convolution's least and greatest input, averaged over the batches."""
    seen = defaultdict(list)
    names = {layer: n for n, layer in network.named_modules() if isinstance(layer, nn.Conv2d)}

    def note(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        seen[layer].append((min(inputs[0].min().item(), 0), inputs[0].max().item()))

    hooks = [layer.register_forward_pre_hook(note) for layer in names]
    for batch in batches:
        network(batch)
    for hook in hooks:
        hook.remove()
    return {
        name: tuple(np.mean(seen[layer], 0).tolist())
        for layer, name in names.items()
        if layer in seen
    }


def with_rounding(network: nn.Module, ranges: Ranges) -> nn.Module:
    """Make the network round as int8 does. OpenVINO then computes those layers in integers."""
    for name, (low, high) in ranges.items():
        network.set_submodule(name, _Rounded(network.get_submodule(name), low, high))  # type: ignore[arg-type]
    return network


class _Rounded(nn.Module):
    def __init__(self, layer: nn.Conv2d, low: float, high: float) -> None:
        super().__init__()
        self._layer, self._step = layer, max(high - low, 1e-6) / 255
        self._zero = round(-low / self._step)
        steps = layer.weight.detach().abs().amax((1, 2, 3)).clamp(min=1e-8) / _MAX_WEIGHT
        self._kernel_steps = nn.Buffer(steps)
        self._kernel_zeros = nn.Buffer(torch.zeros_like(steps, dtype=torch.int32))

    def forward(self, planes: Tensor) -> Tensor:
        kernel = torch.fake_quantize_per_channel_affine(
            self._layer.weight,
            self._kernel_steps,
            self._kernel_zeros,
            0,
            -_MAX_WEIGHT - 1,
            _MAX_WEIGHT,
        )
        planes = torch.fake_quantize_per_tensor_affine(planes, self._step, self._zero, 0, 255)
        return self._layer._conv_forward(planes, kernel, self._layer.bias)
