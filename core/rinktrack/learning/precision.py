"""Computing in bfloat16 where that is faster."""

from functools import partial

import torch
from torch import Tensor, nn


def has_fast_bfloat16(device: str) -> bool:
    if device != "cpu":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return any(map(torch.cpu.get_capabilities().get, ("amx_bf16", "avx512_bf16")))


def prepare_bfloat16(network: nn.Module, device: str) -> bool:
    """Return whether to train this network under bfloat16 autocast, and ready it for that."""
    if device != "cpu" or not has_fast_bfloat16(device):
        return has_fast_bfloat16(device)
    # oneDNN takes up to ten times as long for depthwise gradients in bfloat16.
    for layer in network.modules():
        if isinstance(layer, nn.Conv2d) and layer.groups > 1 and layer.weight.requires_grad:
            layer._conv_forward = partial(_convolve_in_float32, layer)  # type: ignore[method-assign]
    return True


def _convolve_in_float32(
    layer: nn.Conv2d, planes: Tensor, kernel: Tensor, bias: Tensor | None
) -> Tensor:
    with torch.autocast("cpu", enabled=False):
        return nn.Conv2d._conv_forward(layer, planes.float(), kernel, bias).to(planes.dtype)
