"""Training the models: `train_detector`, `train_reid` and so on, each imported when first used."""

from importlib import import_module
from typing import Any

_MODULES = {
    "detector": "detector.training",
    "reid": "reid.training",
    "solver": "solver.training",
    "jersey": "jersey.training",
    "rink": "rink.training",
    "puck": "puck.training",
    "xg": "xg",
    "gpiv": "gpiv",
    "gim": "gim",
    "value": "value.training",
}
MODELS = tuple(_MODULES)


def __getattr__(name: str) -> Any:
    if not name.startswith("train_") or (model := name.removeprefix("train_")) not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[model]}"), name)
