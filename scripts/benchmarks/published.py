"""The detectors and trackers of Vats et al. (2022), and the reader of numbers."""

import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from measuring import unpacked

from rinktrack.core.tables import write_table
from rinktrack.cv.crops.jersey import NumberReader, torso_crop
from rinktrack.cv.detection.faster_rcnn.architecture import ResNetRcnnArchitecture
from rinktrack.cv.detection.faster_rcnn.detector import FasterRcnnDetector
from rinktrack.cv.images import read_image
from rinktrack.cv.video import open_source
from rinktrack.evaluation import evaluate_detections
from rinktrack.pipeline import compare, detect
from rinktrack.pipeline.detectors import open_detector
from rinktrack.simulation import Broadcast, write_clip

Row = dict[str, object]
_SEEDS, _SIMULATED_S = (9201, 9202), 8


def detectors(data: Path, scratch: Path) -> Iterator[Row]:
    video, labels = data / "clips/buf_edm.mp4", data / "clips/buf_edm_labels"
    source = open_source(video)
    images = [frame.image(source.size) for frame in islice(source.frames(), 0, None, 30)]
    for name in ("centre-point", "faster-rcnn"):
        write_table(detect(video, detector=name), scratch / "boxes.parquet")
        precision = evaluate_detections(labels, scratch / "boxes.parquet", frames="labelled")
        speed = _frames_per_s(open_detector(name, source, "cpu"), images)
        yield {"detector": name, "frames_per_s": speed} | precision.drop("role", "boxes").row(
            0, named=True
        )
    large = ResNetRcnnArchitecture()  # its time does not depend on its weights
    detector = FasterRcnnDetector(large.build().eval(), large.input_size(source.aspect), 0.5)
    yield {"detector": large.kind, "frames_per_s": _frames_per_s(detector, images[:4])}


def trackers(data: Path, scratch: Path) -> Iterator[Row]:
    for seed in _SEEDS:
        write_clip(Broadcast(seed, _SIMULATED_S), scratch / f"simulated/{seed}")
    sets = {
        "buf_edm": (
            data / "clips/buf_edm_labels",
            {"video": data / "clips/buf_edm.mp4", "frames": "labelled"},
        ),
        "simulated": (scratch / "simulated", {}),
        "hockey_tracks/val": (unpacked(data / "hockey_tracks.tar.xz", scratch) / "val", {}),
    }
    for name, (labels, options) in sets.items():
        yield from ({"set": name} | row for row in compare(labels, **options).to_dicts())


def numbers(data: Path, _scratch: Path) -> Iterator[Row]:
    reader, true, readings = NumberReader(), [], []
    for path in sorted((data / "jersey_crops").glob("*.jpg")):
        image = read_image(path)
        true.append(int(path.stem.split("_")[1]))
        readings.append(reader([torso_crop(image, np.array([0, 0, *image.shape[1::-1]]))])[0])
    number, chance = np.transpose(readings)
    given = chance > 0
    yield {"crops": len(true), "given": 100 * given.mean()} | {
        "right": 100 * (number == true)[given].mean()
    }


def _frames_per_s(detector, images) -> float:
    detector(images[:1])
    start_s = time.perf_counter()
    detector(images)
    return len(images) / (time.perf_counter() - start_s)
