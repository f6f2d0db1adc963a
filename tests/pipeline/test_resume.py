"""Nothing is lost: stops, full disks, changed requests and rival runs."""

import json
import os
import shutil
import signal
import subprocess
import sys

import pytest
from polars.testing import assert_frame_equal

from rinktrack.core.errors import InputError, InputWarning
from rinktrack.pipeline import Run, track
from rinktrack.pipeline.workspace import Workspace
from videos import read_all

OPTIONS = {"piece_s": 0.2, "end_s": 0.8, "report": False}
KILLED = """
import json, os, signal, sys
from rinktrack.pipeline import finishing, track

source, output, options, stage, count = sys.argv[1:]

def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)

def on_progress(now, done, _expected):
    if (now, done) == (stage, int(count)):
        die()

if stage == "Merging":
    finishing.save_mappings = die
track(source, output, on_progress=on_progress, **json.loads(options))
"""


@pytest.fixture(scope="module")
def unbroken(clip, tmp_path_factory):
    return track(clip, tmp_path_factory.mktemp("unbroken"), video=False, **OPTIONS)


def assert_same_tables(run, other):
    for name in ("frames", "tracks", "puck", "events", "skating"):
        assert_frame_equal(getattr(run, name), getattr(other, name), check_exact=True)


def stop_at(frame):
    def on_progress(_stage, done, _expected):
        if done == frame:
            raise KeyboardInterrupt

    return on_progress


def frames_tracked(*arguments, **options):
    counts = []
    run = track(*arguments, on_progress=lambda *state: counts.append(state[1]), **options)
    return run, sorted(set(counts))


@pytest.mark.skipif(os.name == "nt", reason="needs SIGKILL")
def test_a_run_that_is_killed_again_and_again_ends_as_an_unbroken_one(clip, unbroken, tmp_path):
    for point in (("Tracking", "15"), ("Merging", "0"), ("Drawing", "9")):
        command = [sys.executable, "-c", KILLED, clip, tmp_path, json.dumps(OPTIONS), *point]
        assert subprocess.run(command).returncode == -signal.SIGKILL
    run = track(clip, tmp_path, **OPTIONS)
    assert_same_tables(run, unbroken)
    assert len(read_all(run.folder / "annotated.mp4")) == 24
    assert not list(tmp_path.rglob(".*"))


def test_after_ctrl_c_and_a_full_disk_only_the_rest_is_tracked(clip, unbroken, tmp_path):
    resource = pytest.importorskip("resource")
    options = OPTIONS | {"video": False}
    with pytest.raises(KeyboardInterrupt):
        track(clip, tmp_path, on_progress=stop_at(15), **options)
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, usual[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            track(clip, tmp_path, **options)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    run, frames = frames_tracked(clip, tmp_path, **options)
    assert frames == list(range(13, 25))
    assert_same_tables(run, unbroken)


def test_a_changed_setting_or_input_is_noticed(clip, tmp_path):
    video = shutil.copy(clip / "video.mp4", tmp_path / "a.mp4")
    options = OPTIONS | {"video": False, "players_only": True}
    with pytest.raises(KeyboardInterrupt):
        track(video, tmp_path, on_progress=stop_at(9), **options)
    with pytest.warns(InputWarning, match="afresh.*another tracker"):
        assert frames_tracked(video, tmp_path, tracker="sort", **options)[1][0] == 1
    assert track(video, tmp_path, tracker="sort", **options).was_finished
    os.utime(video, (0, 0))
    with pytest.raises(InputError, match="another input; pass --overwrite"):
        track(video, tmp_path, tracker="sort", **options)


def test_two_runs_cannot_write_one_folder(clip, tmp_path):
    with Workspace(tmp_path / "game").held(), pytest.raises(InputError, match="another run"):
        track(clip, tmp_path)


def test_a_batch_skips_what_is_finished_and_names_what_failed(clip, tmp_path, cli):
    (tmp_path / "bad.mp4").write_text("no film")
    again = shutil.copy(clip / "video.mp4", tmp_path / "again.mp4")
    options = "-o", tmp_path / "runs", "--end", "0.1", "--no-video", "--players-only"
    assert cli("track", clip, *options)[0] == 0
    status, output, messages = cli("track", clip, tmp_path / "bad.mp4", again, *options)
    assert (status, messages.count("\n")) == (2, 1)
    assert output.endswith(f"1 tracked, 1 finished before, 1 failed\n  {tmp_path / 'bad.mp4'}\n")
    assert len(Run(tmp_path / "runs/again").frames) == 3
