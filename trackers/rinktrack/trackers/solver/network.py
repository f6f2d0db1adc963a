"""Time-aware message passing. The one forward pass serves NumPy arrays and torch tensors alike."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import Field

from rinktrack.cv.architecture import Blueprint
from rinktrack.trackers.solver.graph import EDGE_FEATURES, NODE_FEATURES

if TYPE_CHECKING:
    from torch import nn

Array = Any  # of NumPy or of torch
Gather = Callable[[Array], Array]


class SolverArchitecture(Blueprint):
    kind: ClassVar[str] = "solver"
    width: int = Field(default=40, ge=4, le=512)  # of a node's and of an edge's state
    steps: int = Field(default=4, ge=1, le=32)  # of message passing, which share their weights

    def layers(self) -> dict[str, tuple[int, int]]:
        """Return the inputs and outputs of each linear layer."""
        width = self.width
        square = ["edge", "edge_start", "earlier", "later", "mix", "node"]
        square += ["to_past", "to_future", "from_past", "from_future", "judge"]
        return dict.fromkeys(square, (width, width)) | {
            "read_node": (NODE_FEATURES, width),
            "read_edge": (EDGE_FEATURES, 2 * width),
            "encode_edge": (2 * width, width),
            "verdict": (width, 1),
        }

    def build(self, download_backbone: bool = False) -> nn.Module:
        from rinktrack.trackers.solver.trainable import TrainableSolver

        return TrainableSolver(self)


def pass_messages(
    layers: Mapping[str, Callable[[Array], Array]],
    steps: int,
    features: tuple[Array, Array],
    take: tuple[Gather, Gather],
    total: tuple[Gather, Gather],
    relu: Gather,
) -> list[Array]:
    """Return each edge's log-odds of being a link, after each step.

    `features` are those of nodes and edges. `take` gives each edge its earlier and its later node's
    row, and `total` adds up the rows of the edges that leave and that reach each node.
    """
    node = relu(layers["read_node"](features[0]))
    edge = relu(layers["encode_edge"](relu(layers["read_edge"](features[1]))))
    start, verdicts = layers["edge_start"](edge), []
    for step in range(steps):
        ends = take[0](layers["earlier"](node)) + take[1](layers["later"](node))
        edge = edge + layers["mix"](relu(ends + layers["edge"](edge) + start))
        verdicts.append(layers["verdict"](relu(layers["judge"](edge)))[:, 0])
        if step < steps - 1:
            # A node hears the past and the future apart, since it may keep one edge to each.
            future = layers["from_future"](total[0](relu(layers["to_past"](edge))))
            past = layers["from_past"](total[1](relu(layers["to_future"](edge))))
            node = relu(layers["node"](node) + past + future)
    return verdicts
