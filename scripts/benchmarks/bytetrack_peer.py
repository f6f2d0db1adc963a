"""Runs the `trackers` package's ByteTrack, in the peers' environment, and prints its CPU seconds.

Usage: python bytetrack_peer.py SEQUENCES RESULTS
"""

import configparser
import sys
import time
from pathlib import Path

import numpy as np
import supervision

from trackers import ByteTrackTracker


def follow(sequence: Path, result: Path) -> float:
    info = configparser.ConfigParser()
    info.read(sequence / "seqinfo.ini")
    rows = np.loadtxt(sequence / "det/det.txt", delimiter=",")
    rows[:, 4:6] += rows[:, 2:4]
    starts = np.searchsorted(rows[:, 0], np.arange(2, info.getint("Sequence", "seqLength") + 1))
    frames = [(part[:, 2:6].copy(), part[:, 6].copy()) for part in np.split(rows, starts)]
    tracker = ByteTrackTracker(frame_rate=info.getfloat("Sequence", "frameRate"))
    start_s = time.process_time()
    found = [tracker.update(supervision.Detections(xyxy, confidence=s)) for xyxy, s in frames]
    seconds = time.process_time() - start_s
    with result.open("w") as file:
        for frame, tracks in enumerate(found, 1):
            for track_id, (x1, y1, x2, y2) in zip(tracks.tracker_id, tracks.xyxy, strict=True):
                if track_id >= 0:
                    print(frame, track_id + 1, x1, y1, x2 - x1, y2 - y1, 1, sep=",", file=file)
    return seconds


if __name__ == "__main__":
    sequences, results = map(Path, sys.argv[1:])
    results.mkdir(parents=True, exist_ok=True)
    print(sum(follow(folder, results / f"{folder.name}.txt") for folder in sequences.iterdir()))
