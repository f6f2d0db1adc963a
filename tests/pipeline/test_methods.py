"""The published trackers with their shipped weights, pairings, plug-ins and `compare`."""

import shutil
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from rinktrack.core.errors import InputError, InputWarning
from rinktrack.cv.video import open_source
from rinktrack.evaluation import evaluate
from rinktrack.pipeline import compare, detect, stream, track
from rinktrack.pipeline.given import Given
from rinktrack.pipeline.observing import Observer
from rinktrack.pipeline.settings import load_settings
from rinktrack.trackers import Detections, Tracks, Tracktor

QUICK = {"video": False, "players_only": True, "end_s": 0.7}
OWN_FILE = """
import numpy as np
from rinktrack.trackers import Detections, Tracks

class Corner:
    def __call__(self, images):
        return [Detections(np.array([[0.0, 0, i.shape[1] / 10, 90]]), np.ones(1)) for i in images]

class Best:
    def update(self, observation):
        rows = observation.detections.score.argsort()[-1:]
        return Tracks(np.ones(len(rows), int), observation.detections.xyxy_px[rows], rows)

    def reset(self):
        pass
"""


@pytest.mark.parametrize(
    ("tracker", "detector"),
    [
        ("deepsort", None),
        ("tracktor", None),
        ("fairmot", None),
        ("neural-solver", "faster-rcnn"),
        ("offline", "faster-rcnn"),
    ],
)
def test_each_method_works_out_of_the_box(clip, tmp_path, tracker, detector):
    run = track(clip, tmp_path, tracker=tracker, detector=detector, **QUICK)
    pairs = evaluate(clip, run.folder).matches()
    assert len(pairs) > 0.85 * len(run.tracks) > 100
    assert pairs["track_id"].n_unique() <= pairs["true_id"].n_unique() + 2
    assert set(run.tracks["team"].drop_nulls()) == {"dark", "light"}


def test_tracktor_follows_real_pixels_when_only_the_first_frame_has_detections(clip):
    source, tracker = open_source(clip), Tracktor()
    observer = Observer(source, load_settings(tracker="tracktor", players_only=True), Given())
    seen = []
    for sighting in observer.watch(frame for frame in source.frames() if frame.number <= 25):
        observation = sighting.observation
        blind = replace(observation, detections=Detections.empty()) if seen else observation
        seen.append(tracker.update(blind))
    truth = pl.read_parquet(clip / "gt/tracks.parquet").filter(frame=25)
    miss_px = np.abs(seen[-1].xyxy_px[:, None, 0] - truth["x1_px"].to_numpy()).min(axis=1)
    assert len(seen[-1]) >= 0.6 * len(seen[0]) >= 4
    assert np.median(miss_px) < 5
    assert np.abs(seen[-1].xyxy_px[0] - seen[0].xyxy_px[seen[-1].track_id[0] - 1]).max() > 10


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"tracker": "tracktor", "detector": "centre-point"}, "regression head"),
        ({"tracker": "fairmot", "detector": "faster-rcnn"}, "one network"),
        ({"tracker": "bytetrack"}, "unknown tracker"),
        ({"detector": "yolo"}, "unknown detector"),
        ({"detector": "missing.py:Mine"}, "cannot load Mine"),
    ],
)
def test_a_pairing_that_cannot_work_says_why(clip, tmp_path, options, reason):
    with pytest.raises(InputError, match=reason):
        track(clip, tmp_path, **options)


def test_plug_ins_from_a_file(clip, tmp_path, cli):
    (own := tmp_path / "own.py").write_text(OWN_FILE)
    plugged = ("--detector", f"{own}:Corner", "--tracker", f"{own}:Best")
    status, _, _ = cli("track", clip, "-o", tmp_path, *plugged, "--end", 0.3, "--players-only")
    tracks = pl.read_parquet(tmp_path / clip.name / "tracks.parquet")
    assert status == 0
    assert tracks.select("track_id", "x2_px").rows() == [(1, 128)] * 9
    assert detect(clip, detector=f"{own}:Corner")["role"].null_count() == 90


def test_plug_ins_from_python(clip, tmp_path):
    class Everyone:
        def update(self, observation):
            rows = np.arange(len(observation.detections))
            return Tracks(rows + 1, observation.detections.xyxy_px, rows)

        def reset(self):
            pass

    run = track(clip, tmp_path, tracker=Everyone, **QUICK)
    first = next(stream(clip, tracker=Everyone))
    assert len(first.track_id) == len(run.tracks.filter(frame=1)) > 5
    assert run.info["settings"]["tracker"].endswith(":Everyone")


@pytest.fixture
def boxes_only(tmp_path):
    """Two stand still. One of them is away for two seconds, and comes back."""
    folder, frames = tmp_path / "set/one", [*range(1, 31), *range(91, 121)]
    for part, track_id in (("gt", 1), ("det", -1)):
        (folder / part).mkdir(parents=True)
        rows = [f"{frame},{track_id},500,300,50,120,1,-1,-1,-1\n" for frame in frames]
        rows += [f"{frame},{2 * track_id},900,300,50,120,1,-1,-1,-1\n" for frame in range(1, 121)]
        (folder / part / f"{part}.txt").write_text("".join(rows))
    info = "[Sequence]\nframeRate=30\nseqLength=120\nimWidth=1280\nimHeight=720\n"
    (folder / "seqinfo.ini").write_text(info)
    shutil.copytree(folder, folder.with_name("two"))
    return folder.parent


def test_compare_scores_by_stay_and_by_person_and_leaves_out_what_needs_pictures(boxes_only):
    with pytest.warns(InputWarning, match="has no pictures"):
        table = compare(boxes_only, frames="all")
    assert set(table["tracker"]) == {"sort", "neural-solver", "online", "offline"}
    stay, person = table.filter(tracker="offline").to_dicts()
    assert (stay["by"], stay["IDF1"], stay["IDSW"]) == ("stay", 100, 0)
    assert (round(person["IDF1"]), person["IDSW"], person["pan_switches_share"]) == (83, 2, 100)


def test_compare_from_the_command_line(boxes_only, tmp_path, cli):
    status, _, message = cli("compare", boxes_only, "--tracker", "deepsort")
    assert (status, "which deepsort needs" in message) == (2, True)
    status, text, _ = cli(
        "compare", boxes_only, "--tracker", "sort", "--frames", "all", "--csv", "-o", tmp_path / "r"
    )
    assert text.startswith("tracker,by,IDF1,MOTA,IDSW,FP,FN,HOTA")
    assert (tmp_path / "r/sort/two/mot.txt").exists()
