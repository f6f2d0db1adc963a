"""`track` on CUDA: its speed beside torchvision's Faster R-CNN, and its accuracy."""

import time
from collections.abc import Iterator
from pathlib import Path

from long_videos import looped

from rinktrack.core.tables import write_table
from rinktrack.evaluation import evaluate, evaluate_detections
from rinktrack.learning.devices import choose_device
from rinktrack.pipeline import detect, track

_REPEATS = 38  # of the clip: eight minutes
Row = dict[str, object]


def frame_rates(data: Path, scratch: Path) -> Iterator[Row]:
    """With decoding and the merge. A first, short run starts the workers."""
    if choose_device("auto") == "cpu":
        return
    video = looped(data / "clips/buf_edm.mp4", _REPEATS, scratch)
    options = {"video": False, "report": False, "overwrite": True}
    start_s = time.perf_counter()
    track(video, scratch, end_s=8, piece_s=1, **options)
    yield {"what": "starting the workers", "seconds": time.perf_counter() - start_s}
    for what, players_only in (("players only", True), ("whole pipeline", False)):
        start_s = time.perf_counter()
        run = track(video, scratch, players_only=players_only, **options)
        seconds = time.perf_counter() - start_s
        row = {"what": what, "seconds": seconds, "frames/s": len(run.frames) / seconds}
        yield row | {"merge, s": run.info["seconds"]["merge"]}
    yield {"what": "Faster R-CNN R50-FPN", "frames/s": faster_rcnn_rate()}


def accuracy(data: Path, scratch: Path) -> Iterator[Row]:
    video, labels = data / "clips/buf_edm.mp4", data / "clips/buf_edm_labels"
    write_table(detect(video), scratch / "boxes.parquet")
    precision = evaluate_detections(labels, scratch / "boxes.parquet", frames="labelled")
    run = track(video, scratch, video=False, report=False)
    scores = evaluate(labels, run.folder, frames="labelled").combined
    row = {"device": run.info["device"], "AP50": precision["AP50"][0]}
    yield row | {name: scores[name] for name in ("HOTA", "MOTA", "IDF1")}


def faster_rcnn_rate(batch: int = 8, turns: int = 5) -> float:
    """At torchvision's defaults, with random weights and without decoding."""
    import torch
    from torchvision.models.detection import fasterrcnn_resnet50_fpn

    model = fasterrcnn_resnet50_fpn(weights=None, weights_backbone=None).eval().cuda()
    pictures, ends_s = list(torch.rand(batch, 3, 720, 1280, device="cuda")), []
    with torch.inference_mode():
        for _ in range(turns + 1):
            model(pictures)
            torch.cuda.synchronize()
            ends_s.append(time.perf_counter())
    return batch * turns / (ends_s[-1] - ends_s[0])
