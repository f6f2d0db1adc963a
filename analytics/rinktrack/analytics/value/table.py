"""Named features for each of a snapshot's options, packed once for all the models."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from rinktrack.core.arrays import Bools, Floats, Ints
from rinktrack.core.errors import InputError


@dataclass(frozen=True, eq=False)
class Block:
    names: tuple[str, ...]
    values: Floats  # (N, K, F), or (N, 1, F) for what all options share

    @classmethod
    def of(cls, features: Mapping[str, np.ndarray]) -> Block:
        """Pack features of one shape, (N, K) or (N,)."""
        values = np.array(list(features.values()), np.float32)
        return cls(tuple(features), np.atleast_3d(values).transpose(1, 2, 0))


@dataclass(frozen=True, eq=False)
class Table:
    exists: Bools  # (N, K): which options there are
    blocks: Sequence[Block]

    @cached_property
    def rows(self) -> Floats:
        """All the features, with a row for each option that exists."""
        moment, option = self.exists.nonzero()
        parts = [b.values[moment, option if b.values.shape[1] > 1 else 0] for b in self.blocks]
        return np.ascontiguousarray(np.concatenate(parts, axis=1))

    def columns(self, wanted: Sequence[str]) -> Ints:
        return _columns(tuple(block.names for block in self.blocks), tuple(wanted))


@lru_cache(maxsize=256)
def _columns(blocks: tuple[tuple[str, ...], ...], wanted: tuple[str, ...]) -> Ints:
    names = [name for block in blocks for name in block]
    if unknown := set(wanted) - set(names):
        raise InputError(f"this value model needs a feature '{min(unknown)}'; train it again")
    return np.array([names.index(name) for name in wanted], int)
