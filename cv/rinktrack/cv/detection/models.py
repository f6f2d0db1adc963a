"""Finding a detector's weights by name."""

from pathlib import Path

from rinktrack.core.errors import InputError
from rinktrack.core.settings import override
from rinktrack.cv.detection.layout import MODEL_KIND, Architecture
from rinktrack.learning.weights import Weights, open_weights

SHIPPED_MODEL = Path(__file__).with_name("default")


def open_model(name: str | Path) -> tuple[Weights, Architecture]:
    """Open "default", or a folder that `rinktrack train detector` wrote."""
    folder = SHIPPED_MODEL if name == "default" else Path(name)
    if not folder.is_dir():
        raise InputError(f"unknown detector '{name}'; give 'default' or a model folder")
    weights = open_weights(folder, MODEL_KIND)
    return weights, override(Architecture(), weights.settings, weights.path)
