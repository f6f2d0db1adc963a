"""The rink and puck networks on Swedish frames that were kept out of their training."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from rinktrack.core import boxes
from rinktrack.core.rink import rink_named
from rinktrack.cv.mapping.key_frames import USUAL_RINKS, fit_usual_rinks
from rinktrack.cv.mapping.line_finder import LineFinder
from rinktrack.cv.mapping.quality import MIN_FREE_QUALITY
from rinktrack.cv.puck.finder import PuckArchitecture, PuckFinder
from rinktrack.training.rink.pictures import PosedPicture
from rinktrack.training.rink.self_labelling import circle_overlap
from rinktrack.training.stills import StillSet, read_stills

SHL = StillSet(labels="shl/labels", people=("3", "4", "6"), pucks=("5",), circles=("0", "1"))


def on_held_out_frames(data: Path, _scratch: Path) -> Iterator[dict[str, int]]:
    """Each frame is fitted alone, with no help from its neighbours."""
    lines, pucks, counts = LineFinder(), PuckFinder(), Counter[str]()
    for still in read_stills(SHL, data, PuckArchitecture())[1]:
        image = still.image()
        fits = fit_usual_rinks(lines([image])[0], 16 / 9)
        name, (pose, quality) = max(zip(USUAL_RINKS, fits, strict=True), key=lambda fit: fit[1][1])
        checked = quality >= MIN_FREE_QUALITY and len(still.circles_px) > 0
        picture = PosedPicture(image, rink_named(name), pose)
        best_px = pucks([image])[0][:1, None, :2] * still.size
        miss_px = np.linalg.norm(boxes.centres(still.pucks_px) - best_px, axis=2)
        counts.update(
            {
                "frames": 1,
                "mapped": int(quality >= MIN_FREE_QUALITY),
                "with labelled circles": int(checked),
                "circle IoU ≥ 0.7": int(checked and circle_overlap(picture, still) >= 0.7),
                "with a puck": int(len(still.pucks_px) > 0),
                "best guess within 10 px": int((miss_px <= 10).any()),
            }
        )
    yield dict(counts)
