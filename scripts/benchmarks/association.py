"""The trackers on given boxes, beside the `trackers` package's ByteTrack: scores and speed."""

import os
import subprocess
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

from measuring import unpacked

from rinktrack.cv.video import open_source
from rinktrack.evaluation import Scores, evaluate
from rinktrack.pipeline import track
from rinktrack.pipeline.given import Given, read_given
from rinktrack.pipeline.job import Job
from rinktrack.pipeline.merge import merge_pieces
from rinktrack.pipeline.naming import Told
from rinktrack.pipeline.pieces import track_pieces
from rinktrack.pipeline.settings import load_settings
from rinktrack.trackers import Detections, Observation

_TRACKERS = ("sort", "online", "offline", "neural-solver")
_SHOWN = ("HOTA", "MOTA", "IDF1", "IDSW")
Row = dict[str, object]


def scores(data: Path, scratch: Path) -> Iterator[Row]:
    hockey = unpacked(data / "hockey_tracks.tar.xz", scratch) / "val"
    _bytetrack_seconds(hockey, scratch / "peer")
    yield {"set": hockey.name, "tracker": "ByteTrack"} | _shown(evaluate(hockey, scratch / "peer"))
    walkers = unpacked(data / "mot17.tar.xz", scratch) / "val_half"
    for folder, preset in ((hockey, None), (walkers, "pedestrians")):
        for tracker in _TRACKERS if preset is None else _TRACKERS[:3]:
            output = folder.with_name(f"runs-{tracker}")
            for sequence in sorted(folder.iterdir()):
                track(
                    sequence,
                    output,
                    detections="public",
                    tracker=tracker,
                    preset=preset,
                    report=False,
                )
            yield {"set": folder.name, "tracker": tracker} | _shown(evaluate(folder, output))


def frame_rates(data: Path, scratch: Path) -> Iterator[Row]:
    """From boxes in memory to tracks in memory, in frames for each second of one core."""
    folder = unpacked(data / "hockey_tracks.tar.xz", scratch) / "val"
    sources = list(map(open_source, sorted(folder.iterdir())))
    given = [read_given(source, "public", None) for source in sources]
    frame_count = sum(source.frame_count for source in sources)
    peer = frame_count / _bytetrack_seconds(folder, scratch / "peer")
    yield {"tracker": "ByteTrack", "frames": frame_count, "frames/s": peer}
    for tracker in _TRACKERS:
        settings = load_settings(tracker=tracker, hockey=False)
        jobs = [
            Job(source, settings, boxes, 0, None)
            for source, boxes in zip(sources, given, strict=True)
        ]
        seconds_of = _frame_by_frame if tracker in _TRACKERS[:2] else _whole
        seconds_of(replace(jobs[0], end_s=2))  # compiles the loops
        for group in [jobs] + ([[_repeated(jobs[0], 20)]] if tracker == "offline" else []):
            frames = sum(len(job.frames) for job in group)
            rate = frames / sum(map(seconds_of, group))
            yield {"tracker": tracker, "frames": frames, "frames/s": rate, "× peer": rate / peer}


def _frame_by_frame(job: Job) -> float:
    seen = [job.given.detections.get(frame) or Detections.empty() for frame in job.frames]
    arrays, tracker = [(d.xyxy_px, d.score) for d in seen], job.settings.make_tracker()
    start_s = time.process_time()
    for index, (xyxy_px, score) in enumerate(arrays):
        tracker.update(Observation(index / job.source.fps, Detections(xyxy_px, score)))
    return time.process_time() - start_s


def _whole(job: Job) -> float:
    sightings = list(job.observer().watch(islice(job.source.frames(), len(job.frames))))
    start_s, length = time.process_time(), job.pace.stretch
    stretches = (sightings[first : first + length] for first in range(0, len(sightings), length))
    pieces = [piece for stretch in stretches for piece in track_pieces(stretch, job.settings)]
    merge_pieces(pieces, job.source.size, job.settings, None, Told())
    return time.process_time() - start_s


def _repeated(job: Job, times: int) -> Job:
    count = times * job.source.frame_count
    boxes = (job.given.detections.get(frame) or Detections.empty() for frame in job.frames)
    folder = job.source.path.with_name("long")
    folder.mkdir()
    info = f"frameRate={job.source.fps}\nseqLength={count}\nimWidth=1280\nimHeight=720"
    (folder / "seqinfo.ini").write_text(f"[Sequence]\n{info}\n")
    given = Given(dict(enumerate(islice(cycle(boxes), count), 1)))
    return replace(job, source=open_source(folder), given=given)


def _bytetrack_seconds(sequences: Path, results: Path) -> float:
    script = Path(__file__).with_name("bytetrack_peer.py")
    command = [os.environ["PEER_PYTHON"], script, sequences, results]
    return float(subprocess.run(command, capture_output=True, check=True).stdout)


def _shown(found: Scores) -> Row:
    return {name: found.combined[name] for name in _SHOWN}
