"""Small dense networks. scikit-learn fits them, and NumPy alone applies them."""

from collections.abc import Callable

import numpy as np

from rinktrack.analytics.stored import Arrays
from rinktrack.core.arrays import Floats

_CHUNK_ROWS = 8192


def log_odds(network: Arrays, inputs: Floats) -> Floats:
    """Turn (N, inputs) into (N, outputs)."""
    depth, outputs = len(network) // 2, []
    for first in range(0, max(len(inputs), 1), _CHUNK_ROWS):
        values = inputs[first : first + _CHUNK_ROWS]
        for layer in range(depth):
            values = values.clip(0) if layer else values
            values = values @ network[f"weight{layer}"] + network[f"bias{layer}"]
        outputs.append(values)
    return np.concatenate(outputs)


def chance_of(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(log_odds.astype(float) / 2)


def fit_network(
    draw_epoch: Callable[[], tuple[Floats, np.ndarray]],
    widths: tuple[int, ...],
    epochs: int,
    penalty: float,
    seed: int,
) -> Arrays:
    """Fit one or more yes-or-no outputs, and return the mean weights of the last half of epochs."""
    from sklearn.neural_network import MLPClassifier

    fitter = MLPClassifier(
        widths, alpha=penalty, learning_rate_init=3e-3, random_state=np.random.RandomState(seed)
    )
    kept = []
    for epoch in range(epochs):
        inputs, labels = draw_epoch()
        fitter.batch_size = int(np.clip(len(labels) // 100, 2, 512))
        classes = np.arange(labels.shape[1] if labels.ndim > 1 else 2)
        fitter.partial_fit(inputs, labels, classes=classes)
        if epoch >= epochs // 2:
            layers = {"weight": fitter.coefs_, "bias": fitter.intercepts_}
            kept.append({f"{k}{n}": a.copy() for k in layers for n, a in enumerate(layers[k])})
    return {name: np.mean([network[name] for network in kept], axis=0) for name in kept[0]}
