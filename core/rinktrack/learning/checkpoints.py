"""The state of a training run on disk, in safetensors so that loading cannot run code."""

from collections import defaultdict
from pathlib import Path

from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, empty_like, nn, optim

from rinktrack.core.errors import InputError
from rinktrack.core.files import atomic_path


class Checkpoint:
    """Saves and restores networks and their optimiser, for one recipe only."""

    def __init__(
        self, path: Path, recipe_text: str, networks: nn.Module, optimiser: optim.Optimizer
    ) -> None:
        self._path, self._recipe_text = path, recipe_text
        self._networks, self._optimiser = networks, optimiser

    def save(self, steps_done: int) -> None:
        tensors = self._networks.state_dict(prefix="network/")
        for index, moments in self._optimiser.state_dict()["state"].items():
            tensors |= {f"{index}/{name}": moment for name, moment in moments.items()}
        with atomic_path(self._path) as draft:
            save_file(
                {name: tensor.contiguous().cpu() for name, tensor in tensors.items()},
                draft,
                {"steps_done": str(steps_done), "recipe": self._recipe_text},
            )

    def restore(self) -> int:
        """Return the number of steps done, which is 0 if nothing was saved."""
        if not self._path.exists():
            return 0
        with safe_open(self._path, "pt") as file:
            header = file.metadata()
        if header["recipe"] != self._recipe_text:
            raise InputError(
                f"{self._path}: left by another recipe; restore that recipe or choose a new folder"
            )
        groups: dict[str, dict[str, Tensor]] = defaultdict(dict)
        for key, tensor in load_file(self._path).items():
            group, _, name = key.partition("/")
            groups[group][name] = tensor
        self._networks.load_state_dict(groups.pop("network"))
        moments = {int(index): group for index, group in groups.items()}
        self._optimiser.load_state_dict(self._optimiser.state_dict() | {"state": moments})
        # The fused optimiser takes it on trust that moments are laid out like their weights.
        for weight, state in self._optimiser.state.items():
            for name in state.keys() - {"step"}:
                state[name] = empty_like(weight).copy_(state[name])
        return int(header["steps_done"])
