"""Detectors and trackers of the user's own."""

import pkgutil
import runpy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from rinktrack.core.arrays import Image
from rinktrack.core.detections import Detections
from rinktrack.core.errors import InputError

Maker = Callable[[], Any]  # a class will do


def is_plugin(choice: str | Maker) -> bool:
    """A plug-in is its maker, or the maker's name as in `package.module:Name` or `file.py:Name`."""
    if callable(choice):
        return True
    place, _, name = choice.rpartition(":")
    return len(place) > 1 and name.isidentifier()  # C:folder is a path


def name_of(choice: str | Maker) -> str:
    if isinstance(choice, str):
        return choice
    return f"{choice.__module__}:{getattr(choice, '__name__', type(choice).__name__)}"


def make(choice: str | Maker) -> Any:
    return (choice if callable(choice) else _find(choice))()


@cache
def _find(spec: str) -> Maker:
    place, _, name = spec.rpartition(":")
    try:
        return runpy.run_path(place)[name] if place.endswith(".py") else pkgutil.resolve_name(spec)
    except (KeyError, AttributeError, ImportError, FileNotFoundError, ValueError) as error:
        raise InputError(f"cannot load {name} from {place}: {error!r}") from error


@dataclass(frozen=True)
class OwnDetector:
    """Gives a user's detector whole pictures, one call at a time."""

    detect: Callable[[Sequence[Image]], Sequence[Detections]]
    name: str
    input_size: tuple[int, int]
    batch_size: int = 4
    workers: int = 1

    def __call__(self, images: Sequence[Image]) -> list[Detections]:
        found = list(self.detect(images)) if images else []
        if len(found) != len(images) or not all(isinstance(d, Detections) for d in found):
            raise InputError(f"{self.name}: must return one Detections for each picture")
        return [d[d.is_sound()] for d in found]
