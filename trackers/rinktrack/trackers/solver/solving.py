"""From a graph to the links that hold: the network in sliding windows, then rounding."""

from functools import partial
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy.sparse import csc_array

from rinktrack.core.arrays import Floats, Ints
from rinktrack.core.errors import InputError
from rinktrack.core.matching import match_sparse
from rinktrack.cv.models import Model
from rinktrack.trackers.solver.graph import Graph
from rinktrack.trackers.solver.network import SolverArchitecture, pass_messages

_WINDOW_EDGES = 4096
_SHARED_EDGES = 512  # by two windows that follow each other


class Solver:
    """The shipped network, for "default", or a folder that `rinktrack train solver` wrote."""

    def __init__(self, model: str | Path = "default") -> None:
        opened = Model(model, SolverArchitecture)
        self._steps = opened.architecture.steps
        tensors, self._layers = load_file(opened.weights.path), {}
        for name, shape in opened.architecture.layers().items():
            kernel, bias = (tensors.get(f"{name}.{part}") for part in ("weight", "bias"))
            if kernel is None or bias is None or kernel.T.shape != shape:
                raise InputError(f"{opened.weights.path}: its tensors do not fit the network")
            self._layers[name] = partial(_linear, kernel.T.astype("f4", "C"), bias.astype("f4"))

    def links(self, graph: Graph, min_chance: float) -> tuple[Ints, Ints]:
        """Return the earlier and the later node of each link. No node has two in one direction."""
        max_cost = np.log(1 / min_chance - 1)
        chosen = match_sparse(graph.earlier, graph.later, -self.log_odds(graph), max_cost)
        return graph.earlier[chosen], graph.later[chosen]

    def log_odds(self, graph: Graph) -> Floats:
        """Where two windows share an edge, the one that sees more around it counts for more."""
        total, mass = np.zeros((2, len(graph.edges)))
        for start in range(0, len(total), _WINDOW_EDGES - _SHARED_EDGES):
            window = slice(start, start + _WINDOW_EDGES)
            place = np.arange(len(total[window])) + 1.0
            weight = np.minimum(place, place[::-1]) ** 2
            total[window] += weight * self._judge(graph, window)
            mass[window] += weight
            if window.stop >= len(total):
                break
        return total / mass

    def _judge(self, graph: Graph, window: slice) -> Floats:
        edges = graph.edges[window]
        nodes, ends = np.unique([graph.earlier[window], graph.later[window]], return_inverse=True)
        ones, columns = np.ones(len(edges), "f4"), np.arange(len(edges) + 1)
        earlier, later = ends.reshape(2, -1)
        leaving, reaching = (
            csc_array((ones, end, columns), (len(nodes), len(edges))) for end in (earlier, later)
        )
        take = (lambda rows: rows.take(earlier, axis=0), lambda rows: rows.take(later, axis=0))
        features, total = (graph.nodes[nodes], edges), (leaving.dot, reaching.dot)
        return pass_messages(self._layers, self._steps, features, take, total, _relu)[-1]


def _linear(kernel: Floats, bias: Floats, rows: Floats) -> Floats:
    result = rows @ kernel
    result += bias
    return result


def _relu(rows: Floats) -> Floats:
    return np.maximum(rows, 0, out=rows)
