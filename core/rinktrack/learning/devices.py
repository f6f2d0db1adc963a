"""Turning the user's choice of device into one that exists."""

import ctypes
import re
import sys

from rinktrack.core.errors import InputError, unknown_name


def choose_device(wanted: str) -> str:
    """Resolve "auto", "cpu", "cuda" or "cuda:N" to "cpu" or "cuda:N"."""
    if wanted == "cpu":
        return "cpu"
    if wanted == "auto":
        return "cuda:0" if _count_cuda_devices() else "cpu"
    if not re.fullmatch(r"cuda(:\d+)?", wanted):
        raise unknown_name("device", wanted, ["auto", "cpu", "cuda"])
    index, count = int(wanted.partition(":")[2] or 0), _count_cuda_devices()
    if index >= count:
        raise InputError(f"no device '{wanted}': torch sees {count} CUDA devices; try --device cpu")
    return f"cuda:{index}"


def _count_cuda_devices() -> int:
    # Importing torch takes seconds, so it is only asked where there is a driver.
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return 0
    import torch

    return torch.cuda.device_count()
